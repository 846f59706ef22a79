"""The `stance` judge: each speaker's theme and position in each round, and how the group moved."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache, partial
from itertools import compress
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from folkmoot.engine.together import map_together, together
from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.judges.blinding import Line
from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.judges.judge_model import JudgeModel, Reason, in_words, offers_a_choice
from folkmoot.nodes.judges.ladders import score_speech
from folkmoot.nodes.judges.movement import WIDEST, movement, score
from folkmoot.nodes.judges.parts import room_for, shrinking, spread_over
from folkmoot.nodes.judges.qualifying import bundled
from folkmoot.nodes.judges.samples import Samples, sampled
from folkmoot.records.addressing import named_in
from folkmoot.records.errors import InputError
from folkmoot.records.language import is_english
from folkmoot.records.score import INAPPLICABLE, Score

RUBRIC = bundled("stance")
EXCERPTS = 8000  # tokens, in which themes are looked for
OTHER = "other"


class Theme(BaseModel):
    name: str = Field(min_length=1, max_length=60)
    description: Reason


class Framing(BaseModel):
    question: Reason
    themes: list[Theme] = Field(min_length=2, max_length=8)


class Reworded(BaseModel):
    question: Reason


@lru_cache(maxsize=64)
def _one_of(themes: tuple[str, ...]) -> type[BaseModel]:
    theme: Any = Literal[themes]
    return create_model("MainTheme", theme=(theme, ...))


async def stance(case: Case, samples: Samples = 1, question: str = "") -> list[Score]:
    """`question` is what speakers are for or against, where that is not the topic."""
    judge_model = await case.qualified(RUBRIC)
    themes = case.themes
    # A transcript's title, unlike a scenario's topic, is seldom something to be for or against.
    is_title = case.run.imported_from and "?" not in case.topic and not case.is_a_row
    question = question or ("" if is_title else judge_model.topic)
    if case.is_a_row and not question:
        raise InputError("stance needs --topic: what the speeches are for or against.")
    language = case.run.scenario.language
    if question and (offers_a_choice(question) or (language and not is_english(language))):
        # From the topic alone, so that a study's runs get the same one.
        asking = judge_model.render("judges/yes_or_no", question=question)
        shared = replace(judge_model, place="judge/stance")
        question = (await shared.ask([], asking, Reworded, "question", 120)).question
        case.note(f"Positions are on the question: {case.blinded.reveal(question)}")
    if not case.is_a_row and not (themes and question):
        framing = await _frame(case, judge_model)
        if not themes:
            themes = {theme.name.strip(): theme.description for theme in framing.themes}
            case.note(f"The model found the themes: {', '.join(themes)}.")
        if not question:
            question = framing.question
            case.note(f"Positions are on the question: {case.blinded.reveal(question)}")
    return await sampled(replace(judge_model, topic=question), samples, partial(_judge, case, themes))


async def _frame(case: Case, judge_model: JudgeModel) -> Framing:
    async def read(room: int) -> Framing:
        lines = spread_over(case.blinded.lines, room)
        framing = await judge_model.ask(lines, judge_model.render("judges/themes"), Framing, "themes", 1000)
        if lines != case.blinded.lines:
            case.note(f"What the model found rests on {len(lines)} passages, taken evenly from start to end.")
        return framing

    return await shrinking(min(EXCERPTS, room_for(judge_model.model)), read)


async def _judge(case: Case, themes: dict[str, str], judge_model: JudgeModel) -> list[Score]:
    blinded, ordered = case.blinded, await _told_to_object(case, judge_model)
    cells: dict[tuple[str, int], list[Line]] = defaultdict(list)
    for line in blinded.lines:
        if line.kind == "speech":
            cells[line.label, line.round].append(line)

    async def code(lines: list[Line]) -> Score:
        own = [line for line in lines if blinded.turn(line.number).id not in ordered]
        if own:
            said = replace(own[0], text="\n".join(each.text for each in own))
            found = await _position(judge_model, said, themes)
        else:
            found = _no_position("It need not be their own view.", INAPPLICABLE)
        found.turns = [line.number for line in own or lines]
        return blinded.revealed(found, subject=blinded.names[lines[0].label], round=lines[0].round)

    positions = await map_together(cells.values(), code)
    return positions + list(movement([each for each in positions if each.label != INAPPLICABLE]))


async def _told_to_object(case: Case, judge_model: JudgeModel) -> set[int]:
    """The turns that a nudge, or a remark in the round before them, asked to be against something."""
    turns, rubric = case.run.turns, RUBRIC.only({"order"} - {*judge_model.unfit})
    said = [turn.text if turn.kind == "moderator" else turn.nudge or "" for turn in turns]
    distinct = [*dict.fromkeys(filter(None, said))]

    async def is_an_order(text: str) -> bool:
        scores = await score_speech(judge_model, rubric, Line(0, "", case.blinded.hide(text)), [])
        return any((each.value or 0) >= 0.5 for each in scores)

    orders = set(compress(distinct, await together(map(is_an_order, distinct))))
    ordered = set()
    for place, (turn, text) in enumerate(zip(turns, said, strict=True)):
        if text in orders or turn.trigger == "early_agreement":
            to_all = turn.kind == "moderator"
            told = named_in(text, case.speakers) or case.speakers if to_all else [turn.speaker]
            following = turns[place : place + len(case.speakers) * to_all + 1]
            ordered |= {each.id for each in following if each.speaker in told}
    return ordered


async def _position(judge_model: JudgeModel, said: Line, themes: dict[str, str]) -> Score:
    rubric = RUBRIC.only({"side", "firm", "undecided"} - {*judge_model.unfit})
    if "side" not in rubric.dimensions:
        return _no_position(judge_model.unfit["side"])
    side, *others = answers = await score_speech(judge_model, rubric, said, [])
    if lacking := next((each for each in answers if each.value is None), None):
        return _no_position(lacking.reason, lacking.label)
    task = judge_model.render("judges/stance", themes=themes, other=OTHER)

    async def theme_within(room: int) -> Any:
        schema = _one_of(tuple(dict.fromkeys([*themes, OTHER])))
        return await judge_model.ask(spread_over([said], room), task, schema, "theme", 60)

    try:
        theme = (await shrinking(room_for(judge_model.model), theme_within)).theme if themes else None
    except NoAnswer as error:
        return _no_position(in_words(error))
    yes = {each.dimension: each.value or 0 for each in others}
    value = (2 * (side.value or 0) - 1) * (1 + yes.get("firm", 0.5)) * (1 - yes.get("undecided", 0))
    reason = " ".join(each.reason for each in answers)
    return score(
        dimension="position", value=round(value, 2) + 0.0, label=theme, reason=reason, scale=(-WIDEST, WIDEST)
    )


def _no_position(reason: str, label: str | None = None) -> Score:
    return score(dimension="position", value=None, label=label, reason=reason)
