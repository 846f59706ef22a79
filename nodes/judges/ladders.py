"""Scoring one speech by narrow yes-or-no questions. A dimension is a ladder of them."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import mul

from folkmoot.engine.together import together
from folkmoot.nodes.judges.blinding import Line
from folkmoot.nodes.judges.judge_model import JudgeModel
from folkmoot.nodes.judges.parts import Part, in_parts, room_for, split
from folkmoot.nodes.judges.rating import over_parts
from folkmoot.nodes.phrases import LOOKBACK, likeliest_source
from folkmoot.records.rubric import Dimension, Rubric, Step
from folkmoot.records.score import INAPPLICABLE, Score
from folkmoot.records.turn import PublicTurn

Answers = Mapping[tuple[str, str], float | str]  # by the earlier speech shown, and the question


async def score_speech(judge_model: JudgeModel, rubric: Rubric, speech: Line, earlier: Part) -> list[Score]:
    """A score for each dimension. `earlier` are the speeches before it."""
    dimensions = rubric.dimensions
    besides = {name: _beside(each, speech, earlier) for name, each in dimensions.items()}
    asked = {
        (beside, question): None
        for name, each in dimensions.items()
        if (beside := besides[name]) is not None
        for question in [each.skip_if, *(step.question or step.unless for step in _steps(each))]
        if question
    }
    in_order = sorted(asked, key=lambda each: each[0])  # so that those with one prefix follow each other

    async def read(part: Part) -> list[Score]:
        piece, weigh = part[0], judge_model.weigh
        found = await together(weigh(piece, ask, beside, rubric.instructions) for beside, ask in in_order)
        answers = dict(zip(in_order, found, strict=True))
        blank = Score(judge=rubric.name, dimension="", value=None, reason="", turns=[speech.number])
        scores = [
            blank.model_copy(update={"dimension": name, **_climb(each, besides[name], answers)})
            for name, each in dimensions.items()
        ]
        return [each.model_copy(update={"reason": judge_model.worded(each.reason)}) for each in scores]

    pieces = [[piece] for part in split([speech], room_for(judge_model.model)) for piece in part]
    found = await in_parts(pieces, read)
    weights = [part[0].tokens for part, _ in found]
    return [
        over_parts(each, [scores[place] for _, scores in found], weights)
        for place, each in enumerate(dimensions.values())
    ]


def level_names(dimension: Dimension) -> dict[int, str]:
    """The words before a colon name a level, and the number does where there are none."""
    low, high = dimension.scale
    return {
        level: dimension.levels.get(level, str(level)).partition(":")[0].rstrip(".").lower()
        for level in range(low, high + 1)
    }


def _steps(dimension: Dimension) -> Sequence[Step]:
    return dimension.steps or [Step(question=dimension.question)]


def _beside(dimension: Dimension, speech: Line, earlier: Part) -> str | None:
    """None where the dimension needs an earlier speech, and there is none."""
    if dimension.beside == "previous":
        return next((each.text for each in reversed(earlier) if each.label != speech.label), None)
    if dimension.beside == "likest":
        turns = [PublicTurn(0, 0, each.label, "speech", each.text) for each in earlier[-LOOKBACK:]]
        return source.text if (source := likeliest_source(speech.text, speech.label, turns)) else None
    return ""


def _climb(dimension: Dimension, beside: str | None, answers: Answers) -> dict[str, object]:
    """The value is the level to be expected, and the label the highest that is likelier reached than not."""
    if beside is None:
        return {"label": INAPPLICABLE, "reason": "There is no earlier speech to set it beside."}
    if isinstance(skip := answers.get((beside, dimension.skip_if), 0.0), str):
        return {"reason": skip}
    if skip >= 0.5:
        return {"label": INAPPLICABLE, "reason": _said(dimension.skip_if, skip)}
    chances, reasons = [], []
    for step in _steps(dimension):
        if isinstance(yes := answers[beside, step.question or step.unless], str):
            return {"reason": yes}
        chances.append(1 - yes if step.unless else yes)
        reasons.append(_said(step.question or step.unless, yes))
    reached, low = list(accumulate(chances, mul)), dimension.scale[0]
    label = level_names(dimension)[low + sum(chance >= 0.5 for chance in reached)]
    return {
        "value": round(low + sum(reached), 4),
        "label": label if dimension.levels else None,
        "reason": " ".join(reasons),
        "scale": dimension.scale,
    }


def _said(question: str, yes: float) -> str:
    return f"{question} {'Yes' if yes >= 0.5 else 'No'}" + (f" ({yes:.0%} yes)." if 0 < yes < 1 else ".")
