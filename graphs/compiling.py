"""Compiling a graph for a user's own code."""

import asyncio
import copy
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer
from langgraph.typing import ContextT, InputT, OutputT, StateT

from folkmoot.records.base import Record


class _AlsoBlocking(CompiledStateGraph[StateT, ContextT, InputT, OutputT]):
    """The nodes are async. This lets plain `stream`, and so `invoke`, run them too."""

    def stream(self, *arguments: Any, **keywords: Any) -> Iterator[Any]:
        steps, end = self.astream(*arguments, **keywords), object()

        async def following() -> Any:
            return await anext(steps, end)

        # In a thread, since this one may have a loop of its own, as in Jupyter.
        loop = asyncio.new_event_loop()
        runner = asyncio.Runner(loop_factory=lambda: loop)
        with ThreadPoolExecutor(1) as thread:
            try:
                while (step := thread.submit(runner.run, following()).result()) is not end:
                    yield step
            finally:
                if loop.is_running():  # Ctrl-C
                    loop.call_soon_threadsafe(lambda: [task.cancel() for task in asyncio.all_tasks()])
                thread.submit(runner.close).result()


def compile_for_user(
    builder: StateGraph[StateT, ContextT, InputT, OutputT],
    name: str,
    checkpointer: Checkpointer,
    configurable: dict[str, Any],
) -> CompiledStateGraph[StateT, ContextT, InputT, OutputT]:
    graph = builder.compile(_knowing_our_types(checkpointer), name=name)
    graph.__class__ = _AlsoBlocking
    return graph.with_config(configurable=configurable)


def _knowing_our_types(checkpointer: Checkpointer) -> Checkpointer:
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
