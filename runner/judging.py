"""Judging a record in its folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkmoot.config.judging import set_up_judging
from folkmoot.config.scenarios import changes_from
from folkmoot.records.run import Run
from folkmoot.records.score import Judging
from folkmoot.runner.driver import adrive, drive
from folkmoot.runner.locating import OnRecord, RecordSource, only_record
from folkmoot.runner.open_run import OpenRun, open_run
from folkmoot.runner.saved import SavedRun
from folkmoot.runner.work import State

if TYPE_CHECKING:
    from folkmoot.nodes.node import Graph


def judge(
    source: RecordSource, *, out: str | Path | None = None, coder: str | Path | None = None, **changes: Any
) -> SavedRun:
    """Judge a run, its folder or a transcript file, and add the scores to its record.

    The keywords are `judges`, `judge_model`, `judge_check`, `themes`, `prompts`, `seed`, `max_calls`,
    `max_cost` and `embeddings`, as in a scenario. `coder` is a file from `folkmoot fit`.
    """
    with _opened(source, out, coder, changes) as current:
        drive(current)
    return current.announced()


async def ajudge(
    source: RecordSource, *, out: str | Path | None = None, coder: str | Path | None = None, **changes: Any
) -> SavedRun:
    """The async twin of `judge`."""
    with _opened(source, out, coder, changes) as current:
        await adrive(current)
    return current.announced()


def minutes(source: RecordSource, *, out: str | Path | None = None, **changes: Any) -> SavedRun:
    """Add `minutes` to a run or a transcript, and write `minutes.md`. Keywords are as in `judge`."""
    return judge(source, out=out, judges=["minutes"], **changes)


@contextmanager
def _opened(
    source: RecordSource, out: str | Path | None, coder: str | Path | None, changes: dict[str, Any]
) -> Iterator[OpenRun]:
    run, folder = only_record(source, out)
    given = {key: value for key, value in changes.items() if value is not None}
    setup = set_up_judging(run, *changes_from(({"judges": []} if coder else {}) | given))
    with open_run(folder, AddingScores(setup, run)) as current:
        if coder:  # first, so that a wrong file is found before any call is paid for
            add_codes(current.run, Path(coder))
        yield current


@dataclass(frozen=True)
class AddingScores(OnRecord):
    def start(self, run: Run) -> tuple[Graph, State]:
        from folkmoot.graphs.judging import graph

        return graph, {"run": run, "prepared": self.setup.scenario}

    def record(self, run: Run, state: State, ended: bool) -> Run:
        return run.model_copy(update={key: state[key] for key in ("scores", "judgings") if key in state})


def add_codes(run: Run, coder: Path) -> None:
    """Several coders share one judge's name, so a coder replaces only its own dimension."""
    from folkmoot.runner.coding import JUDGE, code_turns

    codes = code_turns(run, coder)
    own = {(code.judge, code.dimension) for code in codes}
    run.scores = [score for score in run.scores if (score.judge, score.dimension) not in own] + codes
    dimensions = ", ".join(dict.fromkeys(score.dimension for score in run.scores if score.judge == JUDGE))
    judging = Judging(judge=JUDGE, note=f"Each speech has a code for: {dimensions}.")
    run.judgings = [each for each in run.judgings if each.judge != JUDGE] + [judging]
