"""Any runs, real or simulated, as one table of scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from folkmoot.records.errors import InputError
from folkmoot.records.outcome import Outcome
from folkmoot.records.responses import item_outcomes, sheets_of
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.study import RUNS, STUDY_FILE, StudyRecord
from folkmoot.runner.locating import runs_in

Row = dict[str, Any]


class ScoreTable:
    """A row for each discussion: a run, or a table of an assembly."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._judged: dict[str, set[tuple[str | None, str | None]]] = defaultdict(set)
        found = {file.resolve(): (given, file, place) for given in folders for file, place in _records(given)}
        parts = [part for each in found.values() for part in self._rows(*each)]
        sides = zip(*parts, strict=True)
        self.columns = list(dict.fromkeys(key for side in sides for row in side for key in row))
        self.rows = [
            [(about | scores | rest).get(key) for key in self.columns] for about, scores, rest in parts
        ]

    @property
    def cautions(self) -> list[str]:
        unlike = (judge for judge, versions in self._judged.items() if len(versions) > 1)
        return [
            f"The scores by {judge} are of different models or versions, which can fake an effect."
            for judge in unlike
        ]

    def _rows(self, given: Path, file: Path, place: Row) -> Iterator[tuple[Row, Row, Row]]:
        run = Run.read(file)
        sheets = sheets_of(run) if run.scenario.questionnaire else []
        for name, part in run.discussions.items():
            latest = {each.judge: each for each in part.judgings}
            for judge, each in latest.items():
                self._judged[judge].add((each.model, each.made_by))
            outcome = Outcome.of(_as_last_judged(part))
            about: Row = {
                "folder": str(given),
                "run": file.parent.resolve().name,
                "topic": run.scenario.topic,
            }
            about |= {"table": name} if run.tables else {}
            about |= {
                "simulated": run.simulated,
                "model": None if run.imported_from else " + ".join(run.speaking_models),
            }
            scores = outcome.scores
            if sheets and outcome.status == "complete":  # with the weights, which a table's record lacks
                scores = scores | item_outcomes(run, [sheet for sheet in sheets if sheet.table == name])
            judges = " + ".join(dict.fromkeys(each.model for each in latest.values() if each.model))
            yield about | place, scores, outcome.alongside | {"judged_by": judges, "status": outcome.status}


def _as_last_judged(run: Run) -> Run:
    """With each judge's latest scores alone, whichever model gave them."""
    model = {each.judge: each.model for each in run.judgings}
    own = (each for each in run.scores if each.model in (None, model.get(each.judge)))
    return run.model_copy(update={"scores": [each.model_copy(update={"model": None}) for each in own]})


def _records(given: Path) -> list[tuple[Path, Row]]:
    """Each with its place in its study, if it has one."""
    folder = given.expanduser()
    if folder.name == RUN_FILE or (folder / RUN_FILE).exists():
        return [(folder if folder.is_file() else folder / RUN_FILE, {})]
    if (folder / STUDY_FILE).exists():
        found = [
            (
                folder / RUNS / slot.run / RUN_FILE,
                {"scenario": slot.scenario, "replicate": slot.replicate} | slot.levels,
            )
            for slot in StudyRecord.read(folder).slots
        ]
    else:
        found = [(file, {}) for file in runs_in(folder)]
    if not (found := [each for each in found if each[0].exists()]):
        raise InputError(f"{given} holds no run. For a transcript, use `folkmoot judge` first.")
    return found
