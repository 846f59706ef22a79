"""The reflection graph: map a deliberation, explore it with one speaker, and have them rate that."""

from functools import partial
from typing import Any

from langgraph.graph import START
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from folkmoot.config.forms import ReflectionForm
from folkmoot.config.scenarios import changes_from
from folkmoot.engine.context import RunContext
from folkmoot.graphs.builder import Builder
from folkmoot.nodes.node import Node
from folkmoot.nodes.reflection.dialogue import goes_on, with_answer, with_question, with_ratings
from folkmoot.nodes.reflection.mapping import with_map
from folkmoot.nodes.reflection.steps import Invitation, ReflectionState, prepare, step
from folkmoot.records.reflection import Reflection


def _after_question(state: ReflectionState) -> str:
    reflection = Reflection.model_validate(state["reflection"])
    return (
        "rate" if reflection.max_exchanges == 1 and reflection.rater else "answer"
    )  # a person always answers


def _after_answer(state: ReflectionState) -> str:
    return "question" if goes_on(Reflection.model_validate(state["reflection"])) else "rate"


def build_reflection(
    *, checkpointer: Checkpointer = None, **changes: Any
) -> CompiledStateGraph[ReflectionState, Any, Invitation, ReflectionState]:
    """An ordinary compiled graph. Keywords are as in `reflect`, and nothing is written to disk.

    Start it with `{"source": path, "speaker": name}`, or with a record as `run`. Its final state has the
    `reflection`. With `interactive`, it interrupts for each answer and needs a checkpointer.
    """
    own = RunContext()
    return (
        Builder(ReflectionState, ReflectionForm, input_schema=Invitation)
        .add_node(Node("prepare", partial(prepare, changes=changes_from(changes)), own))
        .add_node(Node("map_values", step(with_map), own))
        .add_node(Node("question", step(with_question), own))
        .add_node(Node("answer", step(with_answer), own))
        .add_node(Node("rate", step(with_ratings), own))
        .add_edge(START, "prepare")
        .add_edge("prepare", "map_values")
        .add_edge("map_values", "question")
        .add_conditional_edges("question", _after_question, ["answer", "rate"])
        .add_conditional_edges("answer", _after_answer, ["question", "rate"])
        .compile(checkpointer, name="reflection")
    )


graph = build_reflection()
