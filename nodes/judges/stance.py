"""The `stance` judge: each speaker's theme and position in each round, and how the group moved."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from statistics import fmean, pstdev
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from folkmoot.engine.together import together
from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.judges.judge_model import JudgeModel, Reason
from folkmoot.nodes.judges.parts import Part, room_for, shrinking, spread_over
from folkmoot.nodes.judges.qualifying import bundled
from folkmoot.nodes.judges.rating import all_cited, over_parts
from folkmoot.nodes.judges.samples import Samples, sampled
from folkmoot.records.score import Score

RUBRIC = bundled("stance")
POSITION = RUBRIC.dimensions["position"]
PART = 8000  # tokens: a part is sent again with each batch
BATCH = 10
OTHER = "other"

Cell = tuple[str, int]  # a speaker's label and a round
score = partial(Score, judge="stance")


class Theme(BaseModel):
    name: str = Field(min_length=1, max_length=60)
    description: Reason


class Framing(BaseModel):
    question: Reason
    themes: list[Theme] = Field(min_length=2, max_length=8)


class Stance(BaseModel):
    reason: Reason
    theme: str
    position: int = Field(ge=POSITION.scale[0], le=POSITION.scale[1])


@lru_cache(maxsize=64)
def _stance(themes: tuple[str, ...]) -> type[Stance]:
    theme: Any = Literal[themes]
    return create_model("Stance", __base__=Stance, theme=(theme, ...))


async def stance(case: Case, samples: Samples = 1, question: str = "") -> list[Score]:
    """`question` is what speakers are for or against, where that is not the topic."""
    judge_model = await case.qualified(RUBRIC)
    themes = case.themes
    # A transcript's title, unlike a scenario's topic, is seldom something to be for or against.
    question = question or ("" if case.run.imported_from and "?" not in case.topic else judge_model.topic)
    if not themes or not question:
        framing = await _frame(case, judge_model)
        if not themes:
            themes = {theme.name.strip(): theme.description for theme in framing.themes}
            case.note(f"The model found the themes: {', '.join(themes)}.")
        if not question:
            question = framing.question
            case.note(f"Positions are on the question: {case.blinded.reveal(question)}")
    return await sampled(judge_model, samples, partial(_judge, case, question, themes))


async def _frame(case: Case, judge_model: JudgeModel) -> Framing:
    async def read(room: int) -> Framing:
        lines = spread_over(case.blinded.lines, room)
        framing = await judge_model.ask(lines, judge_model.render("judges/themes"), Framing, "themes", 1000)
        if lines != case.blinded.lines:
            case.note(f"What the model found rests on {len(lines)} passages, taken evenly from start to end.")
        return framing

    return await shrinking(min(PART, room_for(judge_model.model)), read)


async def _judge(case: Case, question: str, themes: dict[str, str], judge_model: JudgeModel) -> list[Score]:
    schema = _stance(tuple(dict.fromkeys([*themes, OTHER])))

    async def code(part: Part, cells: Sequence[tuple[Cell, dict[int, int]]]) -> list[tuple[Cell, int, Score]]:
        keys = [f"{label} in turn {' and '.join(map(str, said))}" for (label, _), said in cells]
        task = judge_model.render(
            "judges/stance", question=question, themes=themes, position=POSITION, other=OTHER
        )
        found = await judge_model.ask_each(part, task, dict.fromkeys(keys, schema), keys[0], 130)
        return [
            (cell, sum(said.values()), _position(found[key], list(said)))
            for key, (cell, said) in zip(keys, cells, strict=True)
        ]

    async def read(part: Part) -> list[tuple[Cell, int, Score]]:
        said: dict[Cell, dict[int, int]] = defaultdict(dict)  # the tokens of each of its turns
        for line in part:
            if line.kind == "speech":
                said[line.label, line.round][line.number] = line.tokens
        cells = list(said.items())
        batches = await together(code(part, cells[at : at + BATCH]) for at in range(0, len(cells), BATCH))
        return [each for batch in batches for each in batch]

    pieces: dict[Cell, list[tuple[int, Score]]] = defaultdict(list)
    for _, found in await case.read(read, case.parts(PART)):
        for cell, tokens, piece in found:
            pieces[cell].append((tokens, piece))
    positions = [
        case.blinded.revealed(
            over_parts(POSITION, [piece for _, piece in each], [tokens for tokens, _ in each]),
            subject=case.blinded.names[label],
            round=number,
        )
        for (label, number), each in pieces.items()
    ]
    return positions + list(movement(positions))


def _position(found: Stance | str, turns: list[int]) -> Score:
    if isinstance(found, str):
        return score(dimension="position", value=None, reason=found, turns=turns)
    return score(
        dimension="position", value=found.position, label=found.theme, reason=found.reason, turns=turns
    )


def movement(positions: Sequence[Score]) -> Iterator[Score]:
    """What follows from the positions, which are in order of round."""
    by_speaker: dict[str | None, list[Score]] = defaultdict(list)
    by_round: dict[int | None, list[Score]] = defaultdict(list)
    for position in positions:
        by_speaker[position.subject].append(position)
        by_round[position.round].append(position)
    last = [each[-1] for each in by_speaker.values()]
    again = [each for each in by_speaker.values() if len(each) > 1]
    ends = [*(each[0] for each in again), *(each[-1] for each in again)]  # the firsts, and then the lasts
    half, widest = len(again), POSITION.scale[1]

    def spread(values: list[float]) -> float:
        return pstdev(values) / widest

    def share_shifted(values: list[float]) -> float:
        return fmean(abs(end - start) >= 1 for start, end in zip(values[:half], values[half:], strict=True))

    how = "The standard deviation of positions, from 0 (all alike) to 1 (half at each end)"
    yield _from(last, 1, fmean, "mean_position", "The mean of the speakers' last positions.")
    yield _from(last, 2, spread, "polarisation", f"{how}, over each speaker's last.")
    yield _from(
        ends,
        4,
        lambda values: spread(values[:half]) - spread(values[half:]),
        "convergence",
        "Polarisation of first positions less that of last ones, among those who spoke in several rounds.",
    )
    of_whom = f"Of the {half} who spoke in several rounds, the share who ended a point or more away."
    yield _from(ends, 2, share_shifted, "shifted", of_whom)
    for each in again:
        shift = _from(
            [each[0], each[-1]], 2, lambda v: v[1] - v[0], "shift", "Their last position less their first."
        )
        yield shift.model_copy(update={"subject": each[0].subject})
    for number, each in by_round.items():
        if len(each) > 1:
            yield _from(each, 2, spread, "polarisation", f"{how}.").model_copy(update={"round": number})


def _from(
    positions: Sequence[Score], fewest: int, figure: Callable[[list[float]], float], dimension: str, how: str
) -> Score:
    if missing := next((each for each in positions if each.value is None), None):
        return score(dimension=dimension, value=None, reason=f"A position is missing. {missing.reason}")
    if len(positions) < fewest:
        return score(dimension=dimension, value=None, reason=f"Too few speakers or rounds. {how}")
    value = round(figure([each.value or 0 for each in positions]), 4)
    return score(dimension=dimension, value=value, reason=how, turns=all_cited(positions))
