"""The deliberation graph: prepare, then moderate and take turns until a stop; close, decide and judge."""

from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer, Send

from folkmoot.config.forms import Settings
from folkmoot.config.scenarios import ScenarioSource, Setup, changes_from, set_up
from folkmoot.graphs.builder import Builder
from folkmoot.graphs.steps import nodes_for
from folkmoot.nodes.concluding import reopen
from folkmoot.nodes.node import Route
from folkmoot.nodes.state import DeliberationState, Opening, edited_since_the_end

DeliberationBuilder = Builder[DeliberationState, Any, Opening, DeliberationState]


def deliberation_builder(scenario: ScenarioSource, **changes: Any) -> DeliberationBuilder:
    """A fresh, uncompiled graph for a scenario. Keywords change its keys, as in `deliberate`."""
    return builder_for(set_up(scenario, *changes_from(changes)), **changes)


def build_deliberation(
    scenario: ScenarioSource, *, checkpointer: Checkpointer = None, **changes: Any
) -> CompiledStateGraph[DeliberationState, Any, Opening, DeliberationState]:
    """`deliberation_builder`, compiled. Its input may be empty, and `record_of` reads its final state."""
    return deliberation_builder(scenario, **changes).compile(checkpointer, name="deliberation")


def builder_for(setup: Setup | None = None, /, **changes: Any) -> DeliberationBuilder:
    builder: DeliberationBuilder = Builder(DeliberationState, Settings, input_schema=Opening)
    builder.changes = tuple(changes_from(changes))
    for node in nodes_for(setup, builder.changes):
        builder.add_node(node)
    return (
        builder.add_node(reopen)
        .add_conditional_edges(START, _afresh, ["prepare"])
        .add_conditional_edges("prepare", _after_preparing, ["poll", "moderate"])
        .add_edge("poll", "moderate")
        .add_conditional_edges("moderate", Route(_after_moderating), ["take_turns", "close"])
        .add_edge("take_turns", "moderate")
        .add_conditional_edges("close", _after_closing, ["poll_after", "decide", "judge"])
        .add_conditional_edges("poll_after", _after_polling, ["decide", "judge"])
        .add_edge("decide", "judge")
        .add_conditional_edges("judge", _after_judging, ["reopen", END])
        .add_edge("reopen", "moderate")
    )


def _afresh(state: dict[str, Any], config: RunnableConfig) -> str | Send:
    """In a thread that is used again, `prepare` gets the new input without what the last run left."""
    read = config["configurable"]["__pregel_read"]
    if not read(["settled"], False):
        return "prepare"
    given = read([START], False).get(START, {})
    return Send("prepare", {"topic": None} | given)


def _after_preparing(state: DeliberationState) -> str:
    scenario = state["scenario"]
    polls = scenario.poll and scenario.options and not state["decision"]
    return "poll" if polls or scenario.questionnaire else "moderate"


def _after_moderating(state: DeliberationState) -> str:
    return "close" if state["ended_by"] else "take_turns"


def _after_closing(state: DeliberationState) -> str:
    return "poll_after" if state["scenario"].questionnaire and not state["error"] else _after_polling(state)


def _after_polling(state: DeliberationState) -> str:
    return "decide" if state["scenario"].decides and not state["decision"] and not state["error"] else "judge"


def _after_judging(state: DeliberationState) -> str:
    return "reopen" if edited_since_the_end(state) else END


graph = builder_for().compile(name="deliberation")
