"""The signs on which a facilitator steps in: from the reviews of the turns, and from their lengths."""

from dataclasses import dataclass
from statistics import mean

from folkmoot.nodes.review import answered
from folkmoot.nodes.stops import has_stalled
from folkmoot.nodes.table import Table
from folkmoot.records.addressing import awaiting_answer
from folkmoot.records.text import words
from folkmoot.records.turn import PublicTurn

IN_A_ROW = 3  # speeches, for a sign that concerns everyone
SILENT = 1 / 4  # of the words of the others' average turn
DOMINANT = 2.5


@dataclass(frozen=True)
class Trigger:
    name: str
    concerns_all: bool = False  # or else only the next speaker, who is told in private
    by: str = ""  # who made the point that went unanswered
    point: str = ""


def find_trigger(table: Table, speaker: str) -> Trigger | None:
    """The most pressing sign, as `speaker` is about to get the floor."""
    recent = table.turns[-3 * max(len(table.names), IN_A_ROW) :]
    floor = [turn for turn in recent if turn.takes_the_floor]
    # A word to everyone gets time to work before it is said again.
    lately = {turn.trigger for turn in recent[-max(len(table.names), IN_A_ROW) - 1 :]}
    if "stall" not in lately and has_stalled(table, IN_A_ROW):
        return Trigger("stall", concerns_all=True)
    astray = sum(answered(table.reviews[turn.id], "on_topic", False) for turn in floor[-IN_A_ROW:])
    if "drift" not in lately and astray == IN_A_ROW:
        return Trigger("drift", concerns_all=True)
    own = next((turn for turn in reversed(floor) if turn.speaker == speaker), None)
    if own is None:
        return None
    if answered(table.reviews[own.id], "same_point"):
        return Trigger("repetition")
    if answered(table.reviews[own.id], "answers_question", False):
        before = [turn for turn in table.turns if turn.id < own.id]
        if put := awaiting_answer(before, table.names, speaker):
            return Trigger("unanswered", by=put[0].speaker, point=put[1].sentence)
    return _out_of_proportion(floor, own)


def _out_of_proportion(floor: list[PublicTurn], own: PublicTurn) -> Trigger | None:
    others = [
        len(words(each.text)) for each in floor if each.speaker != own.speaker and each.kind == "speech"
    ]
    if not others or own.failed or own.phase == "amendments":
        return None
    if len(words(own.text)) < SILENT * mean(others):
        return Trigger("silent")
    return Trigger("dominant") if len(words(own.text)) > DOMINANT * mean(others) else None
