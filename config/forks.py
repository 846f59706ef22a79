"""From a saved run and a turn to the scenario and the turns that a fork starts with."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import Field

from folkmoot.config.scenarios import Change, Setup, amend, check_speakers
from folkmoot.records.base import Form, digest
from folkmoot.records.errors import InputError
from folkmoot.records.run import RUN_FILE, Parent, Run
from folkmoot.records.turn import next_id

_ASKED_AFRESH = {"questionnaire", "personas", "briefing"}  # or else the first answers are the parent's


class ForkPoint(Form):
    fork: Any  # a run, or its folder
    at: int = Field(ge=0)  # the last turn that is kept
    edit: dict[int, str] = {}  # a turn's id: its new words

    def opened(self, start: Path = Path()) -> OpenFork:
        """`start` is where a relative path starts."""
        if isinstance(self.fork, Run):
            return OpenFork(self.fork, getattr(self.fork, "folder", None), self.at, self.edit)
        path = start / Path(str(self.fork)).expanduser()
        return OpenFork(Run.read(path), path.parent if path.name == RUN_FILE else path, self.at, self.edit)


@dataclass(frozen=True)
class OpenFork:
    parent: Run
    folder: Path | None
    at: int
    edits: Mapping[int, str]

    @property
    def name(self) -> str:
        return f"{self.folder.resolve().name if self.folder else 'run'}-at-{self.at}"

    def set_up(self, *changes: Change) -> Setup:
        inherited = self._inherited()
        setup = amend(self.parent.scenario, *changes)
        if self.at and not setup.scenario.changes_from(self.parent.scenario).keys() & _ASKED_AFRESH:
            inherited.answers = [each for each in self.parent.answers if each.wave != "after"]
        if not setup.scenario.cast:
            raise InputError("personas: a fork needs them listed, not their number.")
        check_speakers(setup.scenario, inherited.turns)
        taken = sum(turn.public.takes_the_floor for turn in inherited.turns)
        if taken > setup.scenario.turn_limit:
            raise InputError(
                f"the fork begins with {taken} turns, more than this asks for. Raise `rounds` or `turns`."
            )
        return replace(setup, name=self.name, inherited=inherited)

    def _inherited(self) -> Run:
        parent, last = self.parent, next_id(self.parent.turns) - 1
        parent.refuse_an_assembly()
        if parent.imported_from:
            raise InputError(
                "an imported transcript cannot be forked: real and simulated turns would be one record."
            )
        if self.at > last:
            raise InputError(f"at: the run has no turn {self.at}. Give a number from 0 to {last}.")
        turns = {turn.id: turn for turn in parent.turns if turn.id <= self.at}
        for turn_id, text in self.edits.items():
            if turn_id not in turns:
                raise InputError(f"edit: turn {turn_id} is not among the {len(turns)} that the fork keeps.")
            if not text:
                raise InputError(f"edit: give turn {turn_id} some words.")
            turns[turn_id] = turns[turn_id].revised({"text": text})
        shared = digest([(turn.speaker, turn.kind, turn.text) for turn in turns.values()])[:16]
        return Run(
            scenario=parent.scenario,
            parent=Parent(run=self.folder.as_posix() if self.folder else "", at=self.at, digest=shared),
            # What the parent changed later holds from this point on.
            amendments=[each.model_copy(update={"at": min(each.at, self.at)}) for each in parent.amendments],
            turns=list(turns.values()),
        )
