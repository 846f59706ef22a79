"""Running one judge, and adding what it found to a record."""

import asyncio
import math
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError

from folkmoot.config.plugins import JUDGES
from folkmoot.config.registry import call
from folkmoot.engine.context import Engine
from folkmoot.models.caller import SILENCES
from folkmoot.models.errors import CAPPED, ContextFull, NoAnswer
from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.judges.identity import Identity, identity_of
from folkmoot.nodes.judges.qualifying import Unfit
from folkmoot.nodes.judges.rating import place_of
from folkmoot.records.base import Choice, Record
from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.run import Run
from folkmoot.records.score import Judging, Score

KEPT = "Judging again gave less, so the earlier scores stay."


class Verdict(Record):
    judging: Judging
    scores: list[Score]


async def identities_of(engine: Engine) -> list[Identity]:
    scenario = engine.scenario
    found = await asyncio.to_thread(
        lambda: [identity_of(choice, scenario, engine.context) for choice in scenario.judges]
    )
    names = [each.name for each in found]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"two of the judges are called '{twice}'. Ask for it once, or rename one.")
    return found


async def hear(
    engine: Engine, run: Run, choice: Choice, name: str, made_by: str, within: str = ""
) -> Verdict:
    """`within` keeps apart the calls of several records that share a journal."""
    case = Case(engine, run, name, within)
    judging = case.judging
    judging.made_by = made_by
    try:
        plugin = await asyncio.to_thread(engine.plugin, JUDGES, choice)  # it may read a file
        found = await call(plugin, case, f"The judge '{name}'")
        if not await case.confirm():
            found = await call(plugin, case, f"The judge '{name}'")
    except Unfit as unfit:
        case.note(str(unfit))
        found = []
    except (NoAnswer, ContextFull) as error:
        found = [Score(judge=name, dimension="score", value=None, reason=str(error))]
    scores = _as_scores(found, case)
    if judging.unfit and scores:
        case.note(f"The model failed the check on {', '.join(judging.unfit)}, and kept the other dimensions.")
    if judging.read_from:
        case.note(f"Its yeses and noes were read from {' and '.join(judging.read_from)}.")
    if judging.parts > 1:
        case.note(f"The transcript was read in {judging.parts} parts.")
    reasons = " ".join({score.reason for score in scores if score.missing})
    if any(fault in reasons for fault in SILENCES):
        engine.caller.retract_unanswered(f"judge/{name}/")
        judging.shortfall = "The server gave empty replies. Run the same command again."
    judging.shortfall = next((cap for cap in CAPPED if cap in reasons), judging.shortfall)
    return Verdict(judging=judging, scores=scores)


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
    """The run's scores and judgings. A verdict replaces the same judge's and model's, unless it is worse."""
    judgings = {(each.judge, each.model): each for each in run.judgings}
    scores: dict[tuple[str, str | None], list[Score]] = {key: [] for key in judgings}
    for score in run.scores:
        scores.setdefault((score.judge, score.model), []).append(score)
    for new in verdicts:
        key = (new.judging.judge, new.judging.model)
        old = Verdict(judging=judgings.get(key, new.judging), scores=scores.get(key, []))
        if why := _why_worse(new, old):
            judgings[key] = old.judging.model_copy(update={"shortfall": f"{KEPT} {why}"})
            continue
        if new.judging.minutes:
            judgings.pop(key, None)  # so that they are the latest
        judgings[key], scores[key] = new.judging, new.scores
    return [score for each in scores.values() for score in each], list(judgings.values())


def _why_worse(new: Verdict, old: Verdict) -> str:
    """Empty unless a valid score would give way to a failure."""
    valid = {place_of(score) for score in old.scores if not score.missing}
    missing = [score for score in new.scores if score.missing]
    if not valid:
        return ""
    if new.judging.check == "failed":
        return new.judging.note
    if len(missing) < len(new.scores):
        # Without a model, a judge that has changed may rightly find nothing to measure.
        failed = new.judging.model or new.judging.made_by == old.judging.made_by
        missing = [score for score in missing if failed and place_of(score) in valid]
    return new.judging.shortfall or next((score.reason for score in missing), "")
