"""Running one judge, and adding what it found to a record."""

import asyncio
import math
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError

from folkmoot.config.plugins import JUDGES
from folkmoot.config.registry import call
from folkmoot.engine.context import Engine
from folkmoot.models.errors import ContextFull, NoAnswer
from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.judges.qualifying import Unfit
from folkmoot.records.base import Choice, Record
from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.run import Run
from folkmoot.records.score import Judging, Score


class Verdict(Record):
    judging: Judging
    scores: list[Score]


async def names_of(engine: Engine) -> list[str]:
    """What each chosen judge's scores go under: a rubric's `name`, or a function's."""
    names = []
    for choice in engine.scenario.judges:
        plugin = await asyncio.to_thread(engine.plugin, JUDGES, choice)  # it may read a file
        rubric = getattr(getattr(plugin, "func", None), "rubric", None)
        names.append(rubric.name if rubric else choice.name.rpartition(":")[2])
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"two of the judges are called '{twice}'. Ask for it once, or rename one.")
    return names


async def hear(engine: Engine, run: Run, choice: Choice, name: str) -> Verdict:
    case = Case(engine, run, name)
    try:
        found = await call(engine.plugin(JUDGES, choice), case, f"The judge '{name}'")
    except Unfit as unfit:
        case.note(str(unfit))
        found = []
    except (NoAnswer, ContextFull) as error:
        found = [Score(judge=name, dimension="score", value=None, reason=str(error))]
    scores = _as_scores(found, case)
    if case.judging.parts > 1:
        case.note(f"The transcript was read in {case.judging.parts} parts.")
    return Verdict(judging=case.judging, scores=scores)


def _as_scores(found: Any, case: Case) -> list[Score]:
    name = case.judging.judge
    try:
        if isinstance(found, Mapping):
            found = [
                {"judge": name, "dimension": k, "value": v, "reason": f"By {name}."} for k, v in found.items()
            ]
        scores = TypeAdapter(list[Score]).validate_python(found)
    except ValidationError:
        raise FolkmootError(
            f"The judge '{name}' returned {found!r:.80}. Return a list of Score, or a dict of numbers."
        ) from None
    ids = {turn.id for turn in case.run.turns}
    for score in scores:
        if invented := set(score.turns) - ids:
            raise FolkmootError(f"The judge '{name}' cited turn {min(invented)}, which does not exist.")
        score.judge, score.model = name, case.judging.model
        if score.value is not None and not math.isfinite(score.value):
            score.value, score.reason = None, f"The judge gave {score.value}."
    return scores


def added(run: Run, verdicts: Sequence[Verdict]) -> tuple[list[Score], list[Judging]]:
    """The run's scores and judgings, where a verdict replaces only that of the same judge and model."""
    judgings = {(each.judge, each.model): each for each in [*run.judgings, *(v.judging for v in verdicts)]}
    scores: dict[tuple[str, str | None], list[Score]] = {key: [] for key in judgings}
    for score in run.scores:
        scores.setdefault((score.judge, score.model), []).append(score)
    scores |= {(each.judging.judge, each.judging.model): each.scores for each in verdicts}
    return [score for each in scores.values() for score in each], list(judgings.values())
