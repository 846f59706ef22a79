"""The one line that tells a user why a call failed, and what to do."""

from folkmoot.models.connections import Connection
from folkmoot.models.errors import CallFailed, ContextFull, ModelUnusable
from folkmoot.models.faults import Fault, redact
from folkmoot.records.errors import FolkmootError

# By the kind of fault, where the provider has nothing better to say.
_ADVICE = {
    "key": "Check its key.",
    "model": "Check the model's name, and your access to it.",
    "down": "Check the network, and that its server is running.",
    "quota": "Add credit, then run the same command again.",
    "context": "Lower the scenario's `window`, or give the model a longer context.",
    "timeout": "If it is only slow, raise FOLKMOOT_TIMEOUT.",
    "rejected": "Check that it is a chat model, and the scenario's `sampling`.",
    "tools": "Give the persona another model, or no tools.",
}
_FAILURES: dict[str, tuple[type[FolkmootError], str]] = {
    "key": (ModelUnusable, "refused the key"),
    "model": (ModelUnusable, "is not available"),
    "down": (ModelUnusable, "cannot be reached"),
    "quota": (ModelUnusable, "has no quota left"),
    "outdated": (ModelUnusable, "cannot be used"),
    "tools": (ModelUnusable, "cannot call tools"),
    "context": (ContextFull, "has too short a context for this prompt"),
    "rejected": (CallFailed, "rejected the request"),
    "busy": (CallFailed, "is still over its rate limit"),
    "timeout": (CallFailed, "did not answer in time"),
}


def explain(connection: Connection, fault: Fault) -> FolkmootError:
    error, what = _FAILURES.get(fault.kind, (CallFailed, "failed"))
    if fault.kind == "rejected" and not connection.quirks.accepted:
        error = ModelUnusable
    keys = {"key": f"Check {connection.provider.keys[0]}."} if connection.provider.keys else {}
    advice = (_ADVICE | keys | connection.provider.advice).get(
        fault.kind, "Run the same command again to go on."
    )
    if fault.kind == "down" and connection.url:
        detail = f"at {redact(connection.url.partition('?')[0], connection.key)}"
    elif fault.kind == "timeout":
        detail = f"({connection.timeout:g} seconds)"
    else:
        detail = f"({redact(fault.said, connection.key)[:300].rstrip('.')})"
    return error(f"{connection.name} {what} {detail}. {advice}")
