"""A facilitator that leads an agenda. Its words are templates, so it calls no model and takes no side."""

from folkmoot.nodes.moderators.agenda import AGENDA, Agenda, current_phase
from folkmoot.nodes.moderators.fairness import without_last_speaker
from folkmoot.nodes.moderators.responsive import most_called_on
from folkmoot.nodes.moderators.triggers import find_trigger
from folkmoot.nodes.table import Move, Table

TURNS_BETWEEN_REMARKS = 4  # so at most one turn in any five is the facilitator's


async def facilitator(table: Table, agenda: Agenda = AGENDA) -> Move:
    phase = current_phase(table, agenda)
    due = _yet_to_speak(table)
    speakers = due if phase.together else [most_called_on(table, without_last_speaker(table, due))]
    move = Move(speakers=speakers, phase=phase.name)
    nudge = table.render("moderator/phase", phase=phase.name, ask=phase.ask, options=table.options)

    if not table.turns or table.turns[-1].phase != phase.name:
        if _may_remark(table):
            move.remark, move.trigger = table.render("moderator/announce", phase=phase.name), "agenda"
    elif not phase.together and not table.isolated and (trigger := await find_trigger(table, speakers[0])):
        words = table.render("moderator/step_in", trigger=trigger, topic=table.topic, turn=table.turns_taken)
        move.trigger = trigger.name
        if trigger.concerns_all and _may_remark(table):
            move.remark = words
        else:
            nudge = f"{nudge} {words}"
    move.nudges = dict.fromkeys(speakers, nudge)
    return move


def _yet_to_speak(table: Table) -> list[str]:
    """Everyone speaks once a round, since each may hold something that the phase asks for."""
    this_round = 0
    for turn in reversed(table.turns):
        if turn.round < table.round:
            break
        this_round += turn.takes_the_floor
    queue = table.longest_silent()
    return [name for name in queue if table.waited[name] >= this_round] or queue[:1]


def _may_remark(table: Table) -> bool:
    recent = table.turns[-TURNS_BETWEEN_REMARKS:]
    heard = not table.isolated
    return heard and sum(turn.takes_the_floor for turn in recent) == TURNS_BETWEEN_REMARKS
