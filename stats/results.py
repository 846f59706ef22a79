"""A study's results: its table, which needs no pandas, its DataFrames and its comparisons."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from folkmoot.records.outcome import ALONGSIDE, BOOKKEEPING, FAILED_TURNS, Outcome, dialogue_of, last_judged
from folkmoot.records.responses import RESPONSES_FILE, header, own_columns, response_rows
from folkmoot.records.run import Run
from folkmoot.records.study import RUNS, Slot, StudyRecord
from folkmoot.records.tables import write_table
from folkmoot.records.text import counted
from folkmoot.stats.comparable import comparable, swapped_models

if TYPE_CHECKING:
    import pandas as pd

    from folkmoot.stats.comparison import StudyComparison

SCORES_FILE = "scores.csv"
_MARKS = ("phase", "trigger", "truncated", "sees_from", "failed")
_OF_A_TURN = ("id", "round", "speaker", "kind", "text", *_MARKS)
_OF_A_SCORE = ("judge", "dimension", "subject", "round", "turn", "label", "value", "reason")


@dataclass(repr=False)
class StudyResults:
    folder: Path
    record: StudyRecord
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by the name of the run, for every slot

    def __post_init__(self) -> None:
        self.outcomes = comparable(self.record, self.outcomes)
        self._uncorrected: list[str] = []
        if self.record.codes:
            from folkmoot.stats.sheet import correct_study

            self._uncorrected += correct_study(self)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """The results as the runs' records now have them."""
        record = StudyRecord.read(folder)
        reflected = record.kind == "reflection"
        found = {
            slot.run: Outcome.read(folder / RUNS / slot.run, reflected=reflected) for slot in record.slots
        }
        found |= {run: Outcome(usage=found[run].usage) for run in record.outdated if not found[run].error}
        return cls(folder, record, found)

    def __repr__(self) -> str:
        return f"<Study: {self.count('complete')} of {len(self.outcomes)} runs complete, in {self.folder}>"

    def count(self, status: str) -> int:
        return sum(outcome.status == status for outcome in self.outcomes.values())

    @property
    def failed_turns(self) -> str:
        """A sentence on them, if there are any."""
        counts = [count for each in self.outcomes.values() if (count := each.alongside.get(FAILED_TURNS))]
        lost = f"{counted(sum(counts), 'turn')} failed in {counted(len(counts), 'run')}"
        return f"{lost}, through a refusal or a fault of the model." if counts else ""

    def read_runs(self) -> Iterator[tuple[Slot, Run]]:
        """Each run that has begun, read one at a time."""
        return self.record.read_runs(self.folder)

    def as_tabled(self, slot: Slot, run: Run) -> Run:
        """The run with only the scores that the tables hold."""
        run = dialogue_of(run) if slot.speaker else last_judged(run)
        left_out = self.outcomes[slot.run].left_out
        run.scores = [score for score in run.scores if score.judge not in left_out]
        run.judgings = [judging for judging in run.judgings if judging.judge not in left_out]
        return run

    @cached_property
    def score_names(self) -> list[str]:
        """The columns that hold scores. A primary outcome is among them even if no run has it."""
        found = (name for slot in self.record.slots for name in self.outcomes[slot.run].scores)
        return list(dict.fromkeys([*self.record.primary, *found]))

    def write_scores(self) -> None:
        write_table(self.folder / SCORES_FILE, self._columns, self._rows())
        if any(outcome.asked for outcome in self.outcomes.values()):
            write_table(self.folder / RESPONSES_FILE, *self._responses())

    @cached_property
    def responses(self) -> pd.DataFrame:
        """A row an answer of the complete runs, as in `responses.csv`."""
        columns, rows = self._responses()
        return frame_of(rows, columns)

    def _responses(self) -> tuple[list[str], Iterator[list[Any]]]:
        def runs() -> Iterator[tuple[Slot, Run]]:
            return ((slot, run) for slot, run in self.read_runs() if self.outcomes[slot.run].asked)

        own = list(dict.fromkeys(name for _, run in runs() for name in own_columns(run)))
        rows = (
            [*self._place(slot), slot.run, *row] for slot, run in runs() for row in response_rows(run, own)
        )
        return header(own, [*self._design, "run"]), rows

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row a run, failed and unfinished ones too, as in `scores.csv`."""
        numbers = dict.fromkeys([*self.score_names, *ALONGSIDE, "cost"], float)
        return frame_of(self._rows(), self._columns).astype(numbers)

    @cached_property
    def turns(self) -> pd.DataFrame:
        """A row a turn."""
        return self._details("turns", _OF_A_TURN)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row a score, with its reason: those of speakers, rounds and turns too."""
        return self._details("scores", _OF_A_SCORE)

    @cached_property
    def comparison(self) -> StudyComparison | None:
        """The conditions compared on every score. None where there is no score."""
        if not self.score_names:
            return None
        from folkmoot.stats.correction import CORRECTED
        from folkmoot.stats.study import cautions, compare_study

        record = self.record
        cluster = "transcript" if record.kind == "reflection" else "scenario"
        comparison = compare_study(
            self.runs.rename(columns={"scenario": cluster}),
            [name for name in self.score_names if name + CORRECTED not in self.score_names],
            list(record.factors),
            record.control,
            record.primary,
            cluster=cluster,
            alongside=ALONGSIDE,
        )
        scales = {name: scale for each in self.outcomes.values() for name, scale in each.scales.items()}
        notes = [note for c in comparison.outcomes for note in cautions(self.runs, c, scales.get(c.score))]
        if swapped_models(self.outcomes):
            notes.insert(0, "Different models spoke or judged under one name, which can fake an effect.")
        comparison.notes[:0] = [*self._uncorrected, *notes]
        return comparison

    @property
    def _design(self) -> list[str]:
        whom = ["reflecting"] if self.record.kind == "reflection" else []
        return ["scenario", *whom, "replicate", *self.record.factors]

    def _place(self, slot: Slot) -> list[Any]:
        whom = [slot.speaker] if self.record.kind == "reflection" else []
        return [slot.scenario, *whom, slot.replicate, *(slot.levels[name] for name in self.record.factors)]

    @property
    def _columns(self) -> list[str]:
        return [*self._design, *self.score_names, *ALONGSIDE, *BOOKKEEPING]

    def _rows(self) -> Iterator[list[Any]]:
        for slot in self.record.slots:
            outcome = self.outcomes[slot.run]
            calls, cost = outcome.usage.calls, outcome.usage.cost
            numbers = [*map(outcome.scores.get, self.score_names), *map(outcome.alongside.get, ALONGSIDE)]
            bookkeeping = [slot.run, outcome.status, outcome.error, True, calls, cost and round(cost, 8)]
            yield [*self._place(slot), *numbers, *bookkeeping]

    def _details(self, part: str, keys: tuple[str, ...]) -> pd.DataFrame:
        rows = []
        for slot, run in self.read_runs():
            if part == "scores" and slot.run in self.record.outdated:
                continue
            for table, discussion in run.discussions.items():
                for item in getattr(self.as_tabled(slot, discussion), part):
                    values = [getattr(item, key) for key in keys]
                    rows.append([*self._place(slot), slot.run, True, *values, table if run.tables else None])
        own = [f"{part[:-1]}_{key}" if key in self.record.factors else key for key in (*keys, "table")]
        frame = frame_of(rows, [*self._design, "run", "simulated", *own])
        return frame if frame[own[-1]].notna().any() else frame.drop(columns=own[-1])


def frame_of(rows: Iterable[Any], columns: list[str] | None = None) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
