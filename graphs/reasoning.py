"""The reasoning graph: a subgraph for each strategy, in a fixed order. Those not chosen are passed by."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from langgraph.config import get_config
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import interrupt

from folkmoot.config.plugins import STRATEGIES
from folkmoot.engine.turn_context import Draft, TurnContext
from folkmoot.nodes.node import Graph, node_name, opening_into
from folkmoot.nodes.reasoning import steps
from folkmoot.nodes.reasoning.steps import Thinking, Weighing

OWN = "own_strategies"


def _pausable(node: Callable[..., Awaitable[Any]]) -> Any:
    """LangGraph's breakpoints do not reach into subgraphs, so a step pauses itself when asked to."""

    async def step(state: Any, runtime: Runtime[TurnContext]) -> Any:
        if runtime.context.step_through:
            name = get_config()["metadata"]["langgraph_node"]
            interrupt({"speaker": runtime.context.participant.name, "next": name, "state": state})
        return await node(state, runtime)

    return step


def _revising(name: str, **found_by: tuple[str, ...]) -> Graph:
    """A strategy that revises what it last found. Each keyword is a step, with the keys that it settles.

    The first step makes the one call, whose answer holds the keys in this order.
    """
    builder = StateGraph(Thinking, TurnContext, input_schema=Draft, output_schema=Draft)
    builder.add_node("carry_over", _pausable(partial(steps.carry_over, name=name)))
    for place, (step, keys) in enumerate(found_by.items()):
        builder.add_node(
            step, _pausable(partial(steps.take_up if place else steps.revise, name=name, keys=keys))
        )
    for before, after in pairwise([START, "carry_over", *found_by]):
        builder.add_edge(before, after)
    return builder.compile(name=name)


async def _after_proposing(state: Weighing) -> str:
    return "shuffle" if "candidates" in state else END


slow = _revising("slow", repair_or_concede=("stock", "criticism", "verdict", "answer"))
emp = _revising("emp", predict_others=("others",), choose_approach=("approach",))
bdi = _revising(
    "bdi", revise_beliefs=("beliefs",), state_desires=("desires",), derive_intentions=("intentions",)
)
mro = (
    StateGraph(Weighing, TurnContext, input_schema=Draft, output_schema=Draft)
    .add_node("propose", _pausable(steps.propose))
    .add_node("shuffle", _pausable(steps.shuffle))
    .add_node("choose", _pausable(steps.choose))
    .add_edge(START, "propose")
    .add_conditional_edges("propose", _after_proposing, ["shuffle", END])
    .add_edge("shuffle", "choose")
    .compile(name="mro")
)


def reasoning_with(own: Mapping[str, Graph | None]) -> Graph:
    """Each of `own` gets a node, which opens into its graph. Any other user's strategy runs in one node."""
    nodes: dict[str, Any] = {"slow": slow, "emp": emp, "bdi": bdi}
    for name, graph in own.items():
        nodes[node_name(name)] = opening_into(graph, _pausable(partial(steps.own_strategies, only=[name])))
    nodes |= {OWN: _pausable(partial(steps.own_strategies, but=own)), "mro": mro}

    def after(node: str) -> Callable[[Draft, Runtime[TurnContext]], Awaitable[str]]:
        async def next_strategy(state: Draft, runtime: Runtime[TurnContext]) -> str:
            chosen = runtime.context.strategies
            path = [
                START,
                *(name for name in ("slow", "emp", "bdi") if name in chosen),
                *(node_name(name) for name in chosen if name in own),
                *[OWN] * bool(chosen.keys() - own.keys() - STRATEGIES.built_in.keys()),
                *["mro"] * ("mro" in chosen),
                END,
            ]
            return path[path.index(node) + 1]

        return next_strategy

    builder = StateGraph(Draft, TurnContext)
    for name, node in nodes.items():
        builder.add_node(name, node)
    for place, name in enumerate([START, *nodes][:-1]):
        # Personas may list their own strategies in any order.
        later = {*list(nodes)[place:], *(map(node_name, own) if place > 3 and name != OWN else ())} - {name}
        builder.add_conditional_edges(name, after(name), [*sorted(later), END])
    return builder.compile(name="reasoning")


reasoning = reasoning_with({})
