"""After the discussion: closing statements, the decision and the judges."""

from itertools import count
from typing import cast

from folkmoot.engine.context import Engine
from folkmoot.engine.participants import Participant, each_of, participant_for
from folkmoot.engine.progress import Progress
from folkmoot.engine.turn_context import TurnContext
from folkmoot.models.errors import CAPS, Cap, CapReached, NoAnswer
from folkmoot.nodes.decisions.context import DecisionContext
from folkmoot.nodes.node import Graph, Update, run_subgraph
from folkmoot.nodes.state import AGAIN, DeliberationState, fingerprint, outdated_by_turns, record_of
from folkmoot.records.decision import Decision
from folkmoot.records.turn import Turn, next_id


async def close(state: DeliberationState, engine: Engine) -> Update:
    if state["ended_by"] in CAPS and not Progress.of(engine.scenario, state["turns"]).taken:
        return {"error": f"No turn was finished: {CapReached(cast(Cap, state['ended_by']))}"}
    try:
        closings = await _closing_statements(engine, state["turns"]) if engine.scenario.closing else []
    except CapReached as reached:
        return {"error": f"No closing statements: {reached}"}
    update = {"turns": closings, **outdated_by_turns(state)} if closings else {}
    if state["concluded"] is None:
        update["concluded"] = fingerprint(engine.scenario, [*state["turns"], *closings], state.get("topic"))
    return update


async def _closing_statements(engine: Engine, turns: list[Turn]) -> list[Turn]:
    """Of those who have yet to make theirs, each without hearing the others'."""
    progress = Progress.of(engine.scenario, turns)
    since = progress.floor[-1].id if progress.floor else 0
    closed = {turn.speaker for turn in turns if turn.kind == "closing" and turn.id > since}
    ids = dict(zip((name for name in progress.present if name not in closed), count(next_id(turns))))

    async def statement(speaker: Participant) -> Turn:
        name = str(speaker.name)
        turn = Turn(id=ids[name], round=progress.round_of(-1) or 1, speaker=name, kind="closing", text="")
        context = TurnContext(speaker, turn.round)
        if context.recalls:
            turn.recalled = await context.recall(engine.scenario.topic, can_answer=False)
        mind = context.task("persona/mind", {"recalled": turn.recalled})
        try:
            reply = await speaker.say(f"{mind}\n\n{speaker.render('persona/closing')}".lstrip())
            turn.text, turn.truncated, turn.mended = reply.text, reply.truncated, reply.mended
        except NoAnswer as error:
            turn.failures = {"speech": str(error)}
        turn.human = engine.scenario.persona(name).human
        turn.sees_from, turn.window = speaker.sees_from, speaker.shrunk_window
        return turn

    speakers = [participant_for(engine, turns, name, f"closing/{ids[name]}") for name in ids]
    return await each_of(speakers, statement)


async def decide(state: DeliberationState, engine: Engine, deciding: Graph) -> Update:
    scenario = engine.scenario
    if not scenario.decides:
        return {}
    opened = Decision(method=scenario.decision, options=scenario.options, polls=state["polls"])
    context = DecisionContext(engine, state["turns"])
    try:
        found = await run_subgraph(deciding, {"decision": opened, "usage": state["usage"]}, context)
    except CapReached as reached:
        return {"error": f"No decision: {reached}"}
    return {"decision": found["decision"]}


async def judge(state: DeliberationState, engine: Engine, judging: Graph) -> Update:
    update: Update = {}
    if engine.scenario.judges:
        found = await run_subgraph(judging, {"run": record_of({**state, "concluded": None})}, engine)
        update = {"scores": found["scores"], "judgings": found["judgings"]}
    if state["concluded"] in (None, AGAIN) or (state["concluded"] and not state["decision"]):
        update["concluded"] = fingerprint(engine.scenario, state["turns"], state.get("topic"))
    return update


def reopen(state: DeliberationState) -> Update:
    """After an edit, the discussion may have to go on, and is decided and judged again."""
    return {"ended_by": None, "error": None, "concluded": AGAIN} | outdated_by_turns(state)
