"""Asking each persona in private. A poll is a questionnaire of one item: the scenario's own question."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import batched, groupby
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from folkmoot.engine.context import Engine
from folkmoot.engine.participants import AnswerForm, ModelParticipant
from folkmoot.engine.together import together
from folkmoot.engine.turn_context import TurnContext
from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.decisions.ballots import Vote, ballots_of, vote
from folkmoot.nodes.decisions.context import DecisionContext, Failed, task_for
from folkmoot.records.decision import Ballot
from folkmoot.records.questionnaire import NO_OPINION, POLL, Answers, Item, Value, Wave
from folkmoot.records.turn import Turn

PAGE = 10  # known answers that a model confirms in one call
LONGEST_REASON = 160  # characters

Page = dict[str, Item]
Earlier = Mapping[str, Value | None]


async def complete_waves(
    engine: Engine, turns: Sequence[Turn], had: list[Answers], until: Wave
) -> list[Answers]:
    """The answers so far, and those of the scenario's waves up to `until` that are not among them."""
    questionnaire, answers = engine.scenario.questionnaire, list(had)
    for wave in engine.scenario.waves:
        if questionnaire and (wave != "after" or until == wave) and all(each.wave != wave for each in had):
            context = DecisionContext(engine, turns if wave == "after" else [], everyone=True)
            given = await ask_wave(context, wave, questionnaire.asked(), answers)
            failures = [why for each in given for why in each.failures.values()]
            if len(failures) > sum(len(each.values) for each in given):  # raising has them asked again
                raise NoAnswer(
                    f"Most answers to the questionnaire failed ({failures[0]}). The same command asks again."
                )
            answers += given
    return answers


async def take_poll(
    context: DecisionContext, wave: Literal["before", "after"], options: list[str]
) -> list[Ballot]:
    item = Item.model_construct(text="", choices=options)
    votes: dict[str, Vote | Failed] = {
        each.participant: Failed(each.failures[POLL])
        if each.failures
        else ([str(choice) for choice in each.values.values() if choice], each.reasons[POLL])
        for each in await ask_wave(context, wave, {POLL: item}, [])
    }
    return ballots_of(votes, wave)


async def ask_wave(
    context: DecisionContext, wave: Wave, items: Page, so_far: Sequence[Answers]
) -> list[Answers]:
    if wave == "before":
        context = replace(context, engine=_unbriefed(context.engine), turns=[])

    async def fill_in(turn: TurnContext) -> Answers:
        answers = Answers(participant=str(turn.participant.name), wave=wave)
        earlier: dict[str, Value | None] = dict(turn.me.answers)
        for each in so_far:
            earlier |= each.values if each.participant == answers.participant else {}

        async def answer(page: Page) -> None:
            ask = _rate if next(iter(page.values())).scale else _choose
            try:
                await ask(context, turn, page, earlier, answers)
            except NoAnswer as error:
                answers.failures |= dict.fromkeys(page, str(error))

        if type(turn.participant) is ModelParticipant:
            await together(map(answer, _pages(items, earlier if wave == "before" else {})))
        else:  # a person or an agent, who may answer in plain words
            for page in _pages(items, {}):
                await answer(page)
        answers.values = {name: answers.values[name] for name in items if name in answers.values}  # as asked
        return answers

    return [each for each in (await context.ask_each(fill_in)).values() if isinstance(each, Answers)]


def _unbriefed(engine: Engine) -> Engine:
    scenario = engine.scenario
    personas = [persona.model_copy(update={"briefing": []}) for persona in scenario.cast]
    unbriefed = scenario.model_copy(update={"briefing": [], "personas": personas})
    return Engine(unbriefed, engine.context, engine.journal)


def _pages(items: Page, known: Earlier) -> Iterator[Page]:
    """An item a call: on a page of them, a small model repeats its earlier answers whatever it has heard."""
    rest = {name: item for name, item in items.items() if not (item.scale and name in known)}
    scales = (pair for pair in items.items() if pair[0] not in rest)
    for _, alike in groupby(scales, lambda pair: (pair[1].scale, pair[1].ends, pair[1].no_opinion)):
        yield from map(dict, batched(alike, PAGE, strict=False))
    yield from ({name: item} for name, item in rest.items())


async def _choose(
    context: DecisionContext, turn: TurnContext, page: Page, earlier: Earlier, answers: Answers
) -> None:
    [(name, item)], wave = page.items(), answers.wave
    asked: dict[str, Any] = (
        {"item": item, "earlier": earlier.get(name), "heard": bool(context.turns)} if item.text else {}
    )
    step = f"{wave}/{name}" if asked else wave
    ranking, answers.reasons[name] = await vote(context, turn, wave, step, item.choices, **asked)
    answers.values[name] = (
        None if not ranking or (item.no_opinion and ranking == [NO_OPINION]) else ranking[0]
    )


async def _rate(
    context: DecisionContext, turn: TurnContext, page: Page, earlier: Earlier, answers: Answers
) -> None:
    name, item = next(iter(page.items()))
    confirming = answers.wave == "before" and name in earlier
    questions = [(each.text, earlier.get(key)) for key, each in page.items()]
    shown = {"item": item, "questions": questions, "confirming": confirming, "heard": bool(context.turns)}
    interest = " ".join(text for text, _ in questions)
    task = await task_for(turn, "questionnaire/scale", interest, stage=answers.wave, **shown)

    def read(marked: Any) -> list[Value | None]:
        answers.reasons |= {} if confirming else {name: marked.reason.strip()}
        return [None if value == NO_OPINION else value for key, value in marked if key != "reason"]

    schema = _scale_form(len(page) * confirming, item.points, bool(item.no_opinion))
    form = AnswerForm(schema, read, lambda answer: [item.read(answer, ["/abstain"])])
    values = await turn.participant.choose(task, f"{answers.wave}/{name}", form)
    answers.values |= zip(page, values, strict=True)


@lru_cache(maxsize=256)
def _scale_form(confirmed: int, points: range, no_opinion: bool) -> Any:
    mark: Any = Annotated[int, Field(ge=points[0], le=points[-1])]  # a list would double the prompt
    mark = mark | Literal["no opinion"] if no_opinion else mark
    # The length guides a server that can hold to it. A longer reason is no cause to ask again.
    reason = (str, Field(json_schema_extra={"maxLength": LONGEST_REASON}))
    fields: dict[str, Any] = {f"q{number + 1}": mark for number in range(confirmed)}
    return create_model("Questionnaire", **fields or {"reason": reason, "answer": mark})
