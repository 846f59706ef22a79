"""One request to one chat model, in a form that its server takes."""

import asyncio
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage

from folkmoot.models.connections import Connection
from folkmoot.models.faults import Fault, diagnose
from folkmoot.models.providers.caching import marked
from folkmoot.models.providers.catalogue import is_embedded
from folkmoot.models.quirks import THINKING_TOKENS, Negotiation, adapt
from folkmoot.models.replies import read_refusal, read_reply
from folkmoot.models.schemas import bounded, response_format, without_lengths
from folkmoot.records.journal import Call


class Asking(NamedTuple):
    place: str
    request: dict[str, Any]
    more_room: bool  # an earlier try spent its tokens on thinking


async def exchange(connection: Connection, asking: Asking, bound: dict[str, Any]) -> Call:
    """`bound` are keywords that a user bound to the model. A failure is raised as its client raised it."""
    request, quirks, dialect = asking.request, connection.quirks, connection.dialect
    call = Call(place=asking.place, request=request, reply="", seed=request["seed"])
    settings = _settings(connection, asking, call, bound)
    negotiation = Negotiation(quirks.refused)
    while True:
        negotiation.named |= quirks.refused
        messages, sent = adapt(request["messages"], settings, left_out := negotiation.left_out)
        try:
            message, lacking = await _invoke(connection, messages, sent, request.get("tools"), bound)
            break
        except Exception as error:
            fault = diagnose(error, settings)
            if fault.kind in ("filter", "spent"):
                read_refusal(fault, call, connection, settings.get("max_tokens", 0))
                return call
            if fault.kind != "rejected" or not negotiation.concede(fault, request["messages"], settings):
                raise
    if not dialect.ended(message.response_metadata):
        raise Fault("passing", "the stream ended before the reply did")
    quirks.learn(connection.name, settings, left_out, lacking)
    call.bounded &= "response_format" in sent
    read_reply(message, call, connection, can_grow="max_tokens" in settings)
    return call


def _settings(connection: Connection, asking: Asking, call: Call, bound: dict[str, Any]) -> dict[str, Any]:
    request, dialect = asking.request, connection.dialect
    settings = {**request["sampling"], "seed": request["seed"], "stream_options": True}
    level = settings.pop("reasoning", "none")
    settings |= {"thinking": level != "none", "reasoning_effort": level}
    if level == "none":
        settings["no_effort"] = True  # where that is refused, the lowest effort is tried
    if dialect.cache_rule:
        settings["cache_marks"] = True
    if is_embedded(connection.name):
        # A token that is computed alone rounds differently: the last of a prompt that is wholly cached, and
        # each that the model wrote, which the cache would serve where a prompt repeats them as its own.
        prompt = hash(repr(messages := request["messages"]))
        if prompt in connection.quirks.prompts or any(each["role"] == "assistant" for each in messages):
            settings["cache_prompt"] = False
        connection.quirks.prompts.add(prompt)
    if request.get("logprobs"):
        settings["logprobs"] = True
    if schema := request.get("schema"):
        call.bounded = connection.provider.on_this_machine
        schema = bounded(schema, settings["max_tokens"]) if call.bounded else without_lengths(schema)
        settings["response_format"] = response_format(schema)
    settings = dialect.left_to_us(settings, bound)
    if "repeat_penalty" in settings:  # llama.cpp's name, and then vLLM's and OpenRouter's
        settings["repetition_penalty"] = settings["repeat_penalty"]
    own_budget = dialect.thinking_tokens(bound)
    thinks = level != "none" or own_budget or connection.quirks.thinks or asking.more_room
    if thinks and "max_tokens" in settings:
        settings["max_tokens"] += max(THINKING_TOKENS[level], own_budget)
        call.room_to_think = True
    return settings


async def _invoke(
    connection: Connection,
    messages: list[dict[str, Any]],
    settings: dict[str, Any],
    tools: list[Any] | None,
    bound: dict[str, Any],
) -> tuple[AIMessage, set[str]]:
    dialect = connection.dialect
    if dialect.cache_rule and "cache_marks" in settings:
        messages = marked(messages, dialect.cache_rule)
    phrased = dialect.phrase(settings, bound | ({"tools": tools} if tools else {}))
    chat = dialect.chat.model_copy(update=phrased.fields) if phrased.fields else dialect.chat
    if tools:
        try:
            chat = chat.bind_tools(tools)
        except NotImplementedError:
            raise Fault("tools", "its class has no bind_tools") from None
    keywords = {name: value for name, value in bound.items() if name not in phrased.moved} | phrased.keywords
    async with asyncio.timeout(connection.timeout):
        return await chat.ainvoke(messages, **keywords), phrased.lacking
