"""Asking a real person, through LangGraph's `interrupt`."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from typing import TypedDict

from folkmoot.records.errors import suggest
from folkmoot.records.text import words


class Question(TypedDict):
    """The value of an interrupt. Resume with the person's answer, as text."""

    to: str
    heard: list[str]  # the turns since their own last, a round's worth at most
    text: str
    place: str


def ask_person[T](place: str, to: str, text: str, read: Callable[[str], T], heard: Sequence[str] = ()) -> T:
    """What `read` makes of the person's answer. While it raises ValueError, they are asked again."""
    from langgraph.types import interrupt

    fault = ""
    for attempt in count(1):
        question = Question(
            to=to,
            heard=[] if fault else list(heard),
            text=f"{fault}\n{text}".strip(),
            place=f"{place}/{attempt}",
        )
        try:
            return read(str(interrupt(question)).strip())
        except ValueError as error:
            fault = str(error)
    raise AssertionError("unreachable")


def pick(answer: str, choices: Sequence[str]) -> list[str]:
    """The choices that a person typed, with commas between: each in full, by number or by a word of it."""
    if whole := [choice for choice in choices if choice.casefold() == answer.casefold()]:
        return whole
    parts = re.split(r"[\s,;>]+" if re.fullmatch(r"[\d\s,;>]+", answer) else r"[,;>]", answer)
    picked = [_pick_one(part.strip(), choices) for part in parts if part.strip()]
    if not picked:
        raise ValueError("Type a number from the list.")
    return list(dict.fromkeys(picked))


def _pick_one(typed: str, choices: Sequence[str]) -> str:
    number = typed.rstrip(".)")
    fitting = [choice for choice in choices if choice.casefold() == typed.casefold()]
    if not fitting and number.isdecimal() and 1 <= int(number) <= len(choices):
        return choices[int(number) - 1]
    if not fitting and (said := set(words(typed))):
        fitting = [choice for choice in choices if said <= set(words(choice))]
    if len(fitting) > 1:
        raise ValueError(f"'{typed}' could be {' or '.join(fitting)}.")
    if not fitting:
        raise ValueError(f"'{typed}' is not on the list. {suggest(typed, choices)}")
    return fitting[0]
