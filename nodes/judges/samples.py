"""Judging several times over, for a mean and a spread."""

from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import replace
from statistics import fmean, stdev
from typing import Annotated

from pydantic import Field

from folkmoot.engine.together import together
from folkmoot.nodes.judges.judge_model import JudgeModel
from folkmoot.nodes.judges.rating import place_of
from folkmoot.records.scenario import Sampling
from folkmoot.records.score import Score

Samples = Annotated[int, Field(ge=1, le=50)]


async def sampled(
    judge_model: JudgeModel, samples: int, judge: Callable[[JudgeModel], Awaitable[list[Score]]]
) -> list[Score]:
    """One sample is taken at temperature 0. Several are taken at 0.7, and give a mean and a spread."""
    if samples == 1:
        return await judge(judge_model)
    benches = (
        replace(judge_model, place=f"{judge_model.place}/sample/{number}", sampling=Sampling(temperature=0.7))
        for number in range(1, samples + 1)
    )
    alike: dict[object, list[Score]] = defaultdict(list)
    for scores in await together(map(judge, benches)):
        for score in scores:
            alike[place_of(score)].append(score)
    return [_mean(scores, samples) for scores in alike.values()]


def _mean(scores: list[Score], samples: int) -> Score:
    valid = [(score.value, score) for score in scores if score.value is not None]
    if not valid:
        return scores[0]
    values = [value for value, _ in valid]
    [(label, _)] = Counter(score.label for _, score in valid).most_common(1)
    mean = fmean(values)
    _, typical = min(valid, key=lambda each: (each[1].label != label, abs(each[0] - mean)))
    short = f" ({len(valid)} of {samples} samples gave a score.)" if len(valid) < samples else ""
    spread = round(stdev(values), 4) if len(values) > 1 else None
    return typical.model_copy(
        update={"value": round(mean, 4), "spread": spread, "reason": typical.reason + short}
    )
