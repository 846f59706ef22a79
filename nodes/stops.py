"""When a discussion ends."""

import re
from functools import lru_cache
from typing import Any, Literal

from pydantic import create_model

from folkmoot.engine.progress import Progress
from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.table import Table
from folkmoot.records.scenario import Scenario
from folkmoot.records.text import sentences, words
from folkmoot.records.turn import PublicTurn

MAX_PASSES = 2
SHORTEST_STALL = 3  # turns
SMALL_TALK = 15  # words: a longer sentence may say something as well as thank someone

_COURTESY = re.compile(
    r"\b(?:thanks?|appreciate\w*|grateful|you(?:['’]re| are)(?: \w+)? welcome|pleasure|likewise|you too"
    r"|(?:good)?bye|farewell|take care|see you|look(?:ing)? forward|have a \w+ (?:day|evening|one))\b",
    re.IGNORECASE,
)


async def stop_that_applies(scenario: Scenario, progress: Progress, table: Table) -> str | None:
    """The name of the stop, as `ended_by` records it. Caps on calls and cost stop a call, not a move."""
    if scenario.actions:
        if len(progress.present) < min(2, scenario.size):
            return "left"
        if [turn.kind for turn in progress.floor[-MAX_PASSES - 1 :]] == ["pass"] * (MAX_PASSES + 1):
            return "passes"
    if stop := limit_met(scenario, progress):
        return stop
    if "stall" in scenario.stop_on and await has_stalled(table, max(len(table.names), SHORTEST_STALL)):
        return "stall"
    if "consensus" in scenario.stop_on and progress.taken % progress.size == 0 and await _all_agree(table):
        return "consensus"
    return None


def limit_met(scenario: Scenario, progress: Progress) -> str | None:
    if progress.left > 0:
        return None
    return "turns" if scenario.turns == scenario.turn_limit else "rounds"


async def has_stalled(table: Table, last: int) -> bool:
    """Whether the `last` speeches only repeat, or the `last` turns are only passes and courtesies."""
    from folkmoot.nodes.repetition import stalled

    recent = [turn for turn in table.turns[-2 * last :] if turn.takes_the_floor][-last:]
    return len(recent) == last and (
        all(map(_is_idle, recent)) or await stalled(table.turns, table.embedder, last)
    )


def _is_idle(turn: PublicTurn) -> bool:
    if turn.kind != "speech":
        return turn.kind == "pass"
    return all(_COURTESY.search(each) and len(words(each)) <= SMALL_TALK for each in sentences(turn.text))


async def _all_agree(table: Table) -> bool:
    if any(waited >= table.turns_taken for waited in table.waited.values()):
        return False  # someone has yet to speak
    try:
        reading = await table.ask(table.render("moderator/consensus"), _reading(tuple(table.names)), "agreed")
    except NoAnswer:
        return False
    return bool(reading.everyone_agrees and not reading.not_yet_agreed)


@lru_cache(maxsize=64)
def _reading(names: tuple[str, ...]) -> Any:
    name: Any = Literal[names]
    return create_model("Reading", leading_answer=str, not_yet_agreed=list[name], everyone_agrees=bool)
