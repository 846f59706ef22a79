"""The two kinds of run that a study may consist of."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from folkmoot.models.limits import Limits
from folkmoot.nodes.people import Question
from folkmoot.nodes.reflecting.setup import ReflectionSetup
from folkmoot.nodes.setup import Setup
from folkmoot.records.errors import InputError
from folkmoot.records.outcome import Outcome, dialogue_of
from folkmoot.records.run import Run
from folkmoot.runner import deliberating, reflecting
from folkmoot.runner.resuming import take_up
from folkmoot.runner.sitting import Sitting, sitting


@dataclass(frozen=True)
class Deliberating:
    setup: Setup

    def take_up(self, saved: Run | None, folder: Path) -> Run:
        """The record to go on with. Refuses one of other work."""
        return take_up(self.setup.scenario, saved, folder)

    def is_done(self, saved: Run, folder: Path) -> bool:
        """Not so where it is to be extended, or judged anew."""
        wanted, had = (
            run.scenario.model_dump(exclude={"version"}) for run in (self.take_up(saved, folder), saved)
        )
        return saved.status == "complete" and wanted == had

    def open(self, folder: Path) -> AbstractContextManager[Sitting]:
        return sitting(folder, lambda saved: self.take_up(saved, folder), report=False)

    async def advance(self, current: Sitting, limits: Limits | None = None) -> Question | None:
        return await deliberating.advance(current, self.setup, limits=limits)

    def outcome(self, run: Run) -> Outcome:
        return Outcome.of(run)

    def under(self, setup: Setup) -> Self:
        return replace(self, setup=setup)


@dataclass(frozen=True)
class Reflecting(Deliberating):
    """Its record is a copy of the transcript's, with this one reflection, and is complete when that is."""

    source: Run
    reflection: ReflectionSetup

    def take_up(self, saved: Run | None, folder: Path) -> Run:
        blank = self.reflection.blank
        own = self.source.scenario.model_copy(update={"prompts": self.setup.scenario.prompts})
        if saved and any(folder.glob("journal.*")):
            had = saved.reflections[-1].conditions if saved.reflections else {}
            differences = [key for key, value in blank.conditions.items() if had.get(key) != value]
            differences += ["transcript"] * (saved.turns != self.source.turns)
            differences += ["prompts"] * (saved.scenario.prompts != own.prompts)
            if differences:
                what = ", ".join(differences)
                raise InputError(f"{folder} holds another run, with a different {what}. Use another --out.")
        blanks = {"status": "incomplete", "error": None, "scores": [], "judgings": [], "reflections": [blank]}
        return self.source.model_copy(update=blanks | {"scenario": own})

    def is_done(self, saved: Run, folder: Path) -> bool:
        self.take_up(saved, folder)
        if saved.status != "complete":
            return False
        return (saved.reflections[-1].check == "skipped") != self.setup.scenario.judge_check

    async def advance(self, current: Sitting, limits: Limits | None = None) -> Question | None:
        question = await reflecting.advance(current, replace(self.reflection, work=self.setup), limits=limits)
        if current.run.reflections[-1].complete:
            current.run.status = "complete"
        return question

    def outcome(self, run: Run) -> Outcome:
        return Outcome.of(dialogue_of(run))
