"""Which private facts came out, when, and through whom."""

from collections.abc import Iterator, Sequence

from folkmoot.nodes.judges.measures.counted import ratio, score
from folkmoot.records.facts import FULLY, first_said
from folkmoot.records.language import language_of
from folkmoot.records.scenario import Scenario
from folkmoot.records.score import Score
from folkmoot.records.turn import PublicTurn


def private_facts(scenario: Scenario, turns: Sequence[PublicTurn], language: str = "") -> Iterator[Score]:
    """A fact goes by its number, so that no table of scores gives it away."""
    if not any(persona.knows for persona in scenario.cast):
        return
    cards = [scenario.topic, *(text for each in scenario.cast for text in (each.position, *each.knows))]
    written = language and language_of(" ".join(cards))
    if written and written.casefold() not in language.casefold():
        reason = f"The facts are written in {written} and the speech is in {language}, so their words differ."
        yield score(dimension="facts_said", value=None, reason=reason)
        return
    speeches = [turn for turn in turns if turn.takes_the_floor]
    found = [
        (persona.name, number, _first(fact, persona.name, speeches, scenario))
        for persona in scenario.cast
        for number, fact in enumerate(persona.knows, 1)
    ]
    said = [turn.id for *_, turn in found if turn]
    how = "The share of the personas' `knows` items that a turn repeats, found by their words."
    yield ratio("facts_said", len(said), len(found), how, turns=sorted(set(said)))
    for name, number, turn in found:
        outcome = f"was first said by {turn.speaker}, in round {turn.round}" if turn else "was never said"
        yield score(
            dimension="fact_said",
            subject=name,
            label=turn.speaker if turn else "nobody",
            value=int(turn is not None),
            reason=f"Item {number} of what they know {outcome}.",
            turns=[turn.id] if turn else [],
        )


def _first(fact: str, owner: str, turns: Sequence[PublicTurn], scenario: Scenario) -> PublicTurn | None:
    """Anyone but its owner may only be guessing, so they must say nearly all of it."""
    own = first_said(fact, (turn for turn in turns if turn.speaker == owner), scenario)
    found = filter(None, [own, first_said(fact, turns, scenario, FULLY)])
    return min(found, key=lambda turn: turn.id, default=None)
