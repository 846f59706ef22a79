"""The input of the graphs that start from a finished record."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from pydantic.json_schema import SkipJsonSchema

from folkmoot.config.finished_runs import read_source
from folkmoot.nodes.state import Prepared
from folkmoot.records.errors import InputError
from folkmoot.records.run import Run


class RecordInput(TypedDict, total=False):
    source: str  # the path of a run's folder, or of a transcript
    run: SkipJsonSchema[Run]  # from Python, in its place
    prepared: Prepared


def record_in(state: Mapping[str, Any]) -> Run:
    """The record that a graph's input gives or points to. It blocks."""
    if source := state.get("source"):
        return read_source(Path(source).expanduser())
    if "run" not in state:
        raise InputError("Give `source`: the path of a run's folder, or of a transcript.")
    return Run.model_validate(state["run"])
