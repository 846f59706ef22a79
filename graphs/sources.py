"""What the graphs that start from a finished record share: their input, and their settings."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import get_runtime
from pydantic import BaseModel
from pydantic.json_schema import SkipJsonSchema
from typing_extensions import TypedDict  # the only kind that pydantic reads before Python 3.12

from folkmoot.nodes.revisiting import read_source
from folkmoot.nodes.setup import Change
from folkmoot.records.errors import InputError
from folkmoot.records.run import Run

CHANGES = "folkmoot_changes"  # a key of `configurable`


class Source(TypedDict, total=False):
    source: str  # the path of a run's folder, or of a transcript
    run: SkipJsonSchema[Run]  # from Python, in its place


async def record_in(state: Mapping[str, Any]) -> Run:
    """The record that a graph's input gives or points to."""
    if source := state.get("source"):
        return await asyncio.to_thread(lambda: read_source(Path(source).expanduser()))
    if "run" not in state:
        raise InputError("Give `source`: the path of a run's folder, or of a transcript.")
    return Run.model_validate(state["run"])


def changes_in(config: RunnableConfig) -> list[Change]:
    """Those that a graph was built with, or else those of its settings form."""
    if CHANGES in (configurable := config.get("configurable", {})):
        return list(configurable[CHANGES])
    form = get_runtime().context
    fields: dict[str, Any] = form.model_dump(exclude_defaults=True) if isinstance(form, BaseModel) else {}
    return [
        Change(key, value, f"the setting '{key}'", trusted=False)
        for key, value in fields.items()
        if value not in (None, "", [], {})
    ]
