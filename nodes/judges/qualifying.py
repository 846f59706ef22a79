"""Letting a model judge only once it has passed its check."""

import asyncio
from dataclasses import replace
from functools import cache

from folkmoot.models.providers.catalogue import HOSTED_EXAMPLE
from folkmoot.nodes.judges.check import check, needed_of, pairs_of
from folkmoot.nodes.judges.judge_model import Barred, JudgeModel
from folkmoot.presets.catalogue import FOLDER
from folkmoot.records.errors import FolkmootError
from folkmoot.records.rubric import Rubric
from folkmoot.records.score import Judging

_ADVICE = (
    f"Name a stronger model with --judge-model, such as {HOSTED_EXAMPLE} or a local one of 3B parameters "
    "or more. --no-judge-check takes this one's scores all the same."
)


class Unfit(FolkmootError):
    """The model failed its check, and gives no scores."""


@cache
def bundled(name: str) -> Rubric:
    return Rubric.read(FOLDER / "rubrics" / f"{name}.yaml")


async def qualify(judge_model: JudgeModel, rubric: Rubric | None, judging: Judging) -> JudgeModel:
    """Check the bench's model, and say in `judging` how it went. Too few pairs are made up by dqi's."""
    if not judge_model.engine.scenario.judge_check:
        judging.check = "skipped"
        return judge_model
    rubrics = [rubric] if rubric and pairs_of(rubric) else []
    if not (rubric and needed_of(rubric)):
        rubrics.append(await asyncio.to_thread(bundled, "dqi"))
        judging.note = judging.note or "With too few contrast pairs of its own, it needs the check of dqi."
    for each in rubrics:
        try:
            outcome = await check(judge_model, each)
        except Barred as barred:
            judging.check, judging.shortfall = None, str(barred)
            return replace(judge_model, barred=str(barred))
        if not outcome.passed:
            judging.check = "failed"
            raise Unfit(
                f"No scores: the model failed the check on {each.name}'s contrast pairs, where "
                f"{outcome.needed} of {outcome.pairs} must be in order "
                f"({'; '.join(outcome.misses)}). {_ADVICE}"
            )
    judging.check = "passed"
    return judge_model
