"""Two-sided permutation tests of a difference: exact for small samples, and otherwise seeded."""

import math
from itertools import combinations, product

import numpy as np

from folkmoot.stats.design import Floats

EXACT_UP_TO = 2048  # arrangements
MOST_DRAWS, FEWEST_DRAWS = 4999, 199
NUMBERS_DRAWN = 2_000_000  # a large sample gets fewer draws, so that it takes no longer than a small one


def flip_signs(differences: Floats, seed: int) -> float:
    """Swap the two sides of a pair."""
    size, random = len(differences), np.random.default_rng(seed)
    if size <= math.log2(EXACT_UP_TO):
        signs = np.array(list(product((1, -1), repeat=size)))
    else:
        drawn = random.integers(2, size=(_draws(differences), size), dtype=np.int8) * 2 - 1
        signs = np.vstack([np.ones(size, np.int8), drawn])
    return _as_large_as_the_first(signs @ differences, differences)


def shuffle_levels(strata: list[tuple[Floats, Floats]], weights: Floats, seed: int) -> float:
    """Deal the scores out between the two levels again, within each setting of the other factors."""
    pooled, random = [np.concatenate(stratum) for stratum in strata], np.random.default_rng(seed)
    scores, size = np.concatenate(pooled), len(strata[0][0])
    if len(strata) == 1 and len(scores) < 100 and math.comb(len(scores), size) <= EXACT_UP_TO:
        sums = np.array(list(combinations(scores, size))).sum(axis=1)
        return _as_large_as_the_first(sums / size - (scores.sum() - sums) / (len(scores) - size), scores)
    differences = np.zeros(1 + _draws(scores))
    for (a, b), both, weight in zip(strata, pooled, weights, strict=True):
        dealt = np.vstack([both, random.permuted(np.tile(both, (_draws(scores), 1)), axis=1)])
        differences += weight * (dealt[:, : len(a)].mean(axis=1) - dealt[:, -len(b) :].mean(axis=1))
    return _as_large_as_the_first(differences, scores)


def _draws(scores: Floats) -> int:
    return max(FEWEST_DRAWS, min(MOST_DRAWS, NUMBERS_DRAWN // len(scores)))


def _as_large_as_the_first(differences: Floats, scores: Floats) -> float:
    """The first is the one observed. One that falls short of it only by rounding is a tie."""
    return float((np.abs(differences) >= abs(differences[0]) - 1e-11 * np.abs(scores).max()).mean())
