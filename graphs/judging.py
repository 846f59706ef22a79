"""The judge graph: each judge hears the run at the same time, and their verdicts are added to its scores."""

from functools import partial
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Checkpointer, Send

from folkmoot.config.forms import JudgeSettings
from folkmoot.config.scenarios import changes_from
from folkmoot.engine.context import Engine, RunContext
from folkmoot.graphs.builder import Builder
from folkmoot.nodes.finished_runs import RecordInput
from folkmoot.nodes.judges.steps import Judged, OneJudge, Scoring, collect, judge, read, score
from folkmoot.nodes.judges.verdicts import names_of
from folkmoot.nodes.node import Node


async def _to_each_judge(state: Scoring, runtime: Runtime[Engine]) -> list[Send] | str:
    names = enumerate(await names_of(runtime.context))
    return [Send("score", OneJudge(run=state["run"], place=at, name=name)) for at, name in names] or "collect"


judging = (
    StateGraph(Scoring, context_schema=Engine)
    .add_node(score, input_schema=OneJudge)
    .add_node(collect)
    .add_conditional_edges(START, _to_each_judge, ["score", "collect"])
    .add_edge("score", "collect")
    .compile(name="judging")
)


def build_judging(
    *, checkpointer: Checkpointer = None, **changes: Any
) -> CompiledStateGraph[Judged, Any, RecordInput, Judged]:
    """An ordinary compiled graph. Keywords are as in `judge`, and nothing is written to disk.

    Start it with `{"source": path}` or `{"run": record}`. Its final state has the scored `run`.
    """
    own = RunContext()
    return (
        Builder(Judged, JudgeSettings, input_schema=RecordInput)
        .add_node(Node("read", partial(read, changes=changes_from(changes)), own))
        .add_node(Node("judge", partial(judge, judging=judging), own, judging))
        .add_edge(START, "read")
        .add_edge("read", "judge")
        .compile(checkpointer, name="judge")
    )


graph = build_judging()
