"""A chat model's reply as a line of the journal: its text, how it ended, and what it cost."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from langchain_core.messages import AIMessage

from folkmoot.models.connections import Connection
from folkmoot.models.faults import Fault, redact
from folkmoot.models.probabilities import probabilities_of_yes
from folkmoot.models.providers.catalogue import PROVIDERS
from folkmoot.models.quirks import THINKING_TOKENS
from folkmoot.models.thinking import ends_a_thought, without_thinking
from folkmoot.records.journal import BROKEN, CUT_OFF, OUT_THOUGHT, REFUSED, Call
from folkmoot.records.text import encodable, estimate_tokens
from folkmoot.records.turn import ToolCall
from folkmoot.records.usage import Usage

# Each provider has words of its own for why a reply ended.
_ENDINGS = {
    CUT_OFF: re.compile("length|max_(output_)?tokens|context_window"),
    REFUSED: re.compile("refus|filter|safety|recitation|blocklist|prohibited|spii|guardrail"),
    BROKEN: re.compile(
        "error|insufficient|abort|cancel|fail|timeout|interrupt|malformed|incomplete|^other"
        "|language|unexpected|pause"
    ),
}
_SHORTEST_THOUGHT = 10  # tokens


def read_reply(message: AIMessage, call: Call, connection: Connection, can_grow: bool) -> None:
    """Fill in the call. `can_grow` says whether another try could be given more tokens."""
    about = message.response_metadata
    refusal = message.additional_kwargs.get("refusal") or about.get("normalized_finish_reason") == "refusal"
    text, thought = encodable(_text(message)), message.additional_kwargs.get("reasoning_content") or ""
    call.finish_reason = REFUSED if refusal else _ending(about)
    call.model = about.get("model_name") or about.get("model")
    call.tool_calls = [ToolCall(name=each["name"], arguments=each["args"]) for each in message.tool_calls]
    if "tools" in call.request and not call.tool_calls:
        call.tool_calls = list(_written_calls(text.rpartition("</think>")[2]))
    if not text.strip() and "schema" in call.request and _is_json(thought):  # the grammar took hold of it
        text, thought = thought, ""
    # Thinking stays in the journal, to show where the tokens went.
    reply = refusal if isinstance(refusal, str) else f"<think>{thought}</think>{text}" if thought else text
    call.reply = encodable(reply)
    call.probabilities = probabilities_of_yes((about.get("logprobs") or {}).get("content") or ())
    call.usage, hidden = _usage(message, call, connection)
    _notice_thinking(text, bool(hidden or thought), call, connection, can_grow and not call.room_to_think)
    _check_faithful(call, connection)


def read_refusal(fault: Fault, call: Call, connection: Connection, max_tokens: int) -> None:
    """Fill in the call from an error that is an answer: a content filter's, or a limit spent on thinking."""
    if fault.kind == "filter":
        call.finish_reason, call.reply, call.usage = (
            REFUSED,
            redact(fault.said, connection.key),
            Usage(calls=1),
        )
    else:
        call.finish_reason, connection.quirks.thinks = OUT_THOUGHT, True
        call.usage = _estimate(call, max_tokens, connection)


def _notice_thinking(text: str, apart: bool, call: Call, connection: Connection, can_grow: bool) -> None:
    """Learn whether it thinks, and mark a reply whose tokens went on that. `apart`: outside the text."""
    quirks, said = connection.quirks, estimate_tokens(without_thinking(text))
    free_text = "schema" not in call.request
    thinks = apart or said < estimate_tokens(text) / 2
    if call.finish_reason == CUT_OFF:
        thinks |= not said or call.usage.output_tokens > 4 * said + 50
        # Some chat templates open the thought themselves, so that only its end would have shown it.
        unmarked = not (thinks or ends_a_thought(text) or connection.dialect.separates_thinking)
        untried = quirks.opens_thoughts is None and (can_grow or said > THINKING_TOKENS["low"])
        may_be_thought = unmarked and free_text and said >= _SHORTEST_THOUGHT
        if (thinks and (can_grow or not said)) or (may_be_thought and (quirks.opens_thoughts or untried)):
            call.finish_reason = OUT_THOUGHT
    if said and free_text and call.finish_reason not in (OUT_THOUGHT, REFUSED, BROKEN):
        quirks.opens_thoughts = bool(quirks.opens_thoughts) or ends_a_thought(text, unopened=True)
    quirks.thinks |= thinks or bool(quirks.opens_thoughts)


def _text(message: AIMessage) -> str:
    """The Responses API may put a commentary on its own work before the answer."""
    if isinstance(message.content, str):
        return message.content
    blocks = [each for each in message.content if isinstance(each, str) or each.get("phase") != "commentary"]
    return str(AIMessage(blocks or message.content).text)


def _ending(about: dict[str, Any]) -> str | None:
    reason = (about.get("incomplete_details") or {}).get("reason")
    keys = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")
    if not (word := str(reason or next(filter(None, map(about.get, keys)), "")).lower()):
        return None
    return next((ending for ending, words in _ENDINGS.items() if words.search(word)), word)


def _written_calls(text: str) -> Iterator[ToolCall]:
    """Calls that the server did not recognise, and left in the text."""
    for start in re.finditer(r'\{\s*"name"', text):
        with suppress(ValueError, KeyError):
            written = json.JSONDecoder().raw_decode(text, start.start())[0]
            yield ToolCall(name=written["name"], arguments=written["arguments"])


def _is_json(text: str) -> bool:
    with suppress(ValueError):
        return isinstance(json.loads(text.strip().strip("`").removeprefix("json")), dict)
    return False


def _usage(message: AIMessage, call: Call, connection: Connection) -> tuple[Usage, int]:
    """And the tokens of thinking that the reply does not show."""
    counts: Any = message.usage_metadata
    if not counts or not counts["input_tokens"]:
        return _estimate(call, estimate_tokens(call.reply), connection), 0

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
    hidden = written - counts["output_tokens"] or total("output_token_details", "reasoning")
    return _priced(usage, connection), hidden


def _estimate(call: Call, written: int, connection: Connection) -> Usage:
    """It keeps a cap on cost working, where a zero would not."""
    read = sum(estimate_tokens(sent["content"]) for sent in call.request["messages"])
    return _priced(Usage(calls=1, input_tokens=read, output_tokens=written), connection)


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
