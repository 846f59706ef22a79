"""Calling through LangChain: a server behind ChatOpenAI, or a user's own chat model."""

import asyncio
from typing import Any

from langchain_core.callbacks import AsyncCallbackManager
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import ensure_config
from pydantic import SecretStr

from folkmoot.models.faults import Fault
from folkmoot.models.quirks import Message
from folkmoot.models.wire import Completions, Json, Ollama


class ServedModel:
    def __init__(self, model: str, client: Completions) -> None:
        self._model = model
        self._client = client
        self._chat: BaseChatModel | None = None

    async def invoke(self, messages: list[Message], settings: dict[str, Any]) -> AIMessage:
        # ChatOpenAI brings streaming, callbacks and tracing, and doubles the CPU that a call takes.
        if not AsyncCallbackManager.configure(ensure_config().get("callbacks")).handlers:
            return _as_message(
                await self._client.complete({"model": self._model, "messages": messages}, settings)
            )
        self._chat = self._chat or await asyncio.to_thread(self._chat_openai)
        # `extra_body` goes out as it is: `max_tokens` keeps its name, and cut-off JSON keeps its usage.
        return await self._chat.ainvoke(messages, extra_body=settings)

    def _chat_openai(self) -> BaseChatModel:
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(
            model=self._model,
            client=self._client,
            async_client=self._client,
            api_key=SecretStr("unused"),  # only the client holds the key, so no trace or callback can show it
            use_responses_api=False,
            stream_usage=False,
            stream_chunk_timeout=None,
            disable_streaming=isinstance(self._client, Ollama),
            cache=False,  # the journal is the cache
        )


class OwnModel:
    """What the user set on their chat model stands, and the scenario's sampling fills in the rest."""

    def __init__(self, chat: BaseChatModel) -> None:
        self._chat = chat
        self._speaks_openai = hasattr(chat, "root_async_client") and not getattr(
            chat, "use_responses_api", False
        )
        self._unset = {name for name, value in chat if value is None or name not in chat.model_fields_set}

    async def invoke(self, messages: list[Message], settings: dict[str, Any]) -> AIMessage:
        update = {
            name: value
            for name, value in settings.items()
            if name in self._unset and not isinstance(value, dict)
        }
        if self._speaks_openai and "response_format" in settings:
            extra = getattr(self._chat, "extra_body", None) or {}
            update["extra_body"] = {**extra, "response_format": settings["response_format"]}
        message = await (self._chat.model_copy(update=update) if update else self._chat).ainvoke(messages)
        if self._speaks_openai and not message.response_metadata.keys() & {
            "finish_reason",
            "token_usage",
            "status",
        }:
            raise Fault("passing", "the stream ended before the reply did")
        return message


def _as_message(completion: Json) -> AIMessage:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    read, written = usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    thought = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
    return AIMessage(
        content=choice["message"].get("content") or "",
        additional_kwargs={"refusal": choice["message"].get("refusal")},
        response_metadata={
            "finish_reason": choice.get("finish_reason"),
            "model_name": completion.get("model"),
        },
        usage_metadata={
            "input_tokens": read,
            "output_tokens": written,
            "total_tokens": read + written,
            "input_token_details": {"cache_read": cached},
            "output_token_details": {"reasoning": thought},
        },
    )
