"""The reasoning graph: a subgraph for each strategy, in a fixed order. Those not chosen are passed by."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

from langgraph.config import get_config
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import interrupt

from folkmoot.engine.turn_context import Draft, TurnContext
from folkmoot.nodes.reasoning import steps
from folkmoot.nodes.reasoning.steps import Thinking, Weighing

Subgraph = CompiledStateGraph[Any, TurnContext, Draft, Draft]
Node = Callable[[Any, Runtime[TurnContext]], Awaitable[Any]]
OWN = "own_strategies"


def _pausable(node: Node) -> Any:
    """LangGraph's breakpoints do not reach into subgraphs, so a step pauses itself when asked to."""

    @wraps(node)
    async def step(state: Any, runtime: Runtime[TurnContext]) -> Any:
        if runtime.context.step_through:
            name = get_config()["metadata"]["langgraph_node"]
            interrupt({"speaker": runtime.context.participant.name, "next": name, "state": state})
        return await node(state, runtime)

    return step


def _revising(name: str, step: str) -> Subgraph:
    """The subgraph of a strategy that takes up what it last found, and revises that in one call."""

    async def carry_over(state: Thinking, runtime: Runtime[TurnContext]) -> Thinking:
        return {"previous": runtime.context.last_found(name)}

    async def revise(state: Thinking, runtime: Runtime[TurnContext]) -> Draft:
        return await steps.think(runtime.context, state, name, state["previous"])

    return (
        StateGraph(Thinking, TurnContext, input_schema=Draft, output_schema=Draft)
        .add_node(_pausable(carry_over))
        .add_node(step, _pausable(revise))
        .add_edge(START, "carry_over")
        .add_edge("carry_over", step)
        .compile(name=name)
    )


async def _after_proposing(state: Weighing) -> str:
    return "shuffle" if "candidates" in state else END


slow = _revising("slow", "repair_or_concede")
emp = _revising("emp", "predict_others")
bdi = _revising("bdi", "derive_intentions")
mro = (
    StateGraph(Weighing, TurnContext, input_schema=Draft, output_schema=Draft)
    .add_node(_pausable(steps.propose))
    .add_node(_pausable(steps.shuffle))
    .add_node(_pausable(steps.choose))
    .add_edge(START, "propose")
    .add_conditional_edges("propose", _after_proposing, ["shuffle", END])
    .add_edge("shuffle", "choose")
    .compile(name="mro")
)

_ORDER: dict[str, Any] = {
    "slow": slow,
    "emp": emp,
    "bdi": bdi,
    OWN: _pausable(steps.own_strategies),
    "mro": mro,
}


def _first_chosen(later: list[str]) -> Callable[[Draft, Runtime[TurnContext]], Awaitable[str]]:
    async def next_strategy(state: Draft, runtime: Runtime[TurnContext]) -> str:
        turn = runtime.context
        chosen = {*turn.strategies, *([OWN] if steps.own_names(turn) else [])}
        return next((name for name in later if name in chosen), END)

    return next_strategy


def _build() -> Subgraph:
    builder = StateGraph(Draft, TurnContext)
    for name, node in _ORDER.items():
        builder.add_node(name, node)
    for place, name in enumerate([START, *_ORDER]):
        if later := list(_ORDER)[place:]:
            builder.add_conditional_edges(name, _first_chosen(later), [*later, END])
    return builder.compile(name="reasoning")


reasoning = _build()
