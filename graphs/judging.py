"""The judge graph: each judge hears the run at the same time, and their verdicts are added to its scores."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Checkpointer, Send

from folkmoot.config.forms import JudgeSettings
from folkmoot.config.registry import is_runnable
from folkmoot.config.scenarios import changes_from
from folkmoot.engine.context import Engine, RunContext
from folkmoot.graphs.builder import Builder
from folkmoot.nodes.finished_runs import RecordInput
from folkmoot.nodes.judges.steps import Judged, OneJudge, Scoring, collect, judge, read, score
from folkmoot.nodes.judges.verdicts import identities_of
from folkmoot.nodes.node import Graph, Node, node_name, opening_into


def judging_with(own: Mapping[str, Graph]) -> Graph:
    """Each of a user's graphs gets a node that opens into it. Every other judge is heard by `score`."""
    nodes = {name: node_name(name) for name in own}

    async def to_each_judge(state: Scoring, runtime: Runtime[Engine]) -> list[Send] | str:
        judges = zip(runtime.context.scenario.judges, await identities_of(runtime.context), strict=True)
        return [
            Send(
                nodes.get(choice.name, "score"),
                OneJudge(run=state["run"], place=place, name=name, made_by=made_by),
            )
            for place, (choice, (name, made_by)) in enumerate(judges)
        ] or "collect"

    builder = StateGraph(Scoring, context_schema=Engine).add_node(collect)
    for node, graph in {"score": None, **{nodes[name]: graph for name, graph in own.items()}}.items():
        builder.add_node(node, opening_into(graph, score), input_schema=OneJudge).add_edge(node, "collect")
    builder.add_conditional_edges(START, to_each_judge, ["score", *nodes.values(), "collect"])
    return builder.compile(name="judging")


judging = judging_with({})


def build_judging(
    *, checkpointer: Checkpointer = None, **changes: Any
) -> CompiledStateGraph[Judged, Any, RecordInput, Judged]:
    """An ordinary compiled graph. Keywords are as in `judge`, and nothing is written to disk.

    Start it with `{"source": path}` or `{"run": record}`. Its final state has the scored `run`.
    """
    own = RunContext()
    given = changes.get("judges")
    graphs = [each for each in (given if isinstance(given, list) else [given]) if is_runnable(each)]
    scoring = judging_with(own.graphs(own.adopt("judges", graphs)))
    return (
        Builder(Judged, JudgeSettings, input_schema=RecordInput)
        .add_node(Node("read", partial(read, changes=changes_from(changes)), own))
        .add_node(Node("judge", partial(judge, judging=scoring), own, scoring))
        .add_edge(START, "read")
        .add_edge("read", "judge")
        .compile(checkpointer, name="judge")
    )


graph = build_judging()
minutes = build_judging(judges=["minutes"]).copy({"name": "minutes"})
