"""The deliberation graph: prepare, then moderate and take turns until a stop; close, decide and judge."""

import asyncio
from typing import Any, Literal
from uuid import uuid4

from langchain_core.runnables import RunnableConfig
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime, get_runtime
from langgraph.types import Checkpointer, Command, Overwrite

from folkmoot.graphs.compiling import compile_for_user
from folkmoot.graphs.deciding import deciding
from folkmoot.graphs.judging import judging
from folkmoot.graphs.sessions import SESSION, SETUP, release, session_of
from folkmoot.graphs.settings import Settings
from folkmoot.graphs.state import Opening, State, record_of
from folkmoot.graphs.subgraphs import on_exit
from folkmoot.graphs.turn import only_speaks, persona_turn
from folkmoot.models.errors import CapReached
from folkmoot.nodes.casting import cast_personas
from folkmoot.nodes.closing import closing_statements
from folkmoot.nodes.decisions.chamber import Chamber
from folkmoot.nodes.decisions.voting import poll_before
from folkmoot.nodes.moderating import next_move
from folkmoot.nodes.setup import ScenarioSource, changes_from, set_up
from folkmoot.nodes.speaking import ask_player, speak
from folkmoot.nodes.together import together
from folkmoot.nodes.turns import check_answering, floors_of, turn_from
from folkmoot.records.decision import Decision
from folkmoot.records.run import Run
from folkmoot.records.scenario import MAX_TURNS
from folkmoot.records.usage import Usage

# Two steps a move, and every move takes a turn or ends the run.
_STEPS: RunnableConfig = {"recursion_limit": 2 * MAX_TURNS + 10}

Update = dict[str, Any]
Deliberation = CompiledStateGraph[State, Settings, Opening, State]


async def prepare(state: State, config: RunnableConfig) -> Update:
    """Settle the scenario and its cast, and take up an earlier record where there is one."""
    configurable, topic = config.get("configurable", {}), state.get("topic")
    if given := configurable.get(SESSION) or configurable.get(SETUP):
        scenario = given.scenario.model_copy(update={"topic": topic} if topic else {})
    else:
        context = get_runtime().context
        settings = context if isinstance(context, Settings) else Settings()
        scenario = (await asyncio.to_thread(settings.set_up, topic)).scenario
    key = uuid4().hex
    session = session_of({"key": key, "scenario": scenario, "usage": Usage()}, config)
    session.scenario = await cast_personas(session)

    earlier = session.earlier or Run(scenario=scenario)
    return {
        **{field: getattr(earlier, field) for field in ("ended_by", "decision", "scores", "judgings")},
        "key": key,
        "scenario": session.scenario,
        "turns": Overwrite(earlier.turns) if state.get("turns") else earlier.turns,  # a thread used again
        "usage": session.journal.usage,
        "polls": [],
        "error": None,
    }


async def poll(state: State, config: RunnableConfig) -> Update:
    session = session_of(state, config)
    try:
        polls = await poll_before(session, session.scenario.options)
    except CapReached as reached:
        return {"ended_by": reached.cap}
    return {"polls": polls, "usage": session.journal.usage}


async def moderate(state: State, config: RunnableConfig) -> Command[Literal["take_turns", "close"]]:
    if state["ended_by"]:
        return Command(goto="close")
    try:
        update = await next_move(session_of(state, config), state["turns"])
    except CapReached as reached:
        update = {"ended_by": reached.cap}
    return Command(update=update, goto="close" if "ended_by" in update else "take_turns")


async def take_turns(state: State, config: RunnableConfig) -> Update:
    session, turns, move = session_of(state, config), state["turns"], state["move"]
    floors = floors_of(session, turns, move)
    # People first: an interrupt restarts this node.
    typed = {floor.seat.name: ask_player(floor) for floor in floors if floor.me.human}
    play = persona_turn.ainvoke  # named outside the generator, where Studio would not find the subgraph
    unwatched = SESSION in config["configurable"]
    try:
        played = await together(
            speak({}, Runtime(context=floor))  # a subgraph of one step would cost a quarter of the turn's CPU
            if unwatched and only_speaks(floor)
            else play({}, context=floor, durability=on_exit())
            for floor in floors
            if not floor.me.human
        )
    except CapReached as reached:
        return {"ended_by": reached.cap}
    drafts = [typed[floor.seat.name] if floor.me.human else played.pop(0) for floor in floors]
    taken = [
        turn_from(draft, floor, move, turn_id)
        for turn_id, (draft, floor) in enumerate(zip(drafts, floors, strict=True), len(turns) + 1)
    ]
    check_answering([*turns[-10:], *taken])
    return {"turns": taken, "usage": session.journal.usage}


async def close(state: State, config: RunnableConfig) -> Update:
    session, turns = session_of(state, config), state["turns"]
    if not session.scenario.closing or (turns and turns[-1].kind == "closing"):
        return {}
    try:
        return {"turns": await closing_statements(session, turns)}
    except CapReached as reached:
        return {"error": f"No closing statements: {reached}"}


async def decide(state: State, config: RunnableConfig) -> Update:
    session = session_of(state, config)
    scenario, chamber = session.scenario, Chamber(session, state["turns"])
    opened = Decision(method=scenario.decision, options=scenario.options, polls=state["polls"])
    try:
        return await deciding.ainvoke(
            {"decision": opened, "usage": state["usage"]}, context=chamber, durability=on_exit()
        )
    except CapReached as reached:
        return {"error": f"No decision: {reached}"}


async def judge(state: State, config: RunnableConfig) -> Update:
    session, update = session_of(state, config), {}
    if session.scenario.judges:
        verdict = await judging.ainvoke({"run": record_of(state)}, context=session, durability=on_exit())
        update = {"scores": verdict["scores"], "judgings": verdict["judgings"]}
    release(state)
    return update | {"usage": session.journal.usage}


async def _after_preparing(state: State) -> str:
    scenario = state["scenario"]
    return "poll" if scenario.poll and scenario.options and not state["decision"] else "moderate"


async def _after_closing(state: State) -> str:
    wanted = state["scenario"].decision != "none" or state["scenario"].poll
    return "decide" if wanted and not state["decision"] and not state["error"] else "judge"


_builder = (
    StateGraph(State, input_schema=Opening, context_schema=Settings)
    .add_node(prepare)
    .add_node(poll)
    .add_node(moderate)
    .add_node(take_turns)
    .add_node(close)
    .add_node(decide)
    .add_node(judge)
    .add_edge(START, "prepare")
    .add_conditional_edges("prepare", _after_preparing, ["poll", "moderate"])
    .add_edge("poll", "moderate")
    .add_edge("take_turns", "moderate")
    .add_conditional_edges("close", _after_closing, ["decide", "judge"])
    .add_edge("decide", "judge")
)


def build_deliberation(
    scenario: ScenarioSource, *, checkpointer: Checkpointer = None, **changes: Any
) -> Deliberation:
    """An ordinary compiled graph for a scenario. Keywords change its keys, as in `deliberate`.

    Its input may be empty. `record_of` turns its final state into a run record.
    """
    setup = set_up(scenario, *changes_from(changes))
    return compile_for_user(_builder, "deliberation", checkpointer, {SETUP: setup}).with_config(_STEPS)


graph = _builder.compile(name="deliberation").with_config(_STEPS)
