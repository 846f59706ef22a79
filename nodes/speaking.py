"""The steps of a persona's turn: recall, speak, and keep the rules."""

from langgraph.runtime import Runtime

from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.floor import Action, Draft, Floor, failed
from folkmoot.nodes.rules import find_breaches


async def recall(state: Draft, runtime: Runtime[Floor]) -> Draft:
    floor = runtime.context
    seat = floor.seat
    assert seat.name
    memory = await seat.session.memory()
    recalled = await memory.recall(
        seat.view.turns,
        speaker=seat.name,
        interest=f"{floor.me.position} {floor.me.goal}".strip() or seat.scenario.topic,
        before_round=floor.round,
        sees_from=seat.sees_from,
        nudge=floor.nudge or "",
    )
    return {"recalled": recalled}


async def speak(state: Draft, runtime: Runtime[Floor]) -> Draft:
    floor = runtime.context
    try:
        return await _compose(floor, floor.task("persona/speak", state), "speech")
    except NoAnswer as error:
        return {"kind": "pass", "text": ""} | failed(state, "speech", error)


async def keep_rules(state: Draft, runtime: Runtime[Floor]) -> Draft:
    """Record the rules that the draft breaks. Where they are enforced, send it back once."""
    floor = runtime.context
    breaches = await find_breaches(floor.seat, state["kind"], state["text"])
    update: Draft = {"breaches": list(breaches), "remaining_breaches": list(breaches)}
    if not breaches or not floor.seat.scenario.enforce:
        return update
    try:
        second = await _compose(floor, floor.task("persona/redraft", state, breaches=breaches), "redraft")
    except NoAnswer as error:
        return update | failed(state, "redraft", error)
    remaining = await find_breaches(floor.seat, second["kind"], second["text"])
    return update | second | {"first_draft": state["text"], "remaining_breaches": list(remaining)}


async def _compose(floor: Floor, task: str, step: str) -> Draft:
    seat = floor.seat
    if not seat.scenario.actions:
        reply = await seat.say(task, step)
        return {"kind": "speech", "text": reply.text, "truncated": reply.truncated}
    action = floor.mended(await seat.ask(task, Action, step, check=floor.mended))
    return {"kind": action.kind, "text": action.text, "truncated": False}


def ask_player(floor: Floor) -> Draft:
    """The turn of a persona whom a person plays."""
    seat = floor.seat
    commands = ("pass", "gesture", "action", "leave") if seat.scenario.actions else ("pass",)

    def read(answer: str) -> Draft:
        if not answer:
            raise ValueError("Type something, or /pass.")
        if not answer.startswith("/"):
            return {"kind": "speech", "text": answer}
        command, _, text = answer[1:].partition(" ")
        if command not in commands:
            raise ValueError(f"The commands are {', '.join('/' + each for each in commands)}.")
        return {"kind": Action(kind=command, text=text).kind, "text": text.strip()}

    return seat.ask_person(floor.task("persona/player", {}, commands=commands), "speech", read)
