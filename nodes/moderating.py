"""The moderator node: stop, or ask the policy for a move and check it."""

from collections.abc import Sequence
from typing import Any

from folkmoot.nodes.moderators import MODERATORS
from folkmoot.nodes.progress import Progress
from folkmoot.nodes.registry import call
from folkmoot.nodes.seat import Seat
from folkmoot.nodes.session import Session
from folkmoot.nodes.stops import stop_that_applies
from folkmoot.nodes.table import Move, Table
from folkmoot.records.errors import FolkmootError, suggest
from folkmoot.records.persona import tidy_name
from folkmoot.records.turn import Turn


async def next_move(session: Session, turns: Sequence[Turn]) -> dict[str, Any]:
    """The update: a `move` with real names or else `ended_by`, and under `turns` any remark."""
    progress = Progress.of(session.scenario, turns)
    # A run that was left between a remark and its speakers makes that move again, without a second remark.
    remarked = bool(turns) and turns[-1].kind == "moderator"
    seat = Seat(session, turns[:-1] if remarked else turns, None, f"move/{progress.taken + 1}")
    table = Table(seat, progress)
    if stop := await stop_that_applies(session.scenario, progress, table):
        return {"ended_by": stop}

    choice = session.scenario.moderator
    culprit = f"The moderator '{choice.name}'"
    answer = await call(session.plugin(MODERATORS, choice), table, culprit)
    move = _checked(answer, {seat.view.label(name): name for name in progress.present}, culprit)

    update: dict[str, Any] = {"ended_by": "moderator"} if move.end else {}
    update["move"] = move.model_copy(update={"speakers": move.speakers[: progress.left]})
    if move.remark and not remarked:
        update["turns"] = [
            Turn(
                id=len(turns) + 1,
                round=progress.round,
                speaker=seat.label,
                kind="moderator",
                text=move.remark,
                phase=move.phase,
                trigger=move.trigger,
            )
        ]
    return update


def _checked(answer: object, present: dict[str, str], culprit: str) -> Move:
    """Every move gives somebody a turn or ends the discussion, so no policy can loop forever."""
    if isinstance(answer, str | list | tuple):
        answer = Move(speakers=[answer] if isinstance(answer, str) else [str(name) for name in answer])
    if not isinstance(answer, Move):
        raise FolkmootError(f"{culprit} returned {answer!r:.60}. Return a name, a list of names or a Move.")
    if not answer.speakers and not answer.end:
        raise FolkmootError(f"{culprit} named nobody. Name a speaker, or return Move(end=True).")
    by_plain_label = {label.casefold(): name for label, name in present.items()}

    def named(label: str) -> str:
        if name := by_plain_label.get(tidy_name(label).casefold()):
            return name
        raise FolkmootError(f"{culprit} named '{label}', who is not at the table. {suggest(label, present)}")

    speakers = list(dict.fromkeys(map(named, answer.speakers)))
    nudges = {named(label): nudge for label, nudge in answer.nudges.items()}
    if idle := nudges.keys() - speakers:
        raise FolkmootError(f"{culprit} nudged '{min(idle)}' without giving them the floor in that move.")
    remark = (answer.remark or "").strip() or None
    return answer.model_copy(update={"speakers": speakers, "nudges": nudges, "remark": remark})
