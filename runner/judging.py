"""Judging a record in its folder."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkmoot.nodes.judges.setup import set_up_judging
from folkmoot.nodes.setup import Setup, changes_from
from folkmoot.records.score import Judging
from folkmoot.runner.blocking import wait_for
from folkmoot.runner.revisiting import Source, only_record, open_record
from folkmoot.runner.saved import SavedRun
from folkmoot.runner.sitting import Sitting

if TYPE_CHECKING:
    from folkmoot.models.limits import Limits


def judge(
    source: Source, *, out: str | Path | None = None, coder: str | Path | None = None, **changes: Any
) -> SavedRun:
    """Judge a run, its folder or a transcript file, and add the scores to its record.

    The keywords are `judges`, `judge_model`, `judge_check`, `themes`, `prompts`, `seed`, `max_calls`,
    `max_cost` and `embeddings`, as in a scenario. `coder` is a file from `folkmoot fit`.
    """
    return wait_for(ajudge(source, out=out, coder=coder, **changes))


async def ajudge(
    source: Source, *, out: str | Path | None = None, coder: str | Path | None = None, **changes: Any
) -> SavedRun:
    """The async twin of `judge`."""
    run, folder = only_record(source, out)
    given = {key: value for key, value in changes.items() if value is not None}
    setup = set_up_judging(run, *changes_from(({"judges": []} if coder else {}) | given))
    with open_record(run, folder) as current:
        await add_scores(current, setup, Path(coder) if coder else None)
    return SavedRun.of(current.run, folder)


async def add_scores(
    current: Sitting, setup: Setup, coder: Path | None = None, limits: "Limits | None" = None
) -> None:
    from folkmoot.graphs.judging import judging
    from folkmoot.nodes.session import Session

    run = current.run
    if coder:  # first, so that a wrong file is found before any call is paid for
        await asyncio.to_thread(_add_codes, current, coder)
    session = Session(setup.scenario, setup.objects, current.journal, limits=limits)
    found = await judging.ainvoke({"run": run}, context=session)
    run.scores, run.judgings = found["scores"], found["judgings"]


def _add_codes(current: Sitting, coder: Path) -> None:
    """Several coders share one judge's name, so a coder replaces only its own dimension."""
    from folkmoot.runner.coding import JUDGE, code_turns

    run = current.run
    codes = code_turns(run, coder)
    own = {(code.judge, code.dimension) for code in codes}
    run.scores = [score for score in run.scores if (score.judge, score.dimension) not in own] + codes
    dimensions = ", ".join(dict.fromkeys(score.dimension for score in run.scores if score.judge == JUDGE))
    judging = Judging(judge=JUDGE, note=f"Each speech has a code for: {dimensions}.")
    run.judgings = [each for each in run.judgings if each.judge != JUDGE] + [judging]
