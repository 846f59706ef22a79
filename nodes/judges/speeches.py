"""Judges whose rubric scores each speech, such as `speech_dqi`: the codes, and their means and shares."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from folkmoot.engine.together import map_together
from folkmoot.memory import minilm
from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.judges.judge_model import JudgeModel
from folkmoot.nodes.judges.ladders import level_names, score_speech
from folkmoot.nodes.judges.measures import language_in
from folkmoot.nodes.judges.measures.resemblance import compare
from folkmoot.nodes.judges.rating import mean_of
from folkmoot.nodes.judges.samples import Samples, sampled
from folkmoot.nodes.phrases import LOOKBACK, repeated_phrases
from folkmoot.records.base import Names
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.language import is_english
from folkmoot.records.rubric import Rubric
from folkmoot.records.score import Score
from folkmoot.records.turn import PublicTurn


@dataclass(frozen=True)
class SpeechJudge:
    rubric: Rubric

    async def __call__(
        self, case: Case, samples: Samples = 1, dimensions: Names[str] | None = None
    ) -> list[Score]:
        """`dimensions` are those to score, if not all."""
        known = self.rubric.dimensions
        if unknown := next((name for name in dimensions or () if name not in known), None):
            raise InputError(f"{self.rubric.name} has no dimension '{unknown}'. {suggest(unknown, known)}")
        judge_model = await case.qualified(self.rubric)
        return await sampled(judge_model, samples, partial(self._judge, case, dimensions))

    async def _judge(self, case: Case, dimensions: list[str] | None, judge_model: JudgeModel) -> list[Score]:
        rubric, blinded = self.rubric, case.blinded
        kept = rubric.only({*(dimensions or rubric.dimensions)} - {*judge_model.unfit})
        combined = rubric.total and not dimensions and rubric.weight not in judge_model.unfit
        speeches = [line for line in blinded.lines if line.kind == "speech" and line.text.strip()]

        turns = [blinded.turn(line.number) for line in speeches]
        fresh = await asyncio.to_thread(_not_said_before, case, turns) if combined and rubric.weight else {}

        async def score(place: int) -> list[Score]:
            speech, earlier = speeches[place], speeches[max(place - LOOKBACK, 0) : place]
            scores = await score_speech(judge_model, kept, speech, earlier)
            turn = blinded.turn(speech.number)
            return [
                blinded.revealed(each, subject=turn.speaker, turn=turn.id)
                for each in ([*scores, _overall(kept, scores, fresh.get(turn.id, 1))] if combined else scores)
            ]

        codes = [each for scores in await map_together(range(len(speeches)), score) for each in scores]
        groups: dict[tuple[str | None, str], list[Score]] = defaultdict(list)
        for subject, code in [*((None, code) for code in codes), *((code.subject, code) for code in codes)]:
            groups[subject, code.dimension].append(code)
        return [each for (who, _), own in groups.items() for each in _summary(rubric, who, own)] + codes


def _not_said_before(case: Case, speeches: Sequence[PublicTurn]) -> dict[int, float]:
    """The share of each that is new, as `measures` finds it. A small model misses most paraphrases."""
    if len(speeches) < 2:  # as in a table's row, for which no embedder is loaded
        return {}
    if is_english(language_in(case) or "English") or case.embedder.name != minilm.REPOSITORY:
        said = [speech.said_before for speech in compare(speeches, case.embedder)]
    else:
        said = list(repeated_phrases(speeches))
    return {turn.id: 1 - share for turn, share in zip(speeches, said, strict=True)}


def _overall(rubric: Rubric, scores: Sequence[Score], fresh: float) -> Score:
    parts = {score.dimension: score.model_copy() for score in scores}
    for name, part in parts.items():
        low, high = rubric.dimensions[name].scale
        part.value = None if part.value is None else (part.value - low) / (high - low)
    weight = parts.pop(rubric.weight) if rubric.weight and len(parts) > 1 else None
    counted = ", ".join(name for name, score in parts.items() if score.value is not None)
    mean = mean_of(list(parts.values()), f"The mean of {counted}, each from 0 to 1.")
    if weight and weight.missing:
        mean = weight
    elif weight and weight.value is not None and mean.value is not None:
        mean.value = round(mean.value * weight.value * fresh, 4)
        mean.reason += f" It is multiplied by {weight.dimension}, and by the {fresh:.0%} not said before."
    return mean.model_copy(update={"dimension": "overall", "scale": (0, 1)})


def _summary(rubric: Rubric, subject: str | None, codes: Sequence[Score]) -> Iterator[Score]:
    """The mean of one dimension's codes, and the share at each level."""
    applying = [code for code in codes if code.value is not None]
    of = f"{len(applying):,} speeches to which it applies, of {len(codes):,}."
    mean = mean_of(codes, f"The mean over the {of}").model_copy(update={"subject": subject, "turn": None})
    yield mean
    dimension = rubric.dimensions.get(mean.dimension)
    for level in level_names(dimension).values() if dimension and dimension.levels else ():
        share = mean.model_copy(update={"dimension": f"{mean.dimension}.{level.replace(' ', '_')}"})
        if mean.value is not None:
            share.value = round(fmean(code.label == level for code in applying), 4)
            share.turns = [code.turns[0] for code in applying if code.label == level]
            share.reason, share.scale = f"The share coded '{level}' of the {of}", None
        yield share
