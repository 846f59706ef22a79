"""Whether a private fact has been said, found by its words."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from folkmoot.records.persona import Persona
from folkmoot.records.scenario import Scenario
from folkmoot.records.text import sentences, stems
from folkmoot.records.turn import PublicTurn

# The share of a fact's own words, by weight, that two sentences in a row must hold, with all its numbers.
ROUGHLY, FULLY = 0.6, 0.8
_GRAMMAR = (  # English words that are too long to weigh little by their length
    "about after already also because been before being could does from have into might must only other "
    "over should since some than that their them there these they this those very were what when which "
    "while will with would"
)


def unsaid(me: Persona, own: Sequence[PublicTurn], scenario: Scenario, share: float = ROUGHLY) -> list[str]:
    """Only their `own` turns count: in another's, the same words may be a question or a denial."""
    return [fact for fact in me.knows if not first_said(fact, own, scenario, share)]


def first_said(
    fact: str, turns: Iterable[PublicTurn], scenario: Scenario, share: float = ROUGHLY
) -> PublicTurn | None:
    """Words that a speaker would use anyway do not count, unless the fact has no others."""
    expected = [scenario.topic, scenario.situation, *scenario.options, *(p.position for p in scenario.cast)]
    given = stems(" ".join([*expected, _GRAMMAR]))
    telling = {stem: weight for stem, weight in stems(fact).items() if stem not in given} or stems(fact)
    numbers, enough = set(filter(str.isdigit, telling)), share * sum(telling.values())
    for turn in turns:
        for passage in _passages(turn.text):
            if numbers <= passage and sum(telling[stem] for stem in telling.keys() & passage) >= enough > 0:
                return turn
    return None


@lru_cache(maxsize=4096)
def _passages(text: str) -> Sequence[set[str]]:
    each = [set(stems(sentence)) for sentence in sentences(text)]
    return [first | second for first, second in pairwise([set(), *each])]
