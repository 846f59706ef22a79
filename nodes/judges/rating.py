"""Scoring a transcript by a rubric, in one call for all its dimensions."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any

from pydantic import BaseModel, Field, create_model

from folkmoot.nodes.judges.judge_model import JudgeModel, Reason, cited, numbers_in
from folkmoot.nodes.judges.parts import Part
from folkmoot.records.rubric import Dimension, Rubric
from folkmoot.records.score import INAPPLICABLE, Score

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
    brief = values["briefs"].get(values["subject"], {})
    asked = rubric.only([name for name, each in rubric.dimensions.items() if each.needs in (None, *brief)])
    schemas = {name: _mark(each.scale, numbers_in(part)) for name, each in asked.dimensions.items()}
    task = judge_model.render(template, rubric=asked, **values)
    marks = await judge_model.ask_each(part, task, schemas, step, TOKENS_A_DIMENSION) if schemas else {}

    def found(name: str, dimension: Dimension) -> dict[str, Any]:
        # An unfit dimension is asked all the same, so that the prompt is the one that was checked.
        if isinstance(mark := judge_model.unfit.get(name) or marks.get(name), str):
            return {"value": None, "reason": mark}
        if mark is None:
            return {"value": None, "label": INAPPLICABLE, "reason": f"The speaker has no {dimension.needs}."}
        return {"value": mark.score, "reason": mark.reason, "turns": mark.turns}

    return [
        Score(judge=rubric.name, dimension=name, scale=each.scale, **found(name, each))
        for name, each in rubric.dimensions.items()
    ]


def over_parts(dimension: Dimension, scores: Sequence[Score], weights: Sequence[int]) -> Score:
    """One score from those of the parts. It is missing if one that it needs is."""
    if len(scores) == 1 or dimension.parts == "last":
        return scores[-1]
    if any(score.missing for score in scores) or all(score.value is None for score in scores):
        return next((score for score in scores if score.missing), scores[0])
    weights = [weight for score, weight in zip(scores, weights, strict=True) if score.value is not None]
    scores = [score for score in scores if score.value is not None]
    values = [score.value or 0 for score in scores]
    if dimension.parts != "mean":
        return scores[values.index(min(values) if dimension.parts == "lowest" else max(values))]
    mean = fmean(values, weights)
    typical = min(scores, key=lambda score: abs((score.value or 0) - mean))
    reason = f"The mean of {len(scores)} parts, by length. Of the part nearest to it: {typical.reason}"
    return typical.model_copy(update={"value": round(mean, 4), "reason": reason, "turns": all_cited(scores)})


def mean_of(scores: Sequence[Score], reason: str, how: Callable[[list[float]], float] = fmean) -> Score:
    """Of those that apply. It is missing if one of them is."""
    values = [score.value for score in scores if score.value is not None]
    update: dict[str, object] = {"value": None, "label": None, "spread": None, "turns": all_cited(scores)}
    if missing := next((score for score in scores if score.missing), None):
        whose = f" of {missing.subject}" if missing.subject else ""
        update["reason"] = f"Missing: {missing.dimension}{whose}. {missing.reason}"
    else:
        update |= {"value": round(how(values), 4), "reason": reason} if values else {"label": INAPPLICABLE}
    return next((score for score in scores if score.value is not None), scores[0]).model_copy(update=update)


def total_of(rubric: Rubric, scores: Sequence[Score]) -> list[Score]:
    """The sum or the mean, if the rubric has one."""
    if rubric.total is None:
        return []
    how: Callable[[list[float]], float] = sum if rubric.combine == "sum" else fmean
    names = [score.dimension for score in scores if score.label != INAPPLICABLE]
    scale = tuple(map(how, map(list, zip(*(rubric.dimensions[name].scale for name in names), strict=True))))
    total = mean_of(scores, f"The {rubric.combine} of {', '.join(names)}.", how)
    return [total.model_copy(update={"dimension": rubric.total, "scale": scale or None})]


def over_speakers(scores: Sequence[Score]) -> list[Score]:
    """For each dimension the mean of the speakers' scores, as the discussion's."""
    means = (
        mean_of([score for score in scores if score.dimension == name], "The mean over the speakers.")
        for name in dict.fromkeys(score.dimension for score in scores)
    )
    return [mean.model_copy(update={"subject": None}) for mean in means]


def place_of(score: Score) -> tuple[object, ...]:
    """What it is a score of."""
    return score.dimension, score.subject, score.round, score.turn, score.sentence


def all_cited(scores: Iterable[Score]) -> list[int]:
    return sorted({turn for score in scores for turn in score.turns})
