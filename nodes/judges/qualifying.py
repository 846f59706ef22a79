"""Letting a model judge only once it has passed its check."""

import asyncio
from dataclasses import replace
from functools import cache

from folkmoot.models.providers.catalogue import HOSTED_EXAMPLE
from folkmoot.nodes.judges.check import Scorer, by_the_rubric, check, has_enough_pairs
from folkmoot.nodes.judges.judge_model import Barred, JudgeModel
from folkmoot.presets.catalogue import FOLDER
from folkmoot.records.errors import FolkmootError
from folkmoot.records.rubric import Rubric
from folkmoot.records.score import Judging

_ADVICE = (
    f"Name a stronger model with --judge-model, such as {HOSTED_EXAMPLE}. For one of 3B parameters, "
    "the judges are speech_dqi and stance. --no-judge-check takes this one's scores all the same."
)


class Unfit(FolkmootError):
    """The model failed its check, and gives no scores."""


@cache
def bundled(name: str) -> Rubric:
    return Rubric.read(FOLDER / "rubrics" / f"{name}.yaml")


async def qualify(
    judge_model: JudgeModel, rubric: Rubric | None, judging: Judging, scorer: Scorer = by_the_rubric
) -> JudgeModel:
    """Check the model, and say in `judging` how it went. Too few pairs are made up by a bundled rubric's."""
    if not judge_model.engine.scenario.judge_check:
        judging.check = "skipped"
        return judge_model
    checks = [(rubric, scorer)] if rubric else []
    if not (rubric and has_enough_pairs(rubric)):
        name = "speech_dqi" if rubric and rubric.unit == "speech" else "dqi"
        checks.append((await asyncio.to_thread(bundled, name), by_the_rubric))
        judging.note = (
            judging.note or f"With too few contrast pairs of its own, it needs the check of {name}."
        )
    for each, its_scorer in checks:
        try:
            outcome = await check(judge_model, each, its_scorer)
        except Barred as barred:
            judging.check, judging.shortfall = None, str(barred)
            return replace(judge_model, barred=str(barred))
        if not outcome.passed:
            judging.check = "failed"
            how = [f"on {name} {misses}" for name, misses in outcome.unfit.items()]
            how += ["what it got right could be luck"] * bool(outcome.right)
            raise Unfit(
                f"No scores: the model failed the check on {each.name}'s contrast pairs ({'; '.join(how)}). "
                + _ADVICE
            )
        if each is rubric:
            judging.unfit = outcome.unfit
    judging.check = "passed"
    unfit = {name: f"The model failed the check on {name}: {how}." for name, how in judging.unfit.items()}
    return replace(judge_model, unfit=unfit)
