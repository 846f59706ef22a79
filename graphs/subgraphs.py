"""Calling a subgraph from a node."""

from typing import Literal

from langgraph.config import get_config
from langgraph.constants import CONFIG_KEY_CHECKPOINTER


def on_exit() -> Literal["exit"] | None:
    """The `durability` for a subgraph: one checkpoint as it ends, which keeps a database small.

    LangGraph warns of any durability where there is no checkpointer.
    """
    return "exit" if get_config()["configurable"].get(CONFIG_KEY_CHECKPOINTER) else None
