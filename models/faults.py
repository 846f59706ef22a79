"""Telling what a failed request means: stop, wait, or ask in another way."""

import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

Kind = Literal[
    "key", "model", "quota", "context", "filter", "rejected", "busy", "down", "timeout", "passing", "other"
]  # fmt: skip

_QUOTA = re.compile(r"insufficient.(quota|credits|balance|funds)|credit balance|billing.hard.limit")
_CONTEXT = re.compile(
    r"context.?(length|size|window)|exceed_context|maximum model length|max_model_len"
    r"|(prompt|input) (is )?too (long|large)|request too large|input tokens exceed|input token count"
)
_FILTER = re.compile(r"content.(filter|policy|management)|invalid_prompt|was flagged|requires moderation")
_KEY = re.compile(r"api.key.(not valid|invalid)|(invalid|incorrect).api.key")
_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|not a valid) model|no models loaded|failed to load model"
    r"|model\b[^:]{0,100}(not found|does not exist)|requires more system memory"
)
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


def diagnose(error: Exception) -> Fault:
    """Works by status and wording rather than by type, so that it serves any provider's client."""
    response = getattr(error, "response", None)
    status = getattr(error, "status_code", None) or getattr(response, "status_code", None)
    body = getattr(error, "body", None)
    message = body.get("message") if isinstance(body, dict) else None
    said = " ".join(str(message or error).split()) or type(error).__name__
    details = _ECHO.sub("", str(error)).lower()
    kind = _by_status(status, details) if isinstance(status, int) else _by_cause(error, details)
    return Fault(kind, said, details, _retry_after(getattr(response, "headers", {})))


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
    if status in (401, 403) or _KEY.search(details):
        return "key"
    if status == 413 or _CONTEXT.search(details):
        return "context"
    if status in (404, 405) or _MODEL.search(details):
        return "model"
    if status in (400, 422) or _TEMPLATE.search(details):  # llama.cpp gives a template's complaint as a 500
        return "rejected"
    return "passing" if status >= 500 or status in (408, 409) else "other"


def _by_cause(error: BaseException, details: str) -> Kind:
    names = ""
    cause: BaseException | None = error
    while cause:
        names += " ".join(kind.__name__ for kind in type(cause).__mro__)
        cause = cause.__cause__
    if _CONTEXT.search(details) or "ContextOverflow" in names:
        return "context"
    if re.search("ConnectError|ConnectTimeout|ConnectionRefused|ClientConnector|UnsupportedProtocol", names):
        return "down"
    if "Timeout" in names:
        return "timeout"
    # An error inside a 200, or a body that is no completion, is how gateways report a passing fault.
    garbled = re.search("choices|unexpected response type|no generation|'code': (429|5)", details)
    return "passing" if garbled or re.search("Connection|Transport|APIError|JSONDecode", names) else "other"


def _retry_after(headers: dict[str, str]) -> float | None:
    try:
        if "retry-after-ms" in headers:
            return float(headers["retry-after-ms"]) / 1000
        value = headers.get("retry-after", "")
        return parsedate_to_datetime(value).timestamp() - time.time() if "," in value else float(value)
    except ValueError:
        return None
