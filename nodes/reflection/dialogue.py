"""The dialogue of a reflection: the generator's questions, the speaker's answers, and then their ratings."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import BaseModel, Field

from folkmoot.engine.people import ask_person
from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.judges.judge_model import Barred, JudgeModel, Reason
from folkmoot.nodes.judges.parts import Part
from folkmoot.nodes.judges.qualifying import Unfit, bundled, qualify
from folkmoot.nodes.judges.rating import rate
from folkmoot.nodes.reflection.mapping import value_queries
from folkmoot.nodes.reflection.reader import TranscriptReader
from folkmoot.records.base import digest
from folkmoot.records.errors import FolkmootError
from folkmoot.records.reflection import CONTENTION, Exchange, Reflection
from folkmoot.records.rubric import Rubric
from folkmoot.records.score import Judging, Score

RUBRIC = bundled("reflection")
DONE = "done"


class GuideQuestion(BaseModel):
    """Typed, since in free text a small model carries on the transcript, inventing what people said."""

    question: Reason = Field(description="all that you say to them")


class Answer(BaseModel):
    answer: Reason
    satisfied: bool


async def with_question(reader: TranscriptReader, reflection: Reflection) -> Reflection:
    try:
        said = await _ask(reader, reflection, "question", GuideQuestion, len(reflection.exchanges) + 1)
    except Barred:
        raise
    except NoAnswer as error:
        raise FolkmootError(
            f"{reflection.model} put no question ({error}). Try another --model or seed."
        ) from None
    exchange = Exchange(question=reader.blinded.reveal(said.question))
    return reflection.model_copy(update={"exchanges": [*reflection.exchanges, exchange]})


async def with_answer(reader: TranscriptReader, reflection: Reflection) -> Reflection:
    *earlier, exchange = reflection.exchanges
    if reflection.rater is None:
        text = f"{exchange.question}\n\n(Answer in a line, or type '{DONE}' if you have reflected enough.)"
        typed = _ask_speaker(reader, reflection, "answer", text, _not_empty)
        done = typed.strip(".!'\"").lower() == DONE
        exchange = Exchange(question=exchange.question, answer=None if done else typed, satisfied=done)
    else:
        try:
            said = await _ask(reader, reflection, "answer", Answer, len(reflection.exchanges))
        except Barred:
            raise
        except NoAnswer as error:
            return _noted(reflection, f"The dialogue ended for want of an answer: {error}.")
        answer = reader.blinded.reveal(said.answer)
        exchange = Exchange(question=exchange.question, answer=answer, satisfied=said.satisfied)
    return reflection.model_copy(update={"exchanges": [*earlier, exchange]})


async def _ask[M: BaseModel](
    reader: TranscriptReader, reflection: Reflection, what: str, schema: type[M], number: int
) -> M:
    model = reader.judge_model(reflection, rater=what == "answer")
    task, tokens = (
        model.render(f"reflection/{what}", **_so_far(reader, reflection)),
        model.sampling.max_tokens,
    )
    return await _about_speaker(
        reader, model, reflection, lambda part: model.ask(part, task, schema, f"{what}/{number}", tokens)
    )


def goes_on(reflection: Reflection) -> bool:
    last = reflection.exchanges[-1]
    return bool(last.answer) and not last.satisfied and len(reflection.exchanges) < reflection.max_exchanges


async def with_ratings(reader: TranscriptReader, reflection: Reflection) -> Reflection:
    rubric, judging = _rubric(reader, reflection), Judging(judge=RUBRIC.name)
    if reflection.rater is None:
        ratings = [_own_rating(reader, reflection, rubric, name) for name in rubric.dimensions]
    else:
        try:
            judge_model = await qualify(reader.judge_model(reflection, rater=True), RUBRIC, judging)
            shown = _so_far(reader, reflection)
            found = await _about_speaker(
                reader,
                judge_model,
                reflection,
                lambda part: rate(judge_model, rubric, part, "ratings", "reflection/ratings", **shown),
            )
        except Unfit as unfit:
            reflection = _noted(reflection, str(unfit))
            why = "The model failed its check."
            found = [
                Score(judge=rubric.name, dimension=name, value=None, reason=why) for name in rubric.dimensions
            ]
        ratings = [
            reader.blinded.revealed(each, subject=reflection.speaker, model=reflection.rater)
            for each in found
        ]
    return reflection.model_copy(update={"ratings": ratings, "check": judging.check, "complete": True})


def _rubric(reader: TranscriptReader, reflection: Reflection) -> Rubric:
    """A dimension for each value in the order shown, and one for the points of contention."""
    last, render = RUBRIC.dimensions[CONTENTION], reader.engine.templates.render
    dimensions = {
        name: last.model_copy(update={"question": render("reflection/dimension", name=name, definition=text)})
        for name, text in reflection.values.items()
    }
    return RUBRIC.model_copy(update={"dimensions": dimensions | {CONTENTION: last}})


def _own_rating(reader: TranscriptReader, reflection: Reflection, rubric: Rubric, name: str) -> Score:
    low, high = (dimension := rubric.dimensions[name]).scale

    def read(typed: str) -> int | None:
        if typed.lower() == "skip":
            return None
        if (found := re.fullmatch(rf"(\d\d?)(?: ?/ ?{high}| out of {high})?\.?", typed)) and (
            low <= int(found[1]) <= high
        ):
            return int(found[1])
        raise ValueError(f"Type a whole number from {low} to {high}.")

    text = f"{dimension.question} ({low} to {high}, or 'skip')"
    value = _ask_speaker(reader, reflection, f"rating/{name}", text, read)
    reason = "The speaker skipped this rating." if value is None else "The speaker's own rating."
    return Score(judge=rubric.name, dimension=name, subject=reflection.speaker, value=value, reason=reason)


def _ask_speaker[T](
    reader: TranscriptReader, reflection: Reflection, step: str, text: str, read: Callable[[str], T]
) -> T:
    # An answer belongs to the dialogue that led to it, and must not be replayed in another.
    dialogue = digest([reflection.conditions, [each.model_dump() for each in reflection.exchanges]])[:8]
    place = f"reflection/{reflection.speaker}/{dialogue}/{step}"
    return ask_person(place, reflection.speaker, text, read)


def _not_empty(typed: str) -> str:
    if not typed:
        raise ValueError("Nothing was typed.")
    return typed


async def _about_speaker[T](
    reader: TranscriptReader,
    judge_model: JudgeModel,
    reflection: Reflection,
    read: Callable[[Part], Awaitable[T]],
) -> T:
    """Of a long transcript: the speaker's own words on each value, and anyone's on what the map holds."""
    queries: dict[str, str | None] = dict.fromkeys(
        [*value_queries(reflection), reader.topic], reflection.speaker
    )
    disputed = [each.summary for each in reflection.map if each.kind != "value"]
    return await reader.read(judge_model, queries | dict.fromkeys(disputed), read)


def _so_far(reader: TranscriptReader, reflection: Reflection) -> dict[str, Any]:
    return {
        "speaker": reflection.speaker,
        "values": reflection.values,
        "map": [each.model_copy(update={"turns": reader.numbers(each.turns)}) for each in reflection.map],
        "exchanges": reflection.exchanges,
    }


def _noted(reflection: Reflection, sentence: str) -> Reflection:
    return reflection.model_copy(update={"note": f"{reflection.note} {sentence}".strip()})
