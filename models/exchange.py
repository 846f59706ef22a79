"""One request to one chat model: in a form that its server takes, and its reply as a line of the journal."""

import asyncio
import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage

from folkmoot.models.connections import Connection
from folkmoot.models.faults import Fault, diagnose, redact
from folkmoot.models.providers.caching import marked
from folkmoot.models.providers.catalogue import PROVIDERS
from folkmoot.models.quirks import THINKING_TOKENS, Negotiation, adapt
from folkmoot.models.schemas import bounded, response_format, without_lengths
from folkmoot.models.thinking import ends_a_thought, without_thinking
from folkmoot.records.journal import BROKEN, CUT_OFF, OUT_THOUGHT, REFUSED, Call
from folkmoot.records.text import estimate_tokens
from folkmoot.records.turn import ToolCall
from folkmoot.records.usage import Usage

# Each provider has words of its own for why a reply ended.
_ENDINGS = {
    CUT_OFF: re.compile("length|max_(output_)?tokens|context_window"),
    REFUSED: re.compile("refus|filter|safety|recitation|blocklist|prohibited|spii|guardrail"),
    BROKEN: re.compile("error|insufficient|abort|cancel|fail|timeout|interrupt|malformed|incomplete|^other"),
}
_SHORTEST_THOUGHT = 10  # tokens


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
                call.finish_reason = REFUSED if fault.kind == "filter" else OUT_THOUGHT
                call.reply = redact(fault.said, connection.key) if fault.kind == "filter" else ""
                spent = Usage(
                    calls=1, input_tokens=_prompt_tokens(call), output_tokens=settings.get("max_tokens", 0)
                )
                call.usage = Usage(calls=1) if fault.kind == "filter" else _priced(spent, connection)
                quirks.thinks |= fault.kind == "spent"
                return call
            if fault.kind != "rejected" or not negotiation.concede(fault, request["messages"], settings):
                raise
    if not dialect.ended(message.response_metadata):
        raise Fault("passing", "the stream ended before the reply did")
    quirks.learn(connection.name, settings, left_out, lacking)
    call.bounded &= "response_format" in sent
    _read(message, call, connection, can_grow="max_tokens" in settings)
    _check_faithful(call, connection)
    return call


def _settings(connection: Connection, asking: Asking, call: Call, bound: dict[str, Any]) -> dict[str, Any]:
    request, dialect = asking.request, connection.dialect
    settings = {**request["sampling"], "seed": request["seed"], "stream_options": True}
    level = settings.pop("reasoning", "none")
    settings |= {"thinking": level != "none", "reasoning_effort": level} | (
        {"cache_marks": True} if dialect.cache_rule else {}
    )
    if schema := request.get("schema"):
        call.bounded = connection.provider.on_this_machine
        schema = bounded(schema, settings["max_tokens"]) if call.bounded else without_lengths(schema)
        settings["response_format"] = response_format(schema)
    settings = dialect.left_to_us(settings, bound)
    if "repeat_penalty" in settings:  # llama.cpp's name, and then vLLM's and OpenRouter's
        settings["repetition_penalty"] = settings["repeat_penalty"]
    own_budget = dialect.thinking_tokens()
    if "max_tokens" in settings and (
        level != "none" or own_budget or connection.quirks.thinks or asking.more_room
    ):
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
    async with asyncio.timeout(connection.timeout):
        return await chat.ainvoke(messages, **bound | phrased.keywords), phrased.lacking


