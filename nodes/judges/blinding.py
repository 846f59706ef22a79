"""A transcript as a model judge reads it, with nothing in its form that tells one condition from another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from folkmoot.nodes.prompting import line
from folkmoot.nodes.view import view_of
from folkmoot.records.addressing import named_in
from folkmoot.records.run import Run
from folkmoot.records.score import Score
from folkmoot.records.text import estimate_tokens
from folkmoot.records.turn import PublicTurn

_CONVICTION = re.compile(
    r"\b\d{1,3} ?(?:%|per ?cent)(?= (?:sure|certain|confiden|convi[nc]))"
    r"|(?:(?<=conviction )|(?<=confidence )|(?<=certainty ))(?:(?:is|of|at) )+\d{1,3} ?(?:%|per ?cent)",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\bSpeaker (?:[A-Z]|\d+)\b")


@dataclass(frozen=True)
class Line:
    """A turn under the number and the label by which the model knows it."""

    number: int
    label: str
    text: str
    kind: str = "speech"
    round: int = 1

    @cached_property
    def shown(self) -> str:
        return f"[{self.number}] {line(self.label, self.kind, self.text)}"

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.shown)


class Blinded:
    """The participants' turns alone, numbered afresh, since gaps would show that a moderator spoke."""

    def __init__(self, run: Run, *, named: bool = False) -> None:
        """With `named`, everyone goes by their name in place of a letter."""
        self._named = named
        self._simulated = run.simulated
        self.turns = [turn.public for turn in run.turns if turn.public.takes_the_floor]
        names = dict.fromkeys([*(p.name for p in run.scenario.cast), *(t.speaker for t in self.turns)])
        self.labels = {
            name: name
            if named
            else f"Speaker {ascii_uppercase[seat] if seat < len(ascii_uppercase) else seat + 1}"
            for seat, name in enumerate(names)
        }
        self.names = {label: name for name, label in self.labels.items()}
        self._roles = {
            known_as: self.labels[name]
            for name, known_as in view_of(run.scenario, [], None).labels.items()
            if known_as not in (name, self.labels[name])
        }

    @cached_property
    def lines(self) -> list[Line]:
        return [
            Line(number, self.labels[turn.speaker], self.hide(turn.text), turn.kind, turn.round)
            for number, turn in enumerate(self.turns, 1)
        ]

    def turn(self, number: int) -> PublicTurn:
        return self.turns[number - 1]

    def ids(self, numbers: Sequence[int]) -> list[int]:
        return sorted({self.turn(number).id for number in numbers})

    def hide(self, text: str) -> str:
        """The text with labels in place of names, and without a stated conviction."""
        forms = {}
        for name in () if self._named else named_in(text, self.labels):
            parts = [part for part in name.split() if len(part) > 1 and part[0].isupper()]
            for part in parts[:1] + parts[-1:]:
                if named_in(f"I agree with {part}.", self.labels) == [name]:
                    forms[part] = self.labels[name]
            forms[name] = self.labels[name]
        for role, label in self._roles.items():
            for spelling in (role, role.title(), role[0].lower() + role[1:]):
                forms |= {f"the {spelling}": label, f"The {spelling}": label}
            forms |= {role: label, role.title(): label}
        if forms:
            either = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
            # Letters with case only, since Chinese and Japanese join a name to the next word.
            text = re.sub(
                rf"(?<![0-9A-Za-zÀ-ӿ])(?:{either})(?![0-9A-Za-zÀ-ӿ])", lambda found: forms[found[0]], text
            )
        return _CONVICTION.sub("[…]", text) if self._simulated else text

    def revealed(self, score: Score, **changes: object) -> Score:
        """A score in the model's terms, with the record's names and turn ids."""
        update = {"reason": self.reveal(score.reason), "turns": self.ids(score.turns)}
        return score.model_copy(update=update | changes)

    def reveal(self, text: str) -> str:
        """A model's words, with the names and the turn ids of the record."""

        def turn_id(found: re.Match[str]) -> str:
            return str(self.turn(int(found[0])).id) if 0 < int(found[0]) <= len(self.turns) else found[0]

        text = re.sub(
            r"(?i)\bturns? \[?\d{1,6}\]?(?:(?:,|,? and| to|-|–) ?\[?\d{1,6}\]?)*|\[\d{1,6}\]",
            lambda cited: re.sub(r"\d+", turn_id, cited[0]),
            text,
        )
        return _LABEL.sub(lambda found: self.names.get(found[0], found[0]), text)
