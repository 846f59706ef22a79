"""The judge graph: each judge hears the run at the same time, and their verdicts are added to its scores."""

import asyncio
import operator
from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Checkpointer, Send
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from folkmoot.graphs.compiling import compile_for_user
from folkmoot.graphs.sources import CHANGES, Source, changes_in, record_in
from folkmoot.graphs.subgraphs import on_exit
from folkmoot.nodes.judges import JUDGES
from folkmoot.nodes.judges.setup import set_up_judging
from folkmoot.nodes.judges.verdicts import Verdict, added, hear, names_of
from folkmoot.nodes.session import Session
from folkmoot.nodes.setup import changes_from
from folkmoot.records.journal import Journal
from folkmoot.records.run import Run
from folkmoot.records.score import Judging, Score
from folkmoot.records.usage import Usage


class Docket(TypedDict, total=False):
    run: Run
    verdicts: Annotated[list[Verdict], operator.add]
    scores: list[Score]
    judgings: list[Judging]


class Hearing(TypedDict):
    run: Run
    seat: int  # among the scenario's judges
    name: str


async def _to_each_judge(state: Docket, runtime: Runtime[Session]) -> list[Send] | str:
    names = enumerate(await names_of(runtime.context))
    return [
        Send("score", Hearing(run=state["run"], seat=seat, name=name)) for seat, name in names
    ] or "collect"


async def score(state: Hearing, runtime: Runtime[Session]) -> Docket:
    session = runtime.context
    return {
        "verdicts": [await hear(session, state["run"], session.scenario.judges[state["seat"]], state["name"])]
    }


async def collect(state: Docket) -> Docket:
    scores, judgings = added(state["run"], state["verdicts"])
    return {"scores": scores, "judgings": judgings}


judging = (
    StateGraph(Docket, context_schema=Session)
    .add_node(score, input_schema=Hearing)
    .add_node(collect)
    .add_conditional_edges(START, _to_each_judge, ["score", "collect"])
    .add_edge("score", "collect")
    .compile(name="judging")
)


class JudgeSettings(BaseModel):
    """What is left empty stays as the run has it."""

    judges: list[str] | None = Field(
        None, description=f"Any of {', '.join(JUDGES.entries)}, or a rubric's path."
    )
    judge_model: str = Field("", description="Such as ollama:llama3.2 or openai:gpt-4o-mini.")
    judge_check: bool = Field(True, description="Whether the model must first order the contrast pairs.")


class Judged(Source, total=False):
    scores: list[Score]
    judgings: list[Judging]
    usage: Usage


async def read(state: Judged) -> Judged:
    return {"run": await record_in(state)}


async def judge(state: Judged, config: RunnableConfig) -> Judged:
    run = state["run"]
    setup = await asyncio.to_thread(set_up_judging, run, *changes_in(config))
    session = Session(setup.scenario, setup.objects, Journal())
    found = await judging.ainvoke({"run": run}, context=session, durability=on_exit())
    update = {
        "scores": found["scores"],
        "judgings": found["judgings"],
        "usage": run.usage + session.journal.usage,
    }
    return {"run": run.model_copy(update=update), **update}  # type: ignore[typeddict-item]


_builder = (
    StateGraph(Judged, input_schema=Source, context_schema=JudgeSettings)
    .add_node(read)
    .add_node(judge)
    .add_edge(START, "read")
    .add_edge("read", "judge")
)


def build_judging(
    *, checkpointer: Checkpointer = None, **changes: Any
) -> CompiledStateGraph[Judged, JudgeSettings, Source, Judged]:
    """An ordinary compiled graph. Keywords are as in `judge`, and nothing is written to disk.

    Start it with `{"source": path}` or `{"run": record}`. Its final state has the scored `run`.
    """
    return compile_for_user(_builder, "judge", checkpointer, {CHANGES: changes_from(changes)})


graph = _builder.compile(name="judge")
