"""Two-sided permutation tests of a difference: exact for small samples, and otherwise seeded."""

import math

import numpy as np
from scipy import stats

from folkmoot.stats.design import Floats

EXACT_UP_TO = 2048  # arrangements
MOST_DRAWS, FEWEST_DRAWS = 4999, 199
NUMBERS_DRAWN = 2_000_000  # a large sample gets fewer draws, so that it takes no longer than a small one


def flip_signs(differences: Floats, seed: int) -> float:
    """Swap the two sides of a pair."""
    size = _Size(np.ones(len(differences)), differences)
    if len(differences) <= math.log2(EXACT_UP_TO):
        exact = stats.permutation_test(
            (differences,), size, permutation_type="samples", alternative="greater", vectorized=True
        )
        return float(exact.pvalue)
    random = np.random.default_rng(seed)
    signs = random.integers(2, size=(_draws(differences), len(differences)), dtype=np.int8) * 2 - 1
    return _drawn(differences, signs * differences, size)


def shuffle_levels(strata: list[tuple[Floats, Floats]], weights: Floats, seed: int) -> float:
    """Deal the scores out between the two levels again, within each setting of the other factors."""
    pooled = [np.concatenate(stratum) for stratum in strata]
    scores = np.concatenate(pooled)
    shares = [
        np.repeat([weight / len(a), -weight / len(b)], [len(a), len(b)])
        for (a, b), weight in zip(strata, weights, strict=True)
    ]
    size = _Size(np.concatenate(shares), scores)
    if len(strata) == 1 and len(scores) < 100 and math.comb(len(scores), len(strata[0][0])) <= EXACT_UP_TO:
        exact = stats.permutation_test(
            strata[0],
            lambda a, b, axis: size(np.concatenate([a, b], axis), axis),
            alternative="greater",
            vectorized=True,
        )
        return float(exact.pvalue)
    random = np.random.default_rng(seed)
    dealt = [random.permuted(np.tile(stratum, (_draws(scores), 1)), axis=1) for stratum in pooled]
    return _drawn(scores, np.hstack(dealt), size)


class _Size:
    """The absolute weighted sum, rounded so that arrangements which tie are seen to tie."""

    def __init__(self, weights: Floats, scores: Floats) -> None:
        self.weights = weights / np.abs(scores).max()

    def __call__(self, scores: Floats, axis: int) -> Floats:
        return np.asarray(np.abs(np.moveaxis(scores, axis, -1) @ self.weights).round(11))


def _draws(scores: Floats) -> int:
    return max(FEWEST_DRAWS, min(MOST_DRAWS, NUMBERS_DRAWN // len(scores)))


def _drawn(scores: Floats, arrangements: Floats, size: _Size) -> float:
    test = stats.monte_carlo_test(
        scores,
        lambda size: arrangements,
        size,
        n_resamples=len(arrangements),
        alternative="greater",
        vectorized=True,
    )
    return float(test.pvalue)
