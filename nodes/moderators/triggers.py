"""The signs on which a facilitator steps in. Each is measured on the public transcript."""

import re
from dataclasses import dataclass
from statistics import mean

from folkmoot.nodes.repetition import examine, points
from folkmoot.nodes.stops import has_stalled
from folkmoot.nodes.table import Table
from folkmoot.records.addressing import addresses
from folkmoot.records.text import words
from folkmoot.records.turn import PublicTurn

IN_A_ROW = 3  # speeches, for a sign that concerns everyone
ON_TOPIC = 0.15  # the cosine from which a point bears on the topic
SILENT = 1 / 4  # of the words of the others' average turn
DOMINANT = 2.5

_AGREES = re.compile(
    r"\b(?:(?:I|we)(?: \w+ly| all| also)? (?:agree|concur)|agreed|I second|well said"
    r"|(?:is|are|['’]re)(?: \w+ly)? right\b(?! now)|could(?:n['’]t| not) agree more)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Trigger:
    name: str
    concerns_all: bool = False  # or else only the next speaker, who is told in private
    by: str = ""  # who made the point that went unanswered
    point: str = ""


async def find_trigger(table: Table, speaker: str) -> Trigger | None:
    """The most pressing sign, as `speaker` is about to get the floor."""
    recent = table.turns[-3 * max(len(table.names), IN_A_ROW) :]
    floor = [turn for turn in recent if turn.takes_the_floor]
    # A word to everyone gets time to work before it is said again.
    lately = {turn.trigger for turn in recent[-max(len(table.names), IN_A_ROW) - 1 :]}
    if "early_agreement" not in lately and _agreed_early(table, floor):
        return Trigger("early_agreement", concerns_all=True)
    if "stall" not in lately and await has_stalled(table, IN_A_ROW):
        return Trigger("stall", concerns_all=True)
    if "drift" not in lately and await _drifted(table, floor):
        return Trigger("drift", concerns_all=True)
    if await _repeated(table, floor, speaker):
        return Trigger("repetition")
    return _unanswered(table, floor, speaker) or _out_of_proportion(floor, speaker)


def _agreed_early(table: Table, floor: list[PublicTurn]) -> bool:
    last = floor[-IN_A_ROW:]
    if len(last) < IN_A_ROW or table.turns_taken > table.turns_left:
        return False
    challenged = any(each.challenges for heard in addresses(floor, table.names, IN_A_ROW) for each in heard)
    return not challenged and all(_AGREES.search(turn.text) for turn in last)


async def _drifted(table: Table, floor: list[PublicTurn]) -> bool:
    said = [points(turn.text) for turn in floor[-IN_A_ROW:]]
    if len(said) < IN_A_ROW or not all(said):
        return False
    subject = await table.embedder.embed([table.topic, *table.options])
    vectors = await table.embedder.embed([point for each in said for point in each])
    return bool((vectors @ subject.T).max() < ON_TOPIC)


async def _repeated(table: Table, floor: list[PublicTurn], speaker: str) -> bool:
    own = next((turn for turn in reversed(floor) if turn.speaker == speaker), None)
    if own is None or own.kind != "speech":
        return False
    until_then = [turn for turn in table.turns if turn.id <= own.id]
    [found] = await examine(until_then, table.embedder, last=1)
    return found.repetitive


def _unanswered(table: Table, floor: list[PublicTurn], speaker: str) -> Trigger | None:
    """A challenge or a question, by name, that the speaker's last turn passed over."""
    heard = list(zip(floor, addresses(floor, table.names), strict=True))
    own = [place for place, turn in enumerate(floor) if turn.speaker == speaker]
    if not own:
        return None
    answered = {address.to for address in heard[own[-1]][1]}
    for turn, addressed in reversed(heard[own[-2] + 1 if len(own) > 1 else 0 : own[-1]]):
        for address in addressed:
            pressing = address.named and (address.challenges or address.asks)
            if address.to == speaker and pressing and turn.speaker not in answered:
                return Trigger("unanswered", by=turn.speaker, point=address.sentence)
    return None


def _out_of_proportion(floor: list[PublicTurn], speaker: str) -> Trigger | None:
    own = [len(words(turn.text)) for turn in floor if turn.speaker == speaker]
    others = [len(words(turn.text)) for turn in floor if turn.speaker != speaker and turn.kind == "speech"]
    if not own or not others:
        return None
    if own[-1] < SILENT * mean(others):
        return Trigger("silent")
    return Trigger("dominant") if own[-1] > DOMINANT * mean(others) else None
