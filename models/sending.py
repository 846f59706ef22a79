"""Getting one request answered: under the limits, through passing faults, in a form the server takes."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from folkmoot.models.advice import explain
from folkmoot.models.faults import Fault, diagnose, redact
from folkmoot.models.limits import Limits
from folkmoot.models.providers import Connection
from folkmoot.models.quirks import THINKING_TOKENS, Negotiation, adapt
from folkmoot.models.schemas import bounded, response_format, without_lengths
from folkmoot.records.journal import Call
from folkmoot.records.text import estimate_tokens
from folkmoot.records.usage import Usage

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

REFUSED = "content_filter"
FIRST_WAIT = 0.5
LONGEST_WAIT = 120
_TRIES = {"busy": 12, "passing": 8, "down": 4, "timeout": 2, "stale": 100}
_FINISH_REASONS = {"max_tokens": "length", "refusal": REFUSED, "safety": REFUSED}  # Anthropic's and Google's


async def send(
    connection: Connection,
    place: str,
    request: dict[str, Any],
    limits: Limits,
    permit: Callable[[], AbstractContextManager[None]],
) -> Call:
    """`permit` is entered around each try, once it has its slot, and may refuse it."""
    quirks = connection.quirks
    negotiation = Negotiation(quirks.refused)
    tries: Counter[str] = Counter()
    while True:
        async with limits.slot() as ticket:
            negotiation.named |= quirks.refused
            settings = _settings(connection, request)
            try:
                with permit():
                    call = await _try(connection, place, request, settings, negotiation.left_out)
            except Fault as raised:
                fault = raised
            else:
                limits.answered(call.usage)
                return call
            if fault.kind == "busy":
                limits.slow_down(ticket)
        if fault.kind == "rejected" and negotiation.concede(fault, request["messages"], settings):
            continue
        tries[fault.kind] += 1
        never_up = fault.kind == "down" and not quirks.accepted
        if (
            never_up
            or tries[fault.kind] >= _TRIES.get(fault.kind, 1)
            or (fault.retry_after or 0) > LONGEST_WAIT
        ):
            raise explain(connection, fault)
        backoff = min(FIRST_WAIT * 2 ** (tries[fault.kind] - 1), 30) * random.uniform(0.75, 1.25)
        await asyncio.sleep(backoff if fault.retry_after is None else fault.retry_after)


def _settings(connection: Connection, request: dict[str, Any]) -> dict[str, Any]:
    settings = {**request["sampling"], "seed": request["seed"], "stream_options": {"include_usage": True}}
    if "repeat_penalty" in settings:  # llama.cpp's name, and then vLLM's and OpenRouter's
        settings["repetition_penalty"] = settings["repeat_penalty"]
    if schema := request.get("schema"):
        on_llama_cpp = connection.provider in ("local", "ollama", "lmstudio")
        schema = bounded(schema, settings["max_tokens"]) if on_llama_cpp else without_lengths(schema)
        settings["response_format"] = response_format(schema)
    if connection.quirks.thinks:
        settings["max_tokens"] += THINKING_TOKENS
    return settings


async def _try(
    connection: Connection,
    place: str,
    request: dict[str, Any],
    settings: dict[str, Any],
    left_out: frozenset[str],
) -> Call:
    call = Call(place=place, request=request, reply="", seed=request["seed"])
    try:
        async with asyncio.timeout(connection.timeout):
            message = await connection.invoke(*adapt(request["messages"], settings, left_out))
    except Exception as error:  # noqa: BLE001 (each provider's client has exceptions of its own)
        if (fault := diagnose(error)).kind != "filter":
            raise fault from None
        call.reply, call.finish_reason, call.usage = (
            redact(fault.said, connection.key),
            REFUSED,
            Usage(calls=1),
        )
        return call

    about = message.response_metadata
    finish = about.get("finish_reason") or about.get("stop_reason") or about.get("done_reason")
    connection.quirks.learn(connection.name, settings, left_out)
    if message.usage_metadata and message.usage_metadata.get("output_token_details", {}).get("reasoning"):
        connection.quirks.thinks = True
    refusal = message.additional_kwargs.get("refusal")
    finish = REFUSED if refusal else finish and str(finish).lower()
    # Half of a surrogate pair, from a cut-off emoji, could not be written to the journal.
    call.reply = str(refusal or message.text).encode(errors="ignore").decode()
    call.finish_reason = _FINISH_REASONS.get(finish or "", finish)
    call.model = about.get("model_name") or about.get("model")
    call.usage = _usage(message, call, connection)
    _check_faithful(call, connection)
    return call


def _check_faithful(call: Call, connection: Connection) -> None:
    """Some servers answer a shortened prompt, or with another model, and do not say so."""
    read = call.usage.input_tokens
    contents = [message["content"] for message in call.request["messages"]]
    # A word takes at least one token. Below 1,000 it is the count that is wrong: no context is so short.
    if 1000 <= read < sum(text.count(" ") for text in contents) and read < 0.95 * len(
        " ".join(contents).split()
    ):
        raise Fault("context", f"the server read only {read:,} tokens of it")
    if connection.provider == "lmstudio" and call.model:
        asked, served = connection.name.partition(":")[2].lower(), call.model.lower()
        if not any(
            a.rpartition("/")[2].partition("@")[0] in b for a, b in ((asked, served), (served, asked))
        ):
            raise Fault("model", f"LM Studio answered with {call.model} instead")


def _usage(message: "AIMessage", call: Call, connection: Connection) -> Usage:
    if (counts := message.usage_metadata) and counts["input_tokens"]:
        read, written = counts["input_tokens"], counts["output_tokens"]
        cached = min(read, counts.get("input_token_details", {}).get("cache_read") or 0)
    else:  # an estimate keeps a cap on cost working, where a zero would not
        read = sum(estimate_tokens(sent["content"]) for sent in call.request["messages"])
        written, cached = estimate_tokens(call.reply), 0
    usage = Usage(calls=1, input_tokens=read, cached_tokens=cached, output_tokens=written)
    usage.cost = connection.price(usage) if connection.price else None
    return usage
