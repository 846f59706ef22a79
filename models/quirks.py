"""What a server turns out not to take, and the request that it does take."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from folkmoot.models.faults import Fault, about_system_role

Message = dict[str, str]

SYSTEM_ROLE = "the system role"
THINKING_TOKENS = 4096

# Every setting that can be done without, in the order in which to suspect them, and how servers call it.
_DISPENSABLE = {
    "response_format": "response.format|schema|grammar|structured output|guided",
    "repetition_penalty": "repetition.?penalty",
    "repeat_penalty": "repeat.?penalty",
    "min_p": r"\bmin.?p\b",
    "top_k": r"\btop.?k\b",
    "seed": "seed",
    "frequency_penalty": "frequency.?penalty",
    "presence_penalty": "presence.?penalty",
    "top_p": r"\btop.?p\b",
    "temperature": "temperature",
    "max_tokens": "max_(completion_)?tokens",
    "stream_options": "stream.options",
}
# Leaving these out changes nothing that the user asked for.
_HARMLESS = {"response_format", "repetition_penalty", "max_tokens", "stream_options", SYSTEM_ROLE}

_log = logging.getLogger("folkmoot")


@dataclass
class Quirks:
    """What is known of one model on one server. It changes what is sent, never what is journalled."""

    refused: frozenset[str] = frozenset()
    accepted: set[str] = field(default_factory=set)  # empty until the first answer
    thinks: bool = False
    warned: set[str] = field(default_factory=set)

    def learn(self, model: str, settings: Iterable[str], left_out: frozenset[str]) -> None:
        for setting in sorted(left_out - self.warned - _HARMLESS):
            self.warned.add(setting)
            _log.warning("%s does not take `%s`, so its calls are made without that setting.", model, setting)
        # One odd schema or value that is refused says nothing against the others.
        self.refused |= left_out - self.accepted
        self.accepted |= {*settings, "model"} - left_out


@dataclass
class Negotiation:
    """One call's search for a request that the server takes. It is remembered only if it succeeds."""

    named: frozenset[str]
    guess: str | None = None
    guessed: set[str] = field(default_factory=set)

    @property
    def left_out(self) -> frozenset[str]:
        return self.named | {self.guess} if self.guess else self.named

    def concede(self, fault: Fault, messages: list[Message], settings: dict[str, Any]) -> bool:
        """Leave out what the server names, or else each suspect in turn. False when nothing is left."""
        suspects = [name for name in _DISPENSABLE if name in settings]
        named = [name for name in suspects if re.search(_DISPENSABLE[name], fault.details)]
        if messages[0]["role"] == "system":
            suspects.append(SYSTEM_ROLE)
            named += [SYSTEM_ROLE] if about_system_role(fault) else []
        if name := next((name for name in named if name not in self.left_out), None):
            self.named, self.guess = self.left_out | {name}, None
            return True
        self.guess = next((name for name in suspects if name not in self.named | self.guessed), None)
        self.guessed.add(self.guess or "")
        return self.guess is not None


def adapt(
    messages: list[Message], settings: dict[str, Any], left_out: frozenset[str]
) -> tuple[list[Message], dict[str, Any]]:
    sent = {name: value for name, value in settings.items() if name not in left_out}
    if "max_tokens" in left_out:
        sent["max_completion_tokens"] = settings["max_tokens"]
    alternating: list[Message] = []
    for message in messages:
        role = "user" if message["role"] == "system" and SYSTEM_ROLE in left_out else message["role"]
        content = message["content"]
        if alternating and alternating[-1]["role"] == role:
            content = f"{alternating.pop()['content']}\n\n{content}"
        alternating.append({"role": role, "content": content})
    return alternating, sent
