"""Which private facts came out, when, and through whom."""

from collections.abc import Iterator, Sequence

from folkmoot.nodes.judges.measures.counted import ratio, score
from folkmoot.records.facts import first_said
from folkmoot.records.scenario import Scenario
from folkmoot.records.score import Score
from folkmoot.records.turn import PublicTurn


def private_facts(scenario: Scenario, turns: Sequence[PublicTurn]) -> Iterator[Score]:
    """A fact goes by its number, so that no table of scores gives it away."""
    speeches = [turn for turn in turns if turn.takes_the_floor]
    found = [
        (persona.name, number, first_said(fact, speeches, scenario))
        for persona in scenario.cast
        for number, fact in enumerate(persona.knows, 1)
    ]
    if not found:
        return
    said = [turn.id for *_, turn in found if turn]
    how = "The share of the personas' `knows` items of which one turn holds half the words."
    yield ratio("facts_said", len(said), len(found), how).model_copy(update={"turns": sorted(set(said))})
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
