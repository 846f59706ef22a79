"""From a move to the floor, and from drafts to turns."""

from collections.abc import Mapping, Sequence
from typing import Any

from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.floor import Floor
from folkmoot.nodes.progress import Progress
from folkmoot.nodes.seat import Seat
from folkmoot.nodes.session import Session
from folkmoot.nodes.table import Move
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import Turn

MAX_FAILURES_IN_A_ROW = 3


def floors_of(session: Session, turns: Sequence[Turn], move: Move) -> list[Floor]:
    progress = Progress.of(session.scenario, turns)
    last_round = progress.round_of(progress.left - 1)
    return [
        Floor(
            Seat(session, turns, name, f"turn/{len(turns) + ahead + 1}"),
            round=progress.round_of(ahead),
            nudge=move.nudges.get(name),
            final_round=progress.round_of(ahead) == last_round,
            thoughts=_carried_over(session.scenario, turns, name),
        )
        for ahead, name in enumerate(move.speakers)
    ]


def _carried_over(scenario: Scenario, turns: Sequence[Turn], name: str) -> list[dict[str, Any]]:
    if not scenario.carry_over or not scenario.strategies_of(scenario.persona(name)):
        return []
    return [turn.reasoning for turn in turns if turn.speaker == name]


def turn_from(draft: Mapping[str, Any], floor: Floor, move: Move, turn_id: int) -> Turn:
    seat = floor.seat
    assert seat.name
    return Turn(
        id=turn_id,
        round=floor.round,
        speaker=seat.name,
        human=floor.me.human,
        phase=move.phase,
        trigger=None if move.remark else move.trigger,
        nudge=floor.nudge,
        sees_from=seat.sees_from,
        window=seat.shrunk_window,
        **draft,
    )


def check_answering(turns: Sequence[Turn]) -> None:
    """One failed turn is a pass. Several in a row mean that the model cannot do this at all."""
    reasons = [turn.failures.get("speech") for turn in turns if turn.kind != "moderator"]
    last = reasons[-MAX_FAILURES_IN_A_ROW:]
    if len(last) == MAX_FAILURES_IN_A_ROW and all(last):
        raise NoAnswer(f"The model gave no speech {MAX_FAILURES_IN_A_ROW} turns in a row: {last[-1]}")
