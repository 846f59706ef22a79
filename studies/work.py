"""The two kinds of run that a study may consist of."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from folkmoot.records.outcome import Outcome, dialogue_of
from folkmoot.records.run import Run
from folkmoot.records.usage import Usage
from folkmoot.runner.deliberating import Deliberating
from folkmoot.runner.reflecting import Reflecting
from folkmoot.runner.versions import at_length
from folkmoot.runner.work import DELIBERATING_PROMPTS, REFLECTING_PROMPTS, State, Work, nothing_paid


@dataclass(frozen=True)
class StudyDeliberation(Deliberating):
    made_with: ClassVar[str] = DELIBERATING_PROMPTS

    def go_on(self, saved: Run, folder: Path) -> Run:
        """A run of another length starts again, since rules and agendas depend on it.

        It ends as a new run would, and the journal answers for each turn whose prompt stays the same.
        """
        saved = at_length(saved, self.setup.scenario.turn_limit)
        run = super().go_on(saved, folder)
        if run.scenario.tables or run.scenario.turn_limit == saved.scenario.turn_limit:
            return run
        return self.begin().model_copy(update={"earlier": run.earlier})

    def is_done(self, saved: Run, folder: Path) -> bool:
        """Not so where it is to be extended, or has other judges."""
        wanted, had = (
            run.scenario.model_dump(exclude={"version"}) for run in (self.take_up(saved, folder), saved)
        )
        return saved.status == "complete" and wanted == had

    def will_speak(self, saved: Run, folder: Path) -> bool:
        run = self.take_up(saved, folder)
        return not run.ended_by or (run.scenario.decides and not run.decision)

    def outcome(self, run: Run) -> Outcome:
        return Outcome.of(run)


@dataclass(frozen=True)
class StudyReflection(Reflecting):
    """Its record is a copy of the transcript's, with this one reflection, and is complete when that is."""

    made_with: ClassVar[str] = REFLECTING_PROMPTS

    def take_up(self, saved: Run | None, folder: Path) -> Run:
        return Work.take_up(self, None if saved and nothing_paid(saved, folder) else saved, folder)

    def begin(self) -> Run:
        scenario = self.source.scenario.model_copy(update={"prompts": self.setup.scenario.prompts})
        blanks: State = {"status": "incomplete", "error": None, "usage": Usage()}
        lists: State = {"scores": [], "judgings": [], "earlier": [], "reflections": [self.blank]}
        return self.source.model_copy(
            update={**blanks, **lists, "made_with": self.made_with, "scenario": scenario}
        )

    def differences(self, saved: Run) -> list[str]:
        had = saved.reflections[-1].conditions if saved.reflections else {}
        return [
            *(key for key, value in self.blank.conditions.items() if had.get(key) != value),
            *["transcript"] * (saved.turns != self.source.turns),
            *["prompts"] * (saved.scenario.prompts != self.setup.scenario.prompts),
        ]

    def go_on(self, saved: Run, folder: Path) -> Run:
        return self.begin()

    def record(self, run: Run, state: State, ended: bool) -> Run:
        status = "complete" if ended else "incomplete"
        return super().record(run, state, ended).model_copy(update={"status": status})

    def is_done(self, saved: Run, folder: Path) -> bool:
        self.take_up(saved, folder)
        if saved.status != "complete":
            return False
        return (saved.reflections[-1].check == "skipped") != self.setup.scenario.judge_check

    def will_speak(self, saved: Run, folder: Path) -> bool:
        return not self.is_done(saved, folder)

    def outcome(self, run: Run) -> Outcome:
        return Outcome.of(dialogue_of(run))


StudyWork = StudyDeliberation | StudyReflection
