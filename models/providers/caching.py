"""Marking shared text for models that cache only at marks. Their names tell, since gateways serve them."""

import re
from itertools import pairwise
from typing import Any, Literal

Rule = Literal["openai", "anthropic"]

_OPENAI_MATCHES = 80  # breakpoints, counted from the end
_ANTHROPIC_LOOKS_BACK = 20  # blocks, from each of its four breakpoints


def rule_of(model: str) -> Rule | None:
    if version := re.search(r"\bgpt-(\d)(?:\.(\d+))?(?!\d)", model.lower()):
        return "openai" if (int(version[1]), int(version[2] or 0)) >= (5, 6) else None
    return "anthropic" if "claude" in model.lower() else None


def marked(messages: list[dict[str, Any]], rule: Rule) -> list[dict[str, Any]]:
    """With a block for each shared part, so that the next request finds this one's end among its own."""
    result: list[dict[str, Any]] = []
    shared: list[dict[str, Any]] = []
    for message in messages:
        text, ends = message["content"], getattr(message["content"], "ends", ())
        if ends and message["role"] != "assistant":  # which takes no mark
            blocks = [{"type": "text", "text": text[start:end]} for start, end in pairwise([0, *ends])]
            shared += blocks
            tail = text[ends[-1] :]
            message = message | {"content": [*blocks, *[{"type": "text", "text": tail}] * bool(tail.strip())]}
        result.append(message)
    if rule == "openai":
        for block in shared[-_OPENAI_MATCHES:]:
            block["prompt_cache_breakpoint"] = {"mode": "explicit"}
    else:
        for block in [*shared[:1], *shared[::-_ANTHROPIC_LOOKS_BACK][:3]]:
            block["cache_control"] = {"type": "ephemeral"}
    return result
