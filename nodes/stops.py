"""When a discussion ends."""

from folkmoot.engine.progress import Progress
from folkmoot.nodes.review import Review, answered
from folkmoot.nodes.table import Table
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import PublicTurn

MAX_PASSES = 2
SHORTEST_STALL = 3  # turns


async def stop_that_applies(scenario: Scenario, progress: Progress, table: Table) -> str | None:
    """The name of the stop, as `ended_by` records it. Caps on calls and cost stop a call, not a move."""
    if scenario.actions:
        if len(progress.present) < min(2, scenario.size):
            return "left"
        if sum(_passes(turn.public) for turn in progress.floor[-MAX_PASSES - 1 :]) > MAX_PASSES:
            return "passes"
    if stop := limit_met(scenario, progress):
        return stop
    if "stall" in scenario.stop_on and has_stalled(table, max(len(table.names), SHORTEST_STALL)):
        return "stall"
    if "consensus" in scenario.stop_on and await table.all_agree():
        return "consensus"
    return None


def limit_met(scenario: Scenario, progress: Progress) -> str | None:
    if progress.left > 0:
        return None
    return "turns" if scenario.turns == scenario.turn_limit else "rounds"


def has_stalled(table: Table, last: int) -> bool:
    """Whether the `last` turns are only repeats, small talk and passes."""
    recent = [turn for turn in table.turns[-2 * last :] if turn.takes_the_floor][-last:]
    return len(recent) == last and all(_is_idle(turn, table.reviews[turn.id]) for turn in recent)


def _is_idle(turn: PublicTurn, review: Review) -> bool:
    return _passes(turn) or answered(review, "same_point") or answered(review, "small_talk")


def _passes(turn: PublicTurn) -> bool:
    return turn.kind == "pass" and not turn.failed
