"""A facilitator that leads an agenda, sums up between its phases, and takes no side."""

from folkmoot.nodes.moderators.agenda import AGENDA, Agenda, Phase, current_phase
from folkmoot.nodes.moderators.fairness import without_last_speaker
from folkmoot.nodes.moderators.responsive import most_called_on
from folkmoot.nodes.moderators.triggers import Trigger, find_trigger
from folkmoot.nodes.table import Move, Table
from folkmoot.records.language import is_english

TURNS_BETWEEN_REMARKS = 4  # so at most one turn in any five is the facilitator's


async def facilitator(table: Table, agenda: Agenda = AGENDA, sum_up: bool = True) -> Move:
    phase = current_phase(table, agenda)
    due = _yet_to_speak(table)
    speakers = due if phase.together else most_called_on(table, without_last_speaker(table, due)).speakers
    move = Move(speakers=speakers, phase=phase.name)
    nudge = table.render("moderator/phase", phase=phase.name, ask=phase.ask, options=table.options)

    signs = [] if table.isolated else await _signs(table, phase, agenda, speakers[0])
    if signs:
        move.trigger = signs[0].name
        words = " ".join(_words_for(table, sign, phase) for sign in signs)
        if signs[0].concerns_all and _may_remark(table):
            move.remark = await _remark(table, words, sum_up=sum_up and signs[0].name == "agenda")
        else:
            nudge = f"{words} {nudge}" if signs[0].name == "agenda" else f"{nudge} {words}"
    move.nudges = dict.fromkeys(speakers, nudge)
    return move


async def _signs(table: Table, phase: Phase, agenda: Agenda, speaker: str) -> list[Trigger]:
    """An announcement stays due until it has been made in public."""
    signs = []
    if await table.all_agree():
        early = table.turns_taken <= table.turns_left
        signs.append(Trigger("early_agreement" if early else "agreement", concerns_all=True))
    announced = any(turn.kind == "moderator" and turn.phase == phase.name for turn in table.turns)
    if phase != agenda[0] and not announced:
        signs.append(Trigger("agenda", concerns_all=True))
    if not signs and not phase.together and (trigger := find_trigger(table, speaker)):
        signs.append(trigger)
    return signs


def _words_for(table: Table, sign: Trigger, phase: Phase) -> str:
    if sign.name == "agenda":
        return table.render("moderator/announce", phase=phase.name)
    return table.render("moderator/step_in", trigger=sign, topic=table.topic, turn=table.turns_taken)


async def _remark(table: Table, words: str, *, sum_up: bool) -> str:
    """In one call at most. Where the model gives nothing, the template's words stand alone."""
    translate = bool(table.language) and not is_english(table.language)
    if not (sum_up or translate):
        return words
    said = await table.say(
        table.render("moderator/remark", sum_up=sum_up, words=words if translate else None)
    )
    if translate:
        return said or words
    said_before = any(said in turn.text for turn in table.turns if turn.kind == "moderator")
    return words if said_before else f"{said} {words}".strip()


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
    return sum(turn.takes_the_floor for turn in recent) == TURNS_BETWEEN_REMARKS
