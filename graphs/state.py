"""The state of a deliberation, and its likeness to the run record."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from langgraph.channels.delta import DeltaChannel
from typing_extensions import TypedDict  # before Python 3.12, only this one gives Studio a schema

from folkmoot.nodes.table import Move
from folkmoot.records.decision import Ballot, Decision
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.score import Judging, Score
from folkmoot.records.turn import Turn
from folkmoot.records.usage import Usage


def _append(turns: list[Turn], writes: Sequence[Sequence[Turn | dict[str, Any]]]) -> list[Turn]:
    # A turn that was edited in Studio comes back as a dict.
    return [*turns, *(Turn.model_validate(turn) for write in writes for turn in write)]


class Opening(TypedDict, total=False):
    """The input. Left empty, the scenario's own topic stands."""

    topic: str


class State(Opening, total=False):
    key: str  # finds the run's session
    scenario: Scenario
    # Checkpoints hold what each step added, not the whole transcript again.
    turns: Annotated[list[Turn], DeltaChannel(_append, snapshot_frequency=1000)]
    move: Move
    ended_by: str | None
    polls: list[Ballot]  # taken before the discussion, and waiting for the decision
    decision: Decision | None
    scores: list[Score]
    judgings: list[Judging]
    usage: Usage
    error: str | None  # why something that the scenario asks for is missing


def record_of(state: Mapping[str, Any]) -> Run:
    """The run record for a state, such as the one that the graph returns."""
    run = Run(**{key: value for key, value in state.items() if key in Run.model_fields})
    run.status = "complete" if run.ended_by and not run.error else "incomplete"
    return run
