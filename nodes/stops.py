"""When a discussion ends."""

from folkmoot.nodes.progress import Progress
from folkmoot.nodes.session import Session

MAX_PASSES = 2


async def stop_that_applies(session: Session, progress: Progress) -> str | None:
    """The name of the stop, as `ended_by` records it. Caps on calls and cost stop a call, not a move."""
    scenario = session.scenario
    if scenario.actions:
        if len(progress.present) < min(2, scenario.size):
            return "left"
        if [turn.kind for turn in progress.floor[-MAX_PASSES - 1 :]] == ["pass"] * (MAX_PASSES + 1):
            return "passes"
    if progress.left <= 0:
        return "turns" if scenario.turns == scenario.turn_limit else "rounds"
    return None
