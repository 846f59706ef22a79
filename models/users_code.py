"""Running a user's agent or tool: apart from our context, and from the others that may pause beside it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from langchain_core.runnables import Runnable, RunnableConfig, ensure_config
from langchain_core.runnables.config import merge_configs
from langgraph.config import get_config
from langgraph.constants import CONFIG_KEY_CHECKPOINTER
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from folkmoot.models.faults import CLOSED_LOOP
from folkmoot.records.base import derive_seed
from folkmoot.records.journal import Call

_STALE_SOCKETS = 20


async def invoke(runnable: Runnable[Any, Any], given: Any, more: RunnableConfig | None = None) -> Any:
    """It would inherit our context, which leads to everyone's private text."""
    config = merge_configs(ensure_config(), more)
    config["configurable"] = {
        key: value.override(context=None) if isinstance(value, Runtime) else value
        for key, value in config["configurable"].items()
    }
    for _ in range(_STALE_SOCKETS):
        try:
            return await runnable.ainvoke(given, config)
        except RuntimeError as error:  # its client kept a socket from an earlier loop, and has now dropped it
            if CLOSED_LOOP not in str(error):
                raise
    return await runnable.ainvoke(given, config)


@dataclass
class _Work:
    make: Callable[[], Awaitable[Call]]


class _Made(TypedDict, total=False):
    call: Call


async def _make(state: _Made, runtime: Runtime[_Work]) -> _Made:
    return {"call": await runtime.context.make()}


_own_task = StateGraph(_Made, _Work).add_node("call", _make).add_edge(START, "call").compile(name="call")


async def at_place(place: str, make: Callable[[], Awaitable[Call]]) -> Call:
    """In a task that is named for its place.

    LangGraph hands out the answers to interrupts, and subgraphs' checkpoints, in the order of asking. Calls
    that run at once or come from the journal keep no order, so one would get the answer meant for another.
    """
    config = ensure_config()
    conf = config["configurable"]
    if scratchpad := conf.get("__pregel_scratchpad"):
        conf["__pregel_scratchpad"] = replace(scratchpad, subgraph_counter=lambda: derive_seed(0, place))
    made = await _own_task.ainvoke({}, config, context=_Work(make), durability=durability(config))
    call: Call = made["call"]
    return call


def durability(config: RunnableConfig | None = None) -> Any:
    """For a subgraph: a checkpoint only where it pauses, which keeps a database small.

    One that is resumed must save its end too, or it would pause again when a later one is resumed.
    """
    conf = (config or get_config())["configurable"]
    if not conf.get(CONFIG_KEY_CHECKPOINTER):
        return None  # LangGraph warns of any other
    return "sync" if conf.get("__pregel_resuming") else "exit"