def _read(message: AIMessage, call: Call, connection: Connection, can_grow: bool) -> None:
    about, quirks = message.response_metadata, connection.quirks
    refusal = message.additional_kwargs.get("refusal") or about.get("normalized_finish_reason") == "refusal"
    text, thought = _encodable(message.text), message.additional_kwargs.get("reasoning_content") or ""
    call.finish_reason = REFUSED if refusal else _ending(about)
    call.model = about.get("model_name") or about.get("model")
    call.tool_calls = [ToolCall(name=each["name"], arguments=each["args"]) for each in message.tool_calls]
    if not text.strip() and "schema" in call.request and _is_json(thought):  # the grammar took hold of it
        text, thought = thought, ""
    # Thinking stays in the journal, to show where the tokens went.
    reply = refusal if isinstance(refusal, str) else f"<think>{thought}</think>{text}" if thought else text
    call.reply = _encodable(reply)
    call.usage, hidden = _usage(message, call, connection)

    said = estimate_tokens(without_thinking(text))
    thinks = bool(hidden or thought) or said < estimate_tokens(text) / 2
    if call.finish_reason == CUT_OFF:
        thinks |= not said or call.usage.output_tokens > 4 * said + 50
        # Some chat templates open the thought themselves, so that only its end would have shown it.
        unclosed = not (thinks or ends_a_thought(text) or connection.dialect.separates_thinking)
        may_be_thought = unclosed and said >= _SHORTEST_THOUGHT and "schema" not in call.request
        retry = can_grow and not call.room_to_think
        suspect = quirks.opens_thoughts is None and (retry or said > THINKING_TOKENS["low"])
        if (thinks and (retry or not said)) or (may_be_thought and (quirks.opens_thoughts or suspect)):
            call.finish_reason = OUT_THOUGHT
    if said and call.finish_reason not in (OUT_THOUGHT, REFUSED, BROKEN) and "schema" not in call.request:
        quirks.opens_thoughts = bool(quirks.opens_thoughts) or ends_a_thought(text, unopened=True)
    quirks.thinks |= thinks or bool(quirks.opens_thoughts)


def _encodable(text: str) -> str:
    return text.encode(errors="ignore").decode()  # half of a cut-off emoji could not be journalled


def _ending(about: dict[str, Any]) -> str | None:
    reason = (about.get("incomplete_details") or {}).get("reason")
    keys = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")
    if not (word := str(reason or next(filter(None, map(about.get, keys)), "")).lower()):
        return None
    return next((ending for ending, words in _ENDINGS.items() if words.search(word)), word)


def _is_json(text: str) -> bool:
    with suppress(ValueError):
        return isinstance(json.loads(text.strip().strip("`").removeprefix("json")), dict)
    return False


def _usage(message: AIMessage, call: Call, connection: Connection) -> tuple[Usage, int]:
    """And the tokens of thinking that the reply does not show."""
    counts: Any = message.usage_metadata
    if (
        not counts or not counts["input_tokens"]
    ):  # an estimate keeps a cap on cost working, as a zero would not
        usage = Usage(calls=1, input_tokens=_prompt_tokens(call), output_tokens=estimate_tokens(call.reply))
        return _priced(usage, connection), 0

    def total(details: str, *endings: str) -> int:
        return sum(count or 0 for name, count in counts.get(details, {}).items() if name.endswith(endings))

    read = counts["input_tokens"]
    # Gemini's OpenAI endpoint counts its thinking in the total alone.
    written = max(counts["output_tokens"], counts["total_tokens"] - read)
    cached = min(read, total("input_token_details", "cache_read"))
    stored = min(
        read - cached, total("input_token_details", "cache_creation", "m_input_tokens", "h_input_tokens")
    )
    usage = Usage(
        calls=1, input_tokens=read, cached_tokens=cached, cache_write_tokens=stored, output_tokens=written
    )
    return _priced(usage, connection), written - counts["output_tokens"] or total(
        "output_token_details", "reasoning"
    )


def _prompt_tokens(call: Call) -> int:
    return sum(estimate_tokens(sent["content"]) for sent in call.request["messages"])


def _priced(usage: Usage, connection: Connection) -> Usage:
    return usage.model_copy(update={"cost": connection.price(usage) if connection.price else None})


def _check_faithful(call: Call, connection: Connection) -> None:
    """Some servers answer a shortened prompt, or with another model, and do not say so."""
    read = call.usage.input_tokens
    contents = [message["content"] for message in call.request["messages"]]
    # A word takes at least one token. Below 1,000 it is the count that is wrong: no context is so short.
    if 1000 <= read < sum(text.count(" ") for text in contents) and read < 0.95 * len(
        " ".join(contents).split()
    ):
        raise Fault("context", f"the server read only {read:,} tokens of it")
    if connection.provider is PROVIDERS["lmstudio"] and call.model:
        asked, served = connection.name.partition(":")[2].lower(), call.model.lower()
        if not any(
            a.rpartition("/")[2].partition("@")[0] in b for a, b in ((asked, served), (served, asked))
        ):
            raise Fault("model", f"LM Studio answered with {call.model} instead")
