"""The decision graph. Each stage is a node, so a checkpoint keeps it while a person is asked the next."""

from collections.abc import Awaitable, Callable
from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from folkmoot.nodes.decisions.context import DecisionContext
from folkmoot.nodes.decisions.mediation import critique, draft, ratify, revise
from folkmoot.nodes.decisions.outcome import conclude
from folkmoot.nodes.decisions.voting import poll, propose, shortlist, vote
from folkmoot.records.decision import Decision
from folkmoot.records.usage import Usage

Stage = Callable[[Decision, DecisionContext], Awaitable[None]]


class Deciding(TypedDict):
    decision: Decision
    usage: Usage


def _add(builder: StateGraph[Deciding, DecisionContext], stage: Stage) -> None:
    """A stage fills in a copy of the decision."""

    async def node(state: Deciding, runtime: Runtime[DecisionContext]) -> Deciding:
        decision, journal = state["decision"].model_copy(deep=True), runtime.context.engine.journal
        journal.catch_up(state["usage"])  # a new process may have taken this up from a checkpoint
        await stage(decision, runtime.context)
        return {"decision": decision, "usage": journal.usage}

    builder.add_node(stage.__name__, node)


async def _first(state: Deciding, runtime: Runtime[DecisionContext]) -> str:
    decision = state["decision"]
    if decision.method == "mediated" or not (decision.options or decision.method == "reasoned"):
        return "propose"
    return await _with_options(state, runtime)


async def _after_proposing(state: Deciding) -> str:
    return "draft" if state["decision"].method == "mediated" else "shortlist"


async def _with_options(state: Deciding, runtime: Runtime[DecisionContext]) -> str:
    return "poll" if runtime.context.scenario.poll else "vote"


async def _after_polling(state: Deciding) -> str:
    return "conclude" if state["decision"].method == "none" else "vote"


async def _after_voting(state: Deciding) -> str:
    decision = state["decision"]
    return "critique" if decision.method == "mediated" and (decision.outcome or decision.tied) else "conclude"


_builder = StateGraph(Deciding, context_schema=DecisionContext)
for _stage in (propose, shortlist, draft, poll, vote, critique, revise, ratify, conclude):
    _add(_builder, _stage)

deciding = (
    _builder.add_conditional_edges(START, _first, ["propose", "poll", "vote"])
    .add_conditional_edges("propose", _after_proposing, ["shortlist", "draft"])
    .add_conditional_edges("shortlist", _with_options, ["poll", "vote"])
    .add_conditional_edges("draft", _with_options, ["poll", "vote"])
    .add_conditional_edges("poll", _after_polling, ["vote", "conclude"])
    .add_conditional_edges("vote", _after_voting, ["critique", "conclude"])
    .add_edge("critique", "revise")
    .add_edge("revise", "ratify")
    .add_edge("ratify", "conclude")
    .compile(name="deciding")
)
