"""The `measures` judge: what can be counted or compared without a chat model."""

import asyncio
from collections.abc import Mapping, Sequence

from folkmoot.memory.embedder import Embedder
from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.judges.measures.counted import answers, floor, openings, phrases
from folkmoot.nodes.judges.measures.embedded import content
from folkmoot.nodes.judges.measures.facts import private_facts
from folkmoot.records.language import is_english, language_name, language_of
from folkmoot.records.run import Run
from folkmoot.records.score import Score
from folkmoot.records.turn import PublicTurn


async def measures(case: Case) -> list[Score]:
    return await asyncio.to_thread(_measures, case)


def language_in(case: Case) -> str:
    spoken = " ".join(turn.text for turn in case.turns if turn.kind == "speech")
    return language_name(case.run.scenario.language) or language_of(spoken) or ""


def _measures(case: Case) -> list[Score]:
    scenario, language = case.run.scenario, language_in(case)
    found = measure(case.turns, case.speakers, case.themes, case.embedder, _moves(case.run), language)
    return [*found, *private_facts(scenario, case.turns, language)]


def _moves(run: Run) -> dict[int, int]:
    """A number that turns share if their speakers did not hear each other."""
    if run.scenario.perspective == "isolated":
        return {turn.id: 0 for turn in run.turns}
    marked = {turn.id: turn.at_once[0] for turn in run.turns if turn.at_once}
    always = run.scenario.moderator.name == "simultaneous"
    # The records of 0.1.0 have no marks.
    return marked or {turn.id: -turn.round for turn in run.turns if always or turn.phase == "opening"}


def measure(
    turns: Sequence[PublicTurn],
    speakers: Sequence[str],
    themes: Mapping[str, str],
    embedder: Embedder,
    moves: Mapping[int, int] = {},
    language: str = "",
) -> list[Score]:
    """Scores for the run, its speakers and its rounds. Moderator's turns and closings are left out."""
    taken = [turn for turn in turns if turn.takes_the_floor]
    speeches = [turn for turn in taken if turn.kind == "speech"]
    names = list(dict.fromkeys([*speakers, *(turn.speaker for turn in taken)]))
    readable = not language or is_english(language)
    foreign = "" if readable else f"The speech is in {language}, and this reads only English."
    return [
        *floor(taken, names),
        *content(speeches, names, themes, embedder, moves, foreign),
        phrases(speeches),
        *openings(speeches, names, foreign),
        *answers(turns, names),
    ]
