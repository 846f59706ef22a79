"""A LangGraph node that finds its run's context, and works under `invoke` as well as `ainvoke`."""

import asyncio
import copy
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda, ensure_config
from langchain_core.runnables.config import patch_config, var_child_runnable_config
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.config import get_config
from langgraph.constants import CONFIG_KEY_CHECKPOINTER
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import get_runtime

from folkmoot.config.forms import SettingsForm
from folkmoot.engine.context import RunContext
from folkmoot.models.users_code import durability

Update = dict[str, Any]
Graph = CompiledStateGraph[Any, Any, Any, Any]
Work = Callable[[Any, RunContext], Coroutine[Any, Any, Update]]


class Node(RunnableLambda[Any, Update]):
    """`work` gets the `RunContext` that the graph was invoked with, or else `own`."""

    def __init__(
        self, name: str, work: Work, own: RunContext, subgraph: Runnable[Any, Any] | None = None
    ) -> None:
        super().__init__(self.invoke, name=name)
        self.__name__, self._work, self._own = name, work, own  # `add_sequence` names a node by the first
        self.deps = [subgraph] if subgraph else []  # where Studio looks for a node's subgraph

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Update:
        outer = var_child_runnable_config.set(config or ensure_config())
        try:
            given: object = get_runtime().context
            if not isinstance(given, RunContext):
                return await self._work(input, self._own)
            given.take_in(self._own)
            return await self._work(input, given)
        finally:
            var_child_runnable_config.reset(outer)

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Update:
        config = ensure_config(config)
        if saver := config["configurable"].get(CONFIG_KEY_CHECKPOINTER):
            config = patch_config(config, configurable={CONFIG_KEY_CHECKPOINTER: _awaitable(saver)})
        return self._own.loop.run(self.ainvoke(input, config))


class Route(Runnable[Any, str]):
    """A conditional edge that is passed at every turn. A plain function would cost a hop to a thread."""

    def __init__(self, choose: Callable[[Any], str]) -> None:
        self.name, self._choose = choose.__name__, choose

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> str:
        return self._choose(input)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> str:
        return self._choose(input)


def _awaitable(saver: BaseCheckpointSaver[Any]) -> BaseCheckpointSaver[Any]:
    """Subgraphs are async even under `invoke`, and a checkpointer such as SqliteSaver is not."""
    twin = copy.copy(saver)
    for name in ("get_tuple", "put", "put_writes", "get_delta_channel_history"):
        setattr(twin, f"a{name}", partial(asyncio.to_thread, getattr(saver, name)))

    async def alist(*arguments: Any, **options: Any) -> AsyncIterator[Any]:
        for each in await asyncio.to_thread(lambda: list(saver.list(*arguments, **options))):
            yield each

    twin.alist = alist  # type: ignore[method-assign]
    return twin


def settings_given(form: type[SettingsForm]) -> dict[str, Any]:
    """What the graph was invoked with as `context`. An outer graph's own context is none of our business."""
    context: object = get_runtime().context
    return context.given() if isinstance(context, form) else {}


def task_id() -> str:
    """The same when LangGraph starts a step again."""
    info = get_runtime().execution_info
    return info.task_id if info else ""


def is_watched() -> bool:
    """Whether a subgraph's steps would show anywhere: in checkpoints, a stream or a trace."""
    config = get_config()
    traced = getattr(config.get("callbacks"), "handlers", None)
    return bool(traced) or any(map(config["configurable"].get, (CONFIG_KEY_CHECKPOINTER, "__pregel_stream")))


async def run_subgraph(graph: Graph, state: Any, context: object) -> Any:
    return await graph.ainvoke(state, context=context, durability=durability())


def opening_into(graph: Graph | None, node: Callable[[Any, Any], Awaitable[Any]]) -> Any:
    """The node, such that Studio can open the user's graph that it will call."""
    if graph is None:
        return node

    async def with_runtime(state: Any) -> Any:
        return await node(state, get_runtime())

    shown: RunnableLambda[Any, Any] = RunnableLambda(with_runtime)
    shown.deps = [graph]
    return shown


def node_name(plugin: str) -> str:
    return plugin.replace(":", "_").replace("|", "_")  # LangGraph reserves these
