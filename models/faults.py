"""Telling what a failed request means: stop, wait, or ask in another way."""

import json
import re
import time
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

Kind = Literal[
    "key", "model", "quota", "outdated", "context", "filter", "spent", "tools",
    "rejected", "busy", "down", "timeout", "stale", "garbled", "passing", "other",
]  # fmt: skip

CLOSED_LOOP = "Event loop is closed"  # asyncio raises a plain RuntimeError, so only its words tell

_QUOTA = re.compile(
    r"insufficient.(quota|credits|balance|funds)|credit balance|billing.hard.limit|api usage limits"
)
_CONTEXT = re.compile(
    r"context.?(length|size|window|limit)|exceed_context|maximum model length|max_model_len"
    r"|(prompt|input) (is )?too (long|large)|request too large|input tokens exceed|input token count"
)
_FILTER = re.compile(r"content.(filter|policy|management)|invalid_prompt|was flagged|requires moderation")
_KEY = re.compile(r"api.key.(not valid|invalid|expired)|(invalid|incorrect).api.key")
_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|not a valid) model|no models loaded|failed to load model"
    r"|model\b[^:]{0,100}(not found|does not exist)|requires more system memory"
    r"|(not have|no) access to (the )?model|deploymentnotfound"
)
_SPENT = re.compile(r"output limit was reached")
_TOOLS = re.compile(r"not support (tools|tool (use|calling)|function calling)|enable-auto-tool-choice")
_TEMPLATE = re.compile(r"system (role|message|prompt|instruction)|roles must alternate|developer instruction")
# FastAPI's and vLLM's validation errors repeat the request, whose words must not be read as the fault.
_ECHO = re.compile(r"""\\?['"]input\\?['"]: .*""", re.DOTALL)
_SECRET = re.compile(r"\b(?:sk|gsk|xai|hf)[-_][\w*.-]{8,}|(?<=Bearer )\S+|(?<=://)[^/\s]+(?=@)")


@dataclass(eq=False)
class Fault(Exception):
    kind: Kind
    said: str  # what the server said, on one line
    details: str = ""  # the same with its codes, in lower case
    retry_after: float | None = None

    def __str__(self) -> str:
        return self.said


def diagnose(error: Exception, settings: Container[str] = ()) -> Fault:
    """Works by status and wording rather than by type, so that it serves any provider's client."""
    if isinstance(error, Fault):
        return error
    for cause in _causes(error):
        response = getattr(cause, "response", None)
        statuses = (
            getattr(each, name, None) for each in (cause, response) for name in ("status_code", "code")
        )
        if status := next((each for each in statuses if isinstance(each, int) and each != 200), None):
            body = (
                getattr(cause, "body", None)
                or getattr(cause, "details", None)
                or getattr(cause, "error", None)
            )
            text = (
                json.dumps(body)
                if isinstance(body, dict | list)
                else str(body or ("" if status < 400 else cause))
            )
            # Ollama gives -1 for a fault in a stream that has begun.
            return diagnose_response(
                status if status > 0 else 500, text, getattr(response, "headers", None) or {}
            )
    said = " ".join(str(error).split()) or type(error).__name__
    if CLOSED_LOOP in f"{error} {error.__cause__}":
        # A user's own client kept a socket from an earlier `asyncio.run`, and has now dropped it.
        return Fault("stale", "its client belongs to a closed event loop", retry_after=0)
    if _FILTER.search(said.lower()):
        return Fault("filter", said)
    # A client may refuse a setting by itself, knowing that the model would.
    if isinstance(error, ValueError | TypeError) and any(
        word in settings for word in re.findall(r"\w+", said)
    ):
        return Fault("rejected", said, said.lower())
    return Fault(_by_cause(error), said)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def diagnose_response(status: int, text: str, headers: Mapping[str, str]) -> Fault:
    details = _ECHO.sub("", text).lower()
    said = " ".join(_message(text).split()) or f"HTTP {status}"
    return Fault(_by_status(status, details), said, details, _retry_after(headers, details))


def redact(text: str, key: str = "") -> str:
    """Servers quote the key that they refuse. A very short one is a placeholder, such as "ollama"."""
    return _SECRET.sub("***", text.replace(key, "***") if len(key) > 7 else text)


def about_system_role(fault: Fault) -> bool:
    return bool(_TEMPLATE.search(fault.details)) or "'system'" in fault.details


def _by_status(status: int, details: str) -> Kind:
    if status == 402 or _QUOTA.search(details):
        return "quota"
    if status == 429:
        return "context" if "request too large" in details else "busy"
    if _FILTER.search(details):
        return "filter"
    if _SPENT.search(details):
        return "spent"
    if _TOOLS.search(details):
        return "tools"
    if status == 403 and _MODEL.search(details):
        return "model"
    if status in (401, 403) or _KEY.search(details):
        return "key"
    if status == 413 or _CONTEXT.search(details):
        return "context"
    if status in (301, 302, 307, 308, 404, 405) or _MODEL.search(details):
        return "model"
    if status in (400, 422) or _TEMPLATE.search(details):  # llama.cpp gives a template's complaint as a 500
        return "rejected"
    return "passing" if status >= 500 or status in (408, 409) else "other"


def _by_cause(error: BaseException) -> Kind:
    names = " ".join(kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__)
    if "ContextOverflow" in names or _CONTEXT.search(str(error).lower()):
        return "context"
    if "Failed to connect" in str(error) or re.search(
        "ConnectError|Connect(ion)?Timeout|ConnectionRefused|ClientConnector|ProxyError", names
    ):
        return "down"
    if "Timeout" in names:
        return "timeout"
    return (
        "passing" if re.search("Connection|Transport|Payload|APIError|JSONDecodeError", names) else "garbled"
    )


def _message(text: str) -> str:
    """The words in an error's JSON, however deeply they are wrapped."""
    try:
        value = json.loads(text)
    except ValueError:
        return "" if text.lstrip().startswith("<") else text  # a gateway's page says no more than its status
    value = value[0] if isinstance(value, list) and value else value  # as Gemini wraps it
    if isinstance(value, dict) and (
        inner := value.get("error") or value.get("message") or value.get("detail")
    ):
        return _message(inner if isinstance(inner, str) else json.dumps(inner))
    return _ECHO.sub("", text)


def _retry_after(headers: Mapping[str, str], details: str) -> float | None:
    if delay := re.search(r'"retrydelay": "(\d+(?:\.\d+)?)s"', details):  # Gemini's
        return float(delay[1])
    try:
        if "retry-after-ms" in headers:
            return float(headers["retry-after-ms"]) / 1000
        value = headers.get("retry-after", "")
        return parsedate_to_datetime(value).timestamp() - time.time() if "," in value else float(value)
    except ValueError:
        return None
