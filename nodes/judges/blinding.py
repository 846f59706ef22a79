"""A transcript as a model judge reads it, with nothing in its form that tells one condition from another."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from folkmoot.engine.messages import line
from folkmoot.engine.visibility import Visibility, seat_letter
from folkmoot.records.run import Run
from folkmoot.records.score import Score
from folkmoot.records.text import estimate_tokens
from folkmoot.records.turn import PublicTurn
from folkmoot.transcripts.matcher import blinding
from folkmoot.transcripts.mentions import is_role

_CONVICTION = re.compile(
    r"\b\d{1,3} ?(?:%|per ?cent)(?= (?:sure|certain|confiden|convi[nc]))"
    r"|(?:(?<=conviction )|(?<=confidence )|(?<=certainty ))(?:(?:is|of|at) )+\d{1,3} ?(?:%|per ?cent)",
    re.IGNORECASE,
)
_LETTER = "[0-9A-Za-zÀ-ÿ]"  # not `\w`, since Chinese and Japanese join a name to the next word
_LABEL = re.compile(rf"(?<!{_LETTER})Speaker (?:[A-Z]|\d+)(?!{_LETTER})")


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


def turns_of(run: Run) -> list[PublicTurn]:
    """Without what nobody said: failed turns, and a transcript's stage directions, such as "rose—"."""
    return [t.public for t in run.turns if not (t.failed or (run.imported_from and t.kind == "action"))]


class Blinded:
    """The participants' turns alone, numbered afresh, since gaps would show that a moderator spoke."""

    def __init__(self, run: Run, *, named: bool = False, closings: bool = False) -> None:
        """With `named`, as for a reflection, everyone goes by their name and passes are left out."""
        self._named = named
        self._simulated = run.simulated
        said = (t for t in turns_of(run) if t.takes_the_floor or (closings and t.kind == "closing"))
        self.turns = [t for t in said if not (named and t.kind == "pass")]
        names = dict.fromkeys([*(p.name for p in run.scenario.cast), *(t.speaker for t in self.turns)])
        self.labels = {
            name: name if named else f"Speaker {seat_letter(participant)}"
            for participant, name in enumerate(names)
        }
        self.names = {label: name for name, label in self.labels.items()}
        roles: dict[str, str] = {}
        for name, role in Visibility(run.scenario).labels.items():
            if role not in (name, self.labels[name]):
                spellings = (role, role.title(), role[0].lower() + role[1:])
                forms = [*spellings[:2], *(f"{the} {each}" for the in ("the", "The") for each in spellings)]
                roles |= dict.fromkeys(forms, self.labels[name])
        if run.simulated and not named:  # a persona may be called "Product Designer", which is no name
            roles |= {
                name: label for name, label in self.labels.items() if name not in self.names and is_role(name)
            }
        self._without_roles = _replacer(roles)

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
        text = text if self._named else self._without_names(text)
        text = self._without_roles(text)
        return _CONVICTION.sub("[…]", text) if self._simulated else text

    @cached_property
    def _without_names(self) -> Callable[[str], str]:
        return blinding(self.labels, (turn.text for turn in self.turns))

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


def _replacer(forms: Mapping[str, str]) -> Callable[[str], str]:
    if not forms:
        return str
    either = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!{_LETTER})(?!{_LABEL.pattern})(?:{either})(?!{_LETTER})")
    return partial(pattern.sub, lambda found: forms[found[0]])
