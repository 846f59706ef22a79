"""The reflection graph: map a deliberation, explore it with one speaker, and have them rate that."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer
from pydantic import BaseModel, Field

from folkmoot.graphs.compiling import compile_for_user
from folkmoot.graphs.sources import CHANGES, Source, changes_in, record_in
from folkmoot.nodes.reflecting.dialogue import goes_on, with_answer, with_question, with_ratings
from folkmoot.nodes.reflecting.mapping import with_map
from folkmoot.nodes.reflecting.mirror import Mirror
from folkmoot.nodes.reflecting.setup import set_up_reflection
from folkmoot.nodes.session import Session
from folkmoot.nodes.setup import Change, changes_from
from folkmoot.records.journal import Journal
from folkmoot.records.reflection import Reflection, ReflectionSettings
from folkmoot.records.usage import Usage

BEGUN = "folkmoot_reflection"  # a key of `configurable`: the runner's mirror, and the blank reflection


class ReflectionForm(BaseModel):
    """What is left empty stays as the run has it."""

    turns: int = Field(4, ge=1, le=4, description="The most exchanges. 1 is a single reflection.")
    interactive: bool = Field(False, description="Whether you answer and rate, in place of a model.")
    values: list[str] | None = Field(None, description="Values of your own, in place of the usual four.")
    model: str = Field("", description="Such as local:tiny, ollama:llama3.2 or openai:gpt-4o-mini.")
    judge_model: str = Field("", description="The model that plays the speaker and rates, if it is another.")
    judge_check: bool = Field(True, description="Whether that model must first order the contrast pairs.")
    seed: int | None = None


class Invitation(Source, total=False):
    speaker: str


class Reflecting(Invitation, total=False):
    settings: ReflectionSettings
    reflection: Reflection
    usage: Usage


async def prepare(state: Reflecting, config: RunnableConfig) -> Reflecting:
    if begun := config.get("configurable", {}).get(BEGUN):
        return {"reflection": begun[1]}
    run = await record_in(state)
    changes = [*changes_in(config), Change("speaker", state.get("speaker") or None, "the input")]
    setup = await asyncio.to_thread(set_up_reflection, run, *changes)
    return {"run": run, "settings": setup.settings, "reflection": setup.blank, "usage": Usage()}


async def _step(
    work: Callable[[Mirror, Reflection], Awaitable[Reflection]], state: Reflecting, config: RunnableConfig
) -> Reflecting:
    """Outside the runner each step has its own session, so a checkpoint is all that resuming needs."""
    configurable = config.get("configurable", {})
    if begun := configurable.get(BEGUN):
        return {"reflection": await work(begun[0], state["reflection"])}
    settled = state["settings"].model_dump(exclude={"model", "judge_model"})
    changes = [*configurable.get(CHANGES, ()), *changes_from(settled)]
    setup = (await asyncio.to_thread(set_up_reflection, state["run"], *changes)).work
    journal = Journal()
    journal.usage = state["usage"]
    session = Session(setup.scenario, setup.objects, journal)
    try:
        reflection = await work(Mirror(session, state["run"]), state["reflection"])
    finally:
        session.close()
    return {"reflection": reflection, "usage": journal.usage}


async def map_values(state: Reflecting, config: RunnableConfig) -> Reflecting:
    return await _step(with_map, state, config)


async def question(state: Reflecting, config: RunnableConfig) -> Reflecting:
    return await _step(with_question, state, config)


async def answer(state: Reflecting, config: RunnableConfig) -> Reflecting:
    return await _step(with_answer, state, config)


async def rate(state: Reflecting, config: RunnableConfig) -> Reflecting:
    return await _step(with_ratings, state, config)


async def _after_question(state: Reflecting) -> str:
    # A real person always gets to answer.
    return "rate" if state["reflection"].max_exchanges == 1 and state["reflection"].rater else "answer"


async def _after_answer(state: Reflecting) -> str:
    return "question" if goes_on(state["reflection"]) else "rate"


_builder = (
    StateGraph(Reflecting, input_schema=Invitation, context_schema=ReflectionForm)
    .add_node(prepare)
    .add_node(map_values)
    .add_node(question)
    .add_node(answer)
    .add_node(rate)
    .add_edge(START, "prepare")
    .add_edge("prepare", "map_values")
    .add_edge("map_values", "question")
    .add_conditional_edges("question", _after_question, ["answer", "rate"])
    .add_conditional_edges("answer", _after_answer, ["question", "rate"])
)


def build_reflection(
    *, checkpointer: Checkpointer = None, **changes: Any
) -> CompiledStateGraph[Reflecting, ReflectionForm, Invitation, Reflecting]:
    """An ordinary compiled graph. Keywords are as in `reflect`, and nothing is written to disk.

    Start it with `{"source": path, "speaker": name}`, or with a record as `run`. Its final state has the
    `reflection`. With `interactive`, it interrupts for each answer and needs a checkpointer.
    """
    return compile_for_user(_builder, "reflection", checkpointer, {CHANGES: changes_from(changes)})


graph = _builder.compile(name="reflection")
