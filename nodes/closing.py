"""Closing statements, which each persona makes without hearing the others'."""

from collections.abc import Sequence

from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.progress import Progress
from folkmoot.nodes.seat import Seat
from folkmoot.nodes.session import Session
from folkmoot.nodes.together import together
from folkmoot.records.turn import Turn


async def closing_statements(session: Session, turns: Sequence[Turn]) -> list[Turn]:
    progress = Progress.of(session.scenario, turns)

    async def statement(name: str, turn_id: int) -> Turn:
        seat = Seat(session, turns, name, f"closing/{turn_id}")
        turn = Turn(id=turn_id, round=progress.round_of(-1) or 1, speaker=name, kind="closing", text="")
        if session.scenario.persona(name).human:
            turn.text, turn.human = seat.ask_person(seat.render("persona/closing"), "speech", str), True
            return turn
        try:
            reply = await seat.say(seat.render("persona/closing"))
            turn.text, turn.truncated = reply.text, reply.truncated
        except NoAnswer as error:
            turn.failures = {"speech": str(error)}
        turn.sees_from, turn.window = seat.sees_from, seat.shrunk_window
        return turn

    return await together(statement(name, at) for at, name in enumerate(progress.present, len(turns) + 1))
