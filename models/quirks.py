"""What a server turns out not to take, and the request that it does take."""

import logging
import re
from dataclasses import dataclass, field
from typing import Any

from folkmoot.models.faults import Fault, about_system_role

Message = dict[str, str]

SYSTEM_ROLE = "the system role"
THINKING_TOKENS = {"none": 4096, "low": 2048, "medium": 8192, "high": 16_384}  # none: where it thinks anyway

# Every setting that can be done without, in the order in which to suspect them, and how servers call it.
_DISPENSABLE = {
    "response_format": "response.format|schema|grammar|structured output|guided",
    "cache_marks": "cache",
    "logprobs": "log.?probs",
    "repetition_penalty": "repetition.?penalty",
    "repeat_penalty": "repeat.?penalty",
    "min_p": r"\bmin.?p\b",
    "top_k": r"\btop.?k\b",
    "seed": "seed",
    "frequency_penalty": "frequency.?penalty|(?<![_a-z] )\\bpenalt",
    "presence_penalty": "presence.?penalty|(?<![_a-z] )\\bpenalt",
    "top_p": r"\btop.?p\b",
    "temperature": "temperature",
    # After those, since a server may refuse one of them because the model is thinking.
    "thinking": "think|chat_template_kwargs",
    "no_effort": r"(reasoning|effort).{0,80}\bnone\b|\bnone\b.{0,80}(reasoning|effort)|effort.{0,120}\blow\b",
    "reasoning_effort": "reasoning|effort|thinking.?level",
    "max_tokens": "max_(completion_)?tokens",
    "stream_options": "stream.options",
}
# Leaving these out changes nothing that the user asked for.
_HARMLESS = {
    "response_format",
    "repetition_penalty",
    "max_tokens",
    "stream_options",
    "thinking",
    "no_effort",
    "cache_marks",
    "logprobs",
    SYSTEM_ROLE,
}
# What to try together, where a server refuses several settings and names none.
_PENALTIES = {name for name in _DISPENSABLE if name.endswith("penalty")}
_EXTRAS = {
    "thinking",
    "reasoning_effort",
    "cache_marks",
    "logprobs",
    "repetition_penalty",
    "repeat_penalty",
    "min_p",
    "top_k",
}
_GROUPS = (_PENALTIES, _EXTRAS, _PENALTIES | _EXTRAS, _DISPENSABLE.keys() - {"max_tokens", "response_format"})

_log = logging.getLogger("folkmoot")


@dataclass
class Quirks:
    """What is known of one model on one server. It changes what is sent, never what is journalled."""

    refused: frozenset[str] = frozenset()
    accepted: set[str] = field(default_factory=set)  # empty until the first answer
    thinks: bool = False
    opens_thoughts: bool | None = None  # whether a reply may begin inside one; None until a reply shows it
    warned: set[str] = field(default_factory=set)
    prompts: set[int] = field(default_factory=set)  # hashes of those that the embedded server has read

    def learn(
        self, model: str, settings: dict[str, Any], left_out: frozenset[str], lacking: set[str]
    ) -> None:
        asked = {name for name, value in settings.items() if value != "none"}
        for setting in sorted((left_out | lacking) & asked - self.warned - _HARMLESS):
            self.warned.add(setting)
            _log.warning("%s does not take `%s`, so its calls are made without that setting.", model, setting)
        # One odd schema or value that is refused says nothing against the others.
        self.refused |= left_out - self.accepted
        self.accepted |= {*settings, "model"} - left_out


@dataclass
class Negotiation:
    """One call's search for a request that the server takes. It is remembered only if it succeeds."""

    named: frozenset[str]
    guess: frozenset[str] = frozenset()
    guessed: set[frozenset[str]] = field(default_factory=set)

    @property
    def left_out(self) -> frozenset[str]:
        return self.named | self.guess

    def concede(self, fault: Fault, messages: list[Message], settings: dict[str, Any]) -> bool:
        """Leave out what the server names, or else each suspect, then groups. False when nothing is left."""
        suspects = [name for name in _DISPENSABLE if name in settings]
        named = [name for name in suspects if re.search(_DISPENSABLE[name], fault.details)]
        if messages[0]["role"] == "system":
            suspects.append(SYSTEM_ROLE)
            named += [SYSTEM_ROLE] if about_system_role(fault) else []
        if name := next((name for name in named if name not in self.left_out), None):
            self.named, self.guess = self.left_out | {name}, frozenset()
            return True
        guesses = (frozenset(each).intersection(suspects) - self.named for each in (*zip(suspects), *_GROUPS))
        self.guess = next((each for each in guesses if each and each not in self.guessed), frozenset())
        self.guessed.add(self.guess)
        return bool(self.guess)


def adapt(
    messages: list[Message], settings: dict[str, Any], left_out: frozenset[str]
) -> tuple[list[Message], dict[str, Any]]:
    sent = {name: value for name, value in settings.items() if name not in left_out}
    if "max_tokens" in left_out and "max_tokens" in settings:
        sent["max_completion_tokens"] = settings["max_tokens"]
    alternating: list[Message] = []
    for message in messages:
        role = "user" if message["role"] == "system" and SYSTEM_ROLE in left_out else message["role"]
        content = message["content"]
        if alternating and alternating[-1]["role"] == role:
            content = alternating.pop()["content"] + "\n\n" + content
        alternating.append({"role": role, "content": content})
    return alternating, sent
