"""Counting ballots. Each rule returns every winner, so that a tie is never broken in silence."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

Rankings = Sequence[Sequence[str]]


def plurality(options: Sequence[str], rankings: Rankings) -> list[str]:
    firsts = Counter(ranking[0] for ranking in rankings)
    return [option for option in options if firsts[option] == max(firsts.values())]


def schulze(options: Sequence[str], rankings: Rankings) -> list[str]:
    """By winning votes. What a ballot leaves out comes equal last on it."""
    prefer: Counter[tuple[str, str]] = Counter()
    for ranking in rankings:
        below = set(options)
        for option in ranking:
            below.remove(option)
            prefer.update((option, other) for other in below)
    path = {(a, b): prefer[a, b] if prefer[a, b] > prefer[b, a] else 0 for a, b in product(options, repeat=2)}
    for via, a, b in product(options, repeat=3):
        path[a, b] = max(path[a, b], min(path[a, via], path[via, b]))
    return [a for a in options if all(path[a, b] >= path[b, a] for b in options)]
