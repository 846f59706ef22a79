"""The one line that tells a user why a call failed, and what to do."""

from folkmoot.models.errors import CallFailed, ContextFull, ModelUnusable
from folkmoot.models.faults import Fault, redact
from folkmoot.models.providers import Connection
from folkmoot.records.errors import FolkmootError

# By kind of fault and provider. The empty name stands for all the others.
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
    "outdated": {"": "Update it to 0.12.6 or later."},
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
    "outdated": (ModelUnusable, "cannot be used"),
    "context": (ContextFull, "has too short a context for this prompt"),
    "rejected": (CallFailed, "rejected the request"),
    "busy": (CallFailed, "is still over its rate limit"),
    "timeout": (CallFailed, "did not answer in time"),
}


def explain(connection: Connection, fault: Fault) -> FolkmootError:
    error, what = _FAILURES.get(fault.kind, (CallFailed, "failed"))
    if fault.kind == "rejected" and not connection.quirks.accepted:
        error = ModelUnusable
    advice = _ADVICE.get(fault.kind, {"": "Run the same command again to go on."})
    if fault.kind == "down" and connection.url:
        detail = f"at {redact(connection.url.partition('?')[0], connection.key)}"
    elif fault.kind == "timeout":
        detail = f"({connection.timeout:g} seconds)"
    else:
        detail = f"({redact(fault.said, connection.key)[:300].rstrip('.')})"
    return error(f"{connection.name} {what} {detail}. {advice.get(connection.provider, advice[''])}")
