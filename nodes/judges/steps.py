"""The nodes of the judge graph."""

import asyncio
import operator
from collections.abc import Sequence
from typing import Annotated, TypedDict

from langgraph.runtime import Runtime

from folkmoot.config.forms import JudgeSettings, as_changes
from folkmoot.config.judging import set_up_judging
from folkmoot.config.scenarios import Change
from folkmoot.engine.context import Engine, RunContext
from folkmoot.nodes.finished_runs import RecordInput, record_in
from folkmoot.nodes.judges.verdicts import Verdict, added, hear
from folkmoot.nodes.node import Graph, Update, run_subgraph, settings_given, task_id
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.score import Judging, Score
from folkmoot.records.usage import Usage


class Judged(RecordInput, total=False):
    terms: Scenario  # the judges, their model and the caps
    scores: list[Score]
    judgings: list[Judging]
    usage: Usage


class Scoring(TypedDict, total=False):
    run: Run
    verdicts: Annotated[list[Verdict], operator.add]
    scores: list[Score]
    judgings: list[Judging]


class OneJudge(TypedDict):
    run: Run
    place: int  # among the scenario's judges
    name: str
    made_by: str


async def read(state: Judged, context: RunContext, changes: Sequence[Change]) -> Update:
    run = await asyncio.to_thread(record_in, state)
    if not isinstance(terms := state.get("prepared"), Scenario):
        changes = [*changes, *as_changes(settings_given(JudgeSettings))]
        terms = (await asyncio.to_thread(set_up_judging, run, *changes, objects=context)).scenario
    return {"run": run, "terms": terms}


async def judge(state: Judged, context: RunContext, judging: Graph) -> Update:
    run = Run.model_validate(state["run"])
    with context.engine(Scenario.model_validate(state["terms"]), Usage(), task_id()) as engine:
        engine.journal.served.clear()  # another model may have been put behind the name since
        found = await run_subgraph(judging, {"run": run}, engine)
    update = {
        "scores": found["scores"],
        "judgings": found["judgings"],
        "usage": run.usage + engine.journal.usage,
    }
    return {"run": run.model_copy(update=update), **update}


async def score(state: OneJudge, runtime: Runtime[Engine]) -> Scoring:
    engine = runtime.context
    choice = engine.scenario.judges[state["place"]]
    return {"verdicts": [await hear(engine, state["run"], choice, state["name"], state["made_by"])]}


async def collect(state: Scoring) -> Scoring:
    scores, judgings = added(state["run"], state["verdicts"])
    return {"scores": scores, "judgings": judgings}
