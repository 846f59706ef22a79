"""Whether a private fact has been said, found by its words and so in any language."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from folkmoot.records.scenario import Scenario
from folkmoot.records.text import sentences, words
from folkmoot.records.turn import PublicTurn

STEM = 5  # letters, so that "collisions" matches "collided"
SAID = 0.5  # the share of a fact's own words, by weight, that two sentences in a row must hold


def unsaid(facts: Iterable[str], turns: Sequence[PublicTurn], scenario: Scenario) -> list[str]:
    return [fact for fact in facts if not first_said(fact, turns, scenario)]


def first_said(fact: str, turns: Iterable[PublicTurn], scenario: Scenario) -> PublicTurn | None:
    """Words that everyone was given do not count, unless the fact has no others."""
    given = _stems(" ".join([scenario.topic, scenario.situation, *scenario.options]))
    telling = {stem: weight for stem, weight in _stems(fact).items() if stem not in given} or _stems(fact)
    for turn in turns:
        for passage in _passages(turn.text):
            if sum(telling[stem] for stem in telling.keys() & passage) >= SAID * sum(telling.values()) > 0:
                return turn
    return None


@lru_cache(maxsize=4096)
def _stems(text: str) -> dict[str, float]:
    """Short words are mostly grammar, and weigh little. Numbers weigh as much as any."""
    return {word[:STEM]: 1 if word.isdigit() else (min(len(word), STEM) / STEM) ** 3 for word in words(text)}


@lru_cache(maxsize=4096)
def _passages(text: str) -> Sequence[set[str]]:
    stems = [{word[:STEM] for word in words(sentence)} for sentence in sentences(text)]
    return [first | second for first, second in pairwise([set(), *stems])]
