"""The judge graph."""

from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from folkmoot.nodes.judges import JUDGES
from folkmoot.nodes.session import Session
from folkmoot.records.run import Run
from folkmoot.records.score import Judging, Score


class Verdict(TypedDict, total=False):
    run: Run
    scores: list[Score]
    judgings: list[Judging]


async def score(state: Verdict, runtime: Runtime[Session]) -> Verdict:
    session, run = runtime.context, state["run"]
    turns = [turn.public for turn in run.turns]
    speakers = [persona.name for persona in run.scenario.cast]
    scores = []
    for choice in session.scenario.judges:
        scores += await session.plugin(JUDGES, choice)(turns, speakers, run.scenario.themes, session.embedder)
    return {"scores": scores, "judgings": [Judging(judge=choice.name) for choice in session.scenario.judges]}


judging = (
    StateGraph(Verdict, context_schema=Session)
    .add_node(score)
    .add_edge(START, "score")
    .compile(name="judging")
)
