"""Whether a private fact has been said, found by its words and so in any language."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from folkmoot.records.scenario import Scenario
from folkmoot.records.text import sentences, stems
from folkmoot.records.turn import PublicTurn

SAID = 0.5  # the share of a fact's own words, by weight, that two sentences in a row must hold


def unsaid(facts: Iterable[str], turns: Sequence[PublicTurn], scenario: Scenario) -> list[str]:
    return [fact for fact in facts if not first_said(fact, turns, scenario)]


def first_said(fact: str, turns: Iterable[PublicTurn], scenario: Scenario) -> PublicTurn | None:
    """Words that everyone was given do not count, unless the fact has no others."""
    given = stems(" ".join([scenario.topic, scenario.situation, *scenario.options]))
    telling = {stem: weight for stem, weight in stems(fact).items() if stem not in given} or stems(fact)
    for turn in turns:
        for passage in _passages(turn.text):
            if sum(telling[stem] for stem in telling.keys() & passage) >= SAID * sum(telling.values()) > 0:
                return turn
    return None


@lru_cache(maxsize=4096)
def _passages(text: str) -> Sequence[set[str]]:
    each = [set(stems(sentence)) for sentence in sentences(text)]
    return [first | second for first, second in pairwise([set(), *each])]
