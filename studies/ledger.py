"""A study's folder: whether it is this study's, what it holds already, and what is left to do."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from folkmoot.records.errors import InputError
from folkmoot.records.outcome import Outcome
from folkmoot.records.persona import Persona
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.study import CASTS, RUNS, STUDY_FILE, StudyRecord
from folkmoot.records.text import counted
from folkmoot.records.usage import Usage
from folkmoot.reports.html import write_page
from folkmoot.reports.progress import counting
from folkmoot.runner.folder import RUNS as DEFAULT_HOME
from folkmoot.studies.cells import Cell
from folkmoot.studies.jobs import Job
from folkmoot.studies.planning import StudyPlan

_warn = logging.getLogger("folkmoot").warning


class Ledger:
    """Making one writes nothing, and refuses a folder that holds other work."""

    def __init__(self, plan: StudyPlan, folder: Path) -> None:
        self.plan = plan
        self.folder = folder
        self.outdated: list[str] = []  # runs that were complete, and are to be extended or judged anew
        self._check_design()
        self._name_judges()
        self._reworded: set[str] = set()  # runs that were made with other bundled prompts
        self._spoken: set[str] = set()  # runs that at most a judge has yet to work on
        self._replayed: set[str] = set()  # runs whose speakers were told of another length
        self.casts = {job.folder.name: job.outcome_so_far() for job in self._castings()}
        begun = {file.parent.name for file in (folder / RUNS).glob(f"*/{RUN_FILE}")}
        self._slots = {slot.run: slot for slot in plan.record.slots}
        self.runs = dict.fromkeys(self._slots, Outcome())
        for cell, number in counting("Reading saved runs", list(plan.runs())) if begun else ():
            if cell.run_name(number) in begun:
                self.runs[cell.run_name(number)] = self._look_at(cell, number)
        if self._reworded and len(self._spoken) < len(self.runs):
            raise Reworded(
                f"{folder} holds {counted(len(self._reworded), 'run')} made with the prompts of "
                "another version of Folkmoot, and new turns would not be comparable. Go on with that "
                "version, or use another --out. `folkmoot report` reads it as it is."
            )

        if self._replayed:
            _warn(
                f"{folder} holds {counted(len(self._replayed), 'run')} of another length. Under `guidance` "
                "speakers know the length, so these are played afresh. The old ones are kept."
            )

    @classmethod
    def find(cls, plan: StudyPlan, out: str | Path | None) -> Ledger:
        """Without `out`, the first of runs/NAME, runs/NAME-2 and so on that is this study's, or is new."""
        if out:
            return cls(plan, Path(out))
        opaque = any(cell.setup.objects.opaque for cell in plan.cells)  # they may have changed since
        for number in count(1):
            folder = DEFAULT_HOME / (plan.record.name + (f"-{number}" if number > 1 else ""))
            try:
                if not (opaque and folder.exists()):
                    return cls(plan, folder)
            except Reworded:
                _warn(
                    f"{folder} was made with another version's prompts, "
                    "so this study has a folder of its own."
                )
            except Foreign:
                continue
        raise AssertionError("unreachable")

    @property
    def usage(self) -> Usage:
        return sum((each.usage for each in (*self.casts.values(), *self.runs.values())), Usage())

    def save(self) -> None:
        record = self.plan.record
        record.usage = self.usage
        record.outdated = [run for run in self.outdated if self.runs[run].status != "complete"]
        record.save(self.folder)

    def note(self, folder: Path, outcome: Outcome) -> None:
        if folder.parent.name == CASTS:
            self.casts[folder.name] = outcome
            return
        self.runs[folder.name] = outcome
        if outcome.status == "complete":  # now, while other runs wait for their models
            write_page(self.folder, self.plan.record.name, self._slots[folder.name])

    def castings_left(self) -> list[Job]:
        return [job for job in self._castings() if self.casts[job.folder.name].status != "complete"]

    def runs_left(self) -> list[tuple[Cell, int]]:
        return [(cell, n) for cell, n in self.plan.runs() if self.runs[cell.run_name(n)].status != "complete"]

    def job(self, cell: Cell, replicate: int) -> Job | None:
        """None until its personas have been cast."""
        cast: list[Persona] | None = None
        if cell.needs_cast:
            if self.casts[name := cell.casting(replicate)[0]].status != "complete":
                return None
            cast = Run.read(self.folder / CASTS / name).scenario.cast
        return Job(self.folder / RUNS / cell.run_name(replicate), cell.work(replicate, cast))

    def _castings(self) -> Iterator[Job]:
        seen = set()
        for cell, number in self.plan.runs():
            if cell.needs_cast and (casting := cell.casting(number))[0] not in seen:
                seen.add(casting[0])
                yield Job(self.folder / CASTS / casting[0], casting[1])

    def _check_design(self) -> None:
        folder, record = self.folder, self.plan.record
        if folder.is_file():
            raise Foreign(f"{folder} is a file. Name a folder to write in.")
        if not (folder / STUDY_FILE).exists():
            if taken := [
                name for name in (RUN_FILE, "scores.csv", "report.html") if (folder / name).exists()
            ]:
                raise Foreign(f"{folder} holds a {taken[0]} that is not a study's. Use another --out.")
            return
        paid_for = {journal.parent.name for journal in (folder / RUNS).glob("*/journal.*")}
        if paid_for and paid_for.isdisjoint(slot.run for slot in record.slots):
            saved = StudyRecord.read(folder)
            what = "factors" if saved.factors.keys() != record.factors.keys() else "scenarios or levels"
            raise Foreign(f"{folder} holds another study, with different {what}. Use another --out.")

    def _name_judges(self) -> None:
        """A judge that the study no longer names stays as it last was."""
        record, named = self.plan.record, defaultdict(set)
        for name, made_by in (judge for cell in self.plan.cells for judge in cell.judges):
            named[name].add(made_by)
        with suppress(InputError):
            record.judges = StudyRecord.read(self.folder).judges
        record.judges = record.judges | {name: sorted(versions) for name, versions in named.items()}

    def _look_at(self, cell: Cell, replicate: int) -> Outcome:
        folder = self.folder / RUNS / cell.run_name(replicate)
        if (job := self.job(cell, replicate)) is None:
            raise Foreign(f"{folder} holds another run, with a different cast. Use another --out.")
        try:
            saved = Run.read(folder)
            outcome = job.work.outcome(saved).with_journal(folder)
        except InputError as damaged:
            return Outcome(status="failed", error=str(damaged)).with_journal(folder)
        heard = {(each.judge, each.made_by) for each in outcome.judgings if not each.shortfall}
        if saved.turn_count and saved.made_with != job.work.made_with:
            self._reworded.add(folder.name)
        try:
            done = job.work.is_done(saved, folder)
            if done or not job.work.will_speak(saved, folder):
                self._spoken.add(folder.name)
            elif saved.scenario.guidance and saved.scenario.turn_limit != cell.setup.scenario.turn_limit:
                self._replayed.add(folder.name)
            if done and heard >= set(cell.judges):
                return outcome
        except InputError as error:
            raise Foreign(str(error)) from None
        if outcome.status == "complete":
            self.outdated.append(folder.name)
        return Outcome(usage=outcome.usage)


class Foreign(InputError):
    """The folder holds other work."""


class Reworded(Foreign):
    """Its runs are of other bundled prompts."""
