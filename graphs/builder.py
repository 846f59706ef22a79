"""The `StateGraph` that every builder here returns."""

import copy
from collections.abc import Iterator
from typing import Any, Self

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer
from langgraph.typing import ContextT, InputT, OutputT, StateT

from folkmoot.config.scenarios import Change
from folkmoot.records.base import Record
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.scenario import MAX_TURNS


class Builder(StateGraph[StateT, ContextT, InputT, OutputT]):
    changes: tuple[Change, ...] = ()  # the keywords that it was built with

    def replace_node(self, name: str, action: Any, **options: Any) -> Self:
        """Put a function or a graph in a node's place. Its edges stay."""
        if name not in self.nodes:
            raise InputError(f"there is no node '{name}'. {suggest(name, self.nodes)}")
        del self.nodes[name]
        return self.add_node(name, action, **options)

    def compile(
        self, checkpointer: Checkpointer = None, **options: Any
    ) -> CompiledStateGraph[StateT, ContextT, InputT, OutputT]:
        """As LangGraph's, with steps enough for the longest run."""
        graph = super().compile(knowing_our_types(checkpointer), **options)
        return graph.with_config(recursion_limit=len(self.nodes) * MAX_TURNS)


def knowing_our_types(checkpointer: Checkpointer) -> Checkpointer:
    """LangGraph's default serialiser warns of each type that it was not told of. A user's own is kept."""
    if (
        not isinstance(checkpointer, BaseCheckpointSaver)
        or checkpointer.serde is not BaseCheckpointSaver.serde
    ):
        return checkpointer
    informed = copy.copy(checkpointer)
    informed.serde = JsonPlusSerializer(allowed_msgpack_modules=list(_with_subclasses(Record)))
    return informed


def _with_subclasses(kind: type[Record]) -> Iterator[type[Record]]:
    yield kind
    for subclass in kind.__subclasses__():
        yield from _with_subclasses(subclass)
