"""Asking a user's own agent: a runnable from `{"messages": [...]}` to the same."""

from collections.abc import Sequence
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage, convert_to_messages
from langchain_core.outputs import LLMResult
from langchain_core.runnables import Runnable

from folkmoot.models.users_code import at_place, invoke
from folkmoot.records.errors import FolkmootError, blaming
from folkmoot.records.journal import Call
from folkmoot.records.turn import ToolCall
from folkmoot.records.usage import Usage


class _Meter(BaseCallbackHandler):
    """The tokens of the LangChain models inside an agent. What else it spends cannot be known."""

    run_inline = True

    def __init__(self) -> None:
        self.usage = Usage(calls=1, cost=None)

    def on_llm_end(self, response: LLMResult, **_: Any) -> None:
        for [first, *_others] in filter(None, response.generations):
            if counts := getattr(getattr(first, "message", None), "usage_metadata", None):
                self.usage += Usage(
                    input_tokens=counts["input_tokens"], output_tokens=counts["output_tokens"]
                )


async def call_agent(agent: Runnable[Any, Any], place: str, request: dict[str, Any]) -> Call:
    return await at_place(place, lambda: _call(agent, place, request))


async def _call(agent: Runnable[Any, Any], place: str, request: dict[str, Any]) -> Call:
    culprit, meter = f"The {request['model'].replace(':', ' ', 1)}", _Meter()
    plain = [message | {"content": str(message["content"])} for message in request["messages"]]
    with blaming(culprit):
        result = await invoke(agent, {"messages": convert_to_messages(plain)}, {"callbacks": [meter]})
    try:
        written = _since_the_task(convert_to_messages(_as_list(result)), request["messages"][-1]["content"])
    except KeyError, TypeError, ValueError, NotImplementedError:
        raise FolkmootError(f'{culprit} returned {result!r:.60}. Return {{"messages": [...]}}.') from None
    reply = written[-1].text if written and not isinstance(written[-1], ToolMessage) else ""
    return Call(
        place=place,
        request=request,
        reply=reply,
        model=request["model"],
        usage=meter.usage,
        tool_calls=_tools(written),
    )


def _as_list(result: Any) -> Sequence[Any]:
    messages = result if isinstance(result, BaseMessage | str) else result["messages"]
    return messages if isinstance(messages, list | tuple) else [messages]


def _since_the_task(messages: list[BaseMessage], task: str) -> list[BaseMessage]:
    """An agent may hand the prompt back, and a prompt that is taken for a reply would be spoken."""
    echoed = [at for at, each in enumerate(messages) if isinstance(each, HumanMessage) and each.text == task]
    return messages[echoed[-1] + 1 :] if echoed else messages


def _tools(messages: list[BaseMessage]) -> list[ToolCall]:
    results = {each.tool_call_id: each for each in messages if isinstance(each, ToolMessage)}
    return [
        ToolCall(name=call["name"], arguments=call["args"], result=done.text, failed=done.status == "error")
        for each in messages
        if isinstance(each, AIMessage)
        for call in each.tool_calls
        if (done := results.get(call["id"] or ""))
    ]
