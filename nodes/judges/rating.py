"""Scoring a transcript by a rubric, in one call for all its dimensions."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any

from pydantic import BaseModel, Field, create_model

from folkmoot.nodes.judges.judge_model import JudgeModel, Reason, cited, numbers_in
from folkmoot.nodes.judges.parts import Part
from folkmoot.records.rubric import Dimension, Rubric
from folkmoot.records.score import Score

TOKENS_A_DIMENSION = 200


class Mark(BaseModel):
    """The reason comes first, so that a model thinks before it scores."""

    reason: Reason
    turns: list[int]
    score: int


@lru_cache(maxsize=256)
def _mark(scale: tuple[int, int], numbers: tuple[int, ...]) -> type[Mark]:
    return create_model(
        "Mark", __base__=Mark, turns=(cited(numbers), ...), score=(int, Field(ge=scale[0], le=scale[1]))
    )


async def rate(
    judge_model: JudgeModel,
    rubric: Rubric,
    part: Part,
    step: str,
    template: str = "judges/rubric",
    **values: Any,
) -> list[Score]:
    """A score for each dimension, citing the part's own numbers. `values` are for the template."""
    values = {"subject": None, "speech": None, "situation": "", "briefs": {}} | values
    schemas = {
        name: _mark(dimension.scale, numbers_in(part)) for name, dimension in rubric.dimensions.items()
    }
    task = judge_model.render(template, rubric=rubric, **values)
    marks = await judge_model.ask_each(part, task, schemas, step, TOKENS_A_DIMENSION)
    return [
        Score(judge=rubric.name, dimension=name, value=None, reason=mark)
        if isinstance(mark, str)
        else Score(judge=rubric.name, dimension=name, value=mark.score, reason=mark.reason, turns=mark.turns)
        for name, mark in marks.items()
    ]


def over_parts(dimension: Dimension, scores: Sequence[Score], weights: Sequence[int]) -> Score:
    """One score from those of the parts. It is missing if one that it needs is."""
    if len(scores) == 1 or dimension.parts == "last":
        return scores[-1]
    if missing := next((score for score in scores if score.value is None), None):
        return missing
    values = [score.value or 0 for score in scores]
    if dimension.parts != "mean":
        return scores[values.index(min(values) if dimension.parts == "lowest" else max(values))]
    mean = fmean(values, weights)
    typical = min(scores, key=lambda score: abs((score.value or 0) - mean))
    reason = f"The mean of {len(scores)} parts, by length. Of the part nearest to it: {typical.reason}"
    return typical.model_copy(update={"value": round(mean, 4), "reason": reason, "turns": all_cited(scores)})


def total_of(rubric: Rubric, scores: Sequence[Score]) -> list[Score]:
    """The sum or the mean, if the rubric has one."""
    if rubric.total is None:
        return []
    values = [score.value for score in scores if score.value is not None]
    if len(values) < len(scores):
        missing = [score for score in scores if score.value is None]
        value, reason = None, f"Missing: {', '.join(each.dimension for each in missing)}. {missing[0].reason}"
    else:
        value = round(sum(values) if rubric.combine == "sum" else fmean(values), 4)
        reason = f"The {rubric.combine} of {', '.join(score.dimension for score in scores)}."
    update = {"dimension": rubric.total, "value": value, "reason": reason, "turns": all_cited(scores)}
    return [scores[0].model_copy(update=update)]


def over_speakers(scores: Sequence[Score]) -> list[Score]:
    """For each dimension the mean of the speakers' scores, as the discussion's."""
    means = []
    for dimension in dict.fromkeys(score.dimension for score in scores):
        own = [score for score in scores if score.dimension == dimension]
        if missing := next((score for score in own if score.value is None), None):
            value, reason = None, f"The score of {missing.subject} is missing. {missing.reason}"
        else:
            value, reason = round(fmean(score.value or 0 for score in own), 4), "The mean over the speakers."
        update = {"subject": None, "value": value, "reason": reason, "turns": all_cited(own)}
        means.append(own[0].model_copy(update=update))
    return means


def all_cited(scores: Iterable[Score]) -> list[int]:
    return sorted({turn for score in scores for turn in score.turns})
