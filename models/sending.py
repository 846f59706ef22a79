"""Getting one request answered: under the limits, through passing faults, in a form the server takes."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from folkmoot.models.errors import CallFailed, ContextFull, ModelUnusable
from folkmoot.models.faults import Fault, diagnose, redact
from folkmoot.models.limits import Limits
from folkmoot.models.providers import Connection
from folkmoot.models.quirks import THINKING_TOKENS, Negotiation, adapt
from folkmoot.models.schemas import bounded, response_format, without_lengths
from folkmoot.records.errors import FolkmootError
from folkmoot.records.journal import Call
from folkmoot.records.text import estimate_tokens
from folkmoot.records.usage import Usage

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

REFUSED = "content_filter"
FIRST_WAIT = 0.5
LONGEST_WAIT = 120
_TRIES = {"busy": 12, "passing": 8, "down": 4, "timeout": 2}
_FINISH_REASONS = {"max_tokens": "length", "refusal": REFUSED, "safety": REFUSED}  # Anthropic's and Google's

_ADVICE = {
    "key": {
        "openai": "Check OPENAI_API_KEY.",
        "ollama": "Check OLLAMA_API_KEY.",
        "lmstudio": "Check LMSTUDIO_API_KEY.",
        "": "Check its key.",
    },
    "model": {
        "openai": "Check the model's name, and OPENAI_BASE_URL, which mostly ends in /v1.",
        "ollama": "Fetch it with `ollama pull`, or see `ollama list`.",
        "lmstudio": "See `lms ls` for the names, and load it in LM Studio.",
        "": "Check the model's name.",
    },
    "down": {
        "openai": "Check the network, and OPENAI_BASE_URL.",
        "ollama": "Start it with `ollama serve`, or set OLLAMA_HOST.",
        "lmstudio": "Start it with `lms server start`, or set LMSTUDIO_BASE_URL.",
        "": "Check that its server is running.",
    },
    "quota": {"": "Add credit, then run the same command again."},
    "context": {
        "local": "Lower the scenario's `window`, or raise FOLKMOOT_CONTEXT.",
        "ollama": "Lower the scenario's `window`, or raise FOLKMOOT_CONTEXT.",
        "": "Lower the scenario's `window`, or give the model a longer context.",
    },
    "timeout": {"": "If it is only slow, raise FOLKMOOT_TIMEOUT."},
    "rejected": {"": "Check that it is a chat model, and the scenario's `sampling`."},
}
_FAILURES: dict[str, tuple[type[FolkmootError], str]] = {
    "key": (ModelUnusable, "refused the key"),
    "model": (ModelUnusable, "is not available"),
    "down": (ModelUnusable, "cannot be reached"),
    "quota": (ModelUnusable, "has no quota left"),
    "context": (ContextFull, "has too short a context for this prompt"),
    "rejected": (CallFailed, "rejected the request"),
    "busy": (CallFailed, "is still over its rate limit"),
    "timeout": (CallFailed, "did not answer in time"),
}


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
        never_up = fault.kind == "down" and not quirks.has_answered
        if (
            never_up
            or tries[fault.kind] >= _TRIES.get(fault.kind, 1)
            or (fault.retry_after or 0) > LONGEST_WAIT
        ):
            raise _failure(connection, fault)
        backoff = min(FIRST_WAIT * 2 ** (tries[fault.kind] - 1), 30) * random.uniform(0.75, 1.25)
        await asyncio.sleep(backoff if fault.retry_after is None else fault.retry_after)


def _settings(connection: Connection, request: dict[str, Any]) -> dict[str, Any]:
    settings = {**request["sampling"], "seed": request["seed"]}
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
            message = await connection.invoke(
                *adapt(request["messages"], settings, left_out), "stream_options" not in left_out
            )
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
    if not finish and about.get("model_provider") == "openai" and "token_usage" not in about:
        raise Fault("passing", "the stream ended before the reply did")
    connection.quirks.learn(left_out, connection.name)
    if message.usage_metadata and message.usage_metadata.get("output_token_details", {}).get("reasoning"):
        connection.quirks.thinks = True
    refusal = message.additional_kwargs.get("refusal")
    finish = REFUSED if refusal else finish and str(finish).lower()
    # Half of a surrogate pair, from a cut-off emoji, could not be written to the journal.
    call.reply = str(refusal or message.text).encode(errors="ignore").decode()
    call.finish_reason = _FINISH_REASONS.get(finish or "", finish)
    call.model = about.get("model_name") or about.get("model")
    call.usage = _usage(message, request, connection)
    return call


def _usage(message: "AIMessage", request: dict[str, Any], connection: Connection) -> Usage:
    if (counts := message.usage_metadata) and counts["input_tokens"]:
        read, written = counts["input_tokens"], counts["output_tokens"]
        cached = min(read, counts.get("input_token_details", {}).get("cache_read") or 0)
    else:  # an estimate keeps a cap on cost working, where a zero would not
        read = sum(estimate_tokens(sent["content"]) for sent in request["messages"])
        written, cached = estimate_tokens(message.text), 0
    usage = Usage(calls=1, input_tokens=read, cached_tokens=cached, output_tokens=written)
    usage.cost = connection.price(usage) if connection.price else None
    return usage


def _failure(connection: Connection, fault: Fault) -> FolkmootError:
    error, what = _FAILURES.get(fault.kind, (CallFailed, "failed"))
    if fault.kind == "rejected" and not connection.quirks.has_answered:
        error = ModelUnusable
    advice = _ADVICE.get(fault.kind, {"": "Run the same command again to go on."})
    if fault.kind == "down" and connection.url:
        detail = f"at {redact(connection.url.partition('?')[0], connection.key)}"
    elif fault.kind == "timeout":
        detail = f"({connection.timeout:g} seconds)"
    else:
        detail = f"({redact(fault.said, connection.key)[:300].rstrip('.')})"
    return error(f"{connection.name} {what} {detail}. {advice.get(connection.provider, advice[''])}")
