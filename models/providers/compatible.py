"""ChatOpenAI for servers that only resemble OpenAI's."""

import json
from typing import Any, cast

from langchain_core.callbacks import AsyncCallbackManager
from langchain_core.messages import AIMessage, BaseMessage, convert_to_messages
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_openai import ChatOpenAI

from folkmoot.models.faults import Fault, diagnose_response


class ChatCompatible(ChatOpenAI):
    """It keeps the thinking that ChatOpenAI drops, and notices a fault that comes inside a 200."""

    def _create_chat_result(self, response: Any, generation_info: dict[str, Any] | None = None) -> ChatResult:
        body = response.model_dump(warnings=False) if hasattr(response, "model_dump") else response
        if isinstance(body, dict) and (error := body.get("error")):
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) else 404 if "Unexpected endpoint" in str(error) else 500
            raise diagnose_response(status, json.dumps({"error": error}), {})
        try:
            (message := body["choices"][0]["message"])["role"] = "assistant"
        except LookupError, TypeError:
            raise Fault("passing", "the answer holds no completion") from None
        if body["choices"][0].get("error"):
            body["choices"][0]["finish_reason"] = "error"
        result = super()._create_chat_result(body, generation_info)
        result.generations[0].message.additional_kwargs |= _thinking(message)
        return result

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: dict[str, Any] | None
    ) -> ChatGenerationChunk | None:
        piece = super()._convert_chunk_to_generation_chunk(chunk, default_chunk_class, base_generation_info)
        if piece and chunk.get("choices"):
            piece.message.additional_kwargs |= _thinking(chunk["choices"][0]["delta"])
        return piece


class ChatDirect(ChatCompatible):
    """For a model that is given by name. ChatOpenAI would make typed objects of a reply, in a thread."""

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AIMessage:
        """Where no callback or trace would hear of the call, it is not announced."""
        if AsyncCallbackManager.configure(ensure_config(config).get("callbacks")).handlers:
            return await super().ainvoke(input, config, **options)
        result = await self._agenerate_with_cache(convert_to_messages(input), **options)
        return cast(AIMessage, result.generations[0].message)

    async def _agenerate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **options: Any,
    ) -> ChatResult:
        if self._use_responses_api(options):
            return await super()._agenerate(messages, stop, run_manager, **options)
        payload = self._get_request_payload(messages, stop=stop, **options)
        response = await self.async_client.with_raw_response.create(**payload)
        return self._create_chat_result(response.http_response.json())


def _thinking(message: dict[str, Any]) -> dict[str, str]:
    thought = message.get("reasoning_content") or message.get("reasoning") or message.get("thinking")
    return {"reasoning_content": thought} if isinstance(thought, str) else {}
