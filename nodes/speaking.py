"""The steps of a persona's turn: recall, speak, and keep the rules."""

from functools import partial

from langgraph.runtime import Runtime

from folkmoot.engine.participants import AnswerForm
from folkmoot.engine.turn_context import Action, Draft, TurnContext, failed, spoken
from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.review import review_of
from folkmoot.nodes.rules import find_breaches
from folkmoot.records.text import words

PLAIN_ACCEPTANCE = 15  # words: the amendments phase asks for it, so it is no repeat and needs no reason


async def recall(state: Draft, runtime: Runtime[TurnContext]) -> Draft:
    turn = runtime.context
    interest = f"{turn.me.position} {turn.me.goal}".strip() or turn.participant.scenario.topic
    return {"recalled": await turn.recall(interest)}


async def speak(state: Draft, runtime: Runtime[TurnContext]) -> Draft:
    turn = runtime.context
    template = "persona/player" if turn.me.human else "persona/speak"
    try:
        return await _compose(turn, turn.task(template, state, commands=_commands(turn)), "speech")
    except NoAnswer as error:
        return {"kind": "pass", "text": "", "mended": list(error.mended)} | failed(state, "speech", error)


async def keep_rules(state: Draft, runtime: Runtime[TurnContext]) -> Draft:
    """Have the draft reviewed, and record its breaches. Where rules are enforced, send it back once."""
    turn = runtime.context
    if turn.phase == "amendments" and len(words(state["text"])) <= PLAIN_ACCEPTANCE:
        return {}
    if turn.me.human:
        return await _reviewed(turn, state)
    enforced = turn.participant.scenario.enforce
    # A turn has one review, which is not spent on a draft that goes back whatever it finds.
    saved = enforced and bool(find_breaches(turn.participant, state))
    first = state if saved else await _reviewed(turn, state)
    breaches = find_breaches(turn.participant, first)
    final = first
    if breaches and enforced:
        task = turn.task("persona/redraft", state, breaches=breaches, first_draft=state["text"])
        try:
            final = first | await _compose(turn, task, "redraft") | {"first_draft": state["text"]}
        except NoAnswer as error:
            final = first | failed(first, "redraft", error)
        if saved:
            final = await _reviewed(turn, final)
        elif final["text"] != first["text"]:
            final["review"] = {}
    remaining = find_breaches(turn.participant, final)
    return final | {"breaches": list(breaches), "remaining_breaches": list(remaining)}


async def _reviewed(turn: TurnContext, draft: Draft) -> Draft:
    try:
        return draft | {"review": await review_of(turn, draft["text"]) if draft["kind"] == "speech" else {}}
    except NoAnswer as error:
        return draft | failed(draft, "review", error)


async def _compose(turn: TurnContext, task: str, step: str) -> Draft:
    participant = turn.participant
    if not (participant.scenario.actions or turn.me.human):
        return spoken(await participant.say(task, step))
    return await participant.choose(
        task, step, AnswerForm(Action, turn.mended, partial(_typed, turn), turn.room_for(1))
    )


def _commands(turn: TurnContext) -> tuple[str, ...]:
    return ("pass", "gesture", "action", "leave") if turn.participant.scenario.actions else ("pass",)


def _typed(turn: TurnContext, line: str) -> Draft:
    if not line:
        raise ValueError("Type something, or /pass.")
    if not line.startswith("/"):
        return {"kind": "speech", "text": line}
    command, _, text = line[1:].partition(" ")
    if command not in _commands(turn):
        raise ValueError(f"The commands are {', '.join('/' + each for each in _commands(turn))}.")
    return {"kind": Action(kind=command, text=text).kind, "text": text.strip()}
