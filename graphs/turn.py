"""The persona turn: recall, use tools, reason, speak, keep the rules. What is switched off is passed by."""

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from folkmoot.engine.turn_context import Draft, TurnContext
from folkmoot.graphs.reasoning import reasoning
from folkmoot.nodes.node import Graph, opening_into
from folkmoot.nodes.rules import has_checks
from folkmoot.nodes.speaking import keep_rules, recall, speak
from folkmoot.nodes.tools import use_tools


async def _first(state: Draft, runtime: Runtime[TurnContext]) -> str:
    return "recall" if runtime.context.recalls else await _after_recalling(state, runtime)


async def _after_recalling(state: Draft, runtime: Runtime[TurnContext]) -> str:
    return "use_tools" if runtime.context.me.tools else await _after_tools(state, runtime)


async def _after_tools(state: Draft, runtime: Runtime[TurnContext]) -> str:
    if "text" in state:
        return await _after_speaking(state, runtime)
    return "reason" if runtime.context.strategies else "speak"


async def _after_reasoning(state: Draft, runtime: Runtime[TurnContext]) -> str:
    """MRO's chosen candidate is the turn."""
    return await _after_speaking(state, runtime) if "text" in state else "speak"


async def _after_speaking(state: Draft, runtime: Runtime[TurnContext]) -> str:
    return "keep_rules" if has_checks(runtime.context.participant.scenario) else END


def persona_turn_with(reason: Graph = reasoning, agent: Graph | None = None) -> Graph:
    return (
        StateGraph(Draft, context_schema=TurnContext)
        .add_node(recall)
        .add_node(use_tools)
        .add_node("reason", reason)
        .add_node("speak", opening_into(agent, speak))
        .add_node(keep_rules)
        .add_conditional_edges(START, _first, ["recall", "use_tools", "reason", "speak"])
        .add_conditional_edges("recall", _after_recalling, ["use_tools", "reason", "speak"])
        .add_conditional_edges("use_tools", _after_tools, ["reason", "speak", "keep_rules", END])
        .add_conditional_edges("reason", _after_reasoning, ["speak", "keep_rules", END])
        .add_conditional_edges("speak", _after_speaking, ["keep_rules", END])
        .compile(name="persona_turn")
    )


persona_turn = persona_turn_with()
