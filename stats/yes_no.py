"""Outcomes that are yes or no: exact tests, and intervals that keep within what is possible."""

import math
from typing import Any

import numpy as np
from scipy import stats

from folkmoot.stats.comparison import ALPHA, Interval
from folkmoot.stats.design import Floats
from folkmoot.stats.permutation import flip_signs, shuffle_levels

MANY = 10  # answers: where a unit's score is the mean of so many, a t-test suits it


def is_yes_no(scores: Floats, *, with_ties: bool) -> bool:
    """`with_ties`: a tie counts as its chance of a yes."""
    found = np.unique(scores[~np.isnan(scores)])
    return len(found) > 1 and (with_ties or {*found} == {0, 1})


def bounded(interval: Interval, lowest: float) -> Interval:
    return max(float(interval[0]), lowest), min(float(interval[1]), 1)


def wilson(share: float, units: int) -> Interval:
    """scipy's takes only whole counts, and a tie is a fraction."""
    pull = stats.norm.isf(ALPHA / 2) ** 2 / units
    centre, margin = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return bounded(((centre - margin) / (1 + pull), (centre + margin) / (1 + pull)), 0)


def of_pairs(a: Floats, b: Floats, seed: int) -> dict[str, Any]:
    gains, losses = int((a > b).sum()), int((a < b).sum())
    if np.isin(a - b, (-1, 0, 1)).all():
        found = {
            "exact": "McNemar's exact",
            "p": stats.binomtest(gains, gains + losses).pvalue if gains + losses else 1,
        }
    else:
        found = {"exact": "permutation", "p": flip_signs((a - b)[a != b], seed) if gains + losses > 1 else 1}
    covariance = float(((a - a.mean()) * (b - b.mean())).mean())
    covariance -= min(max(covariance, 0), 0.5 / len(a))  # Newcombe's correction for continuity
    spread = float(a.std() * b.std())
    correlation = covariance / spread if spread > 1e-9 else 0
    return found | {"interval": _newcombe((a.mean(), len(a)), (b.mean(), len(b)), correlation)}


def of_strata(strata: list[tuple[Floats, Floats]], weights: Floats, seed: int) -> dict[str, Any]:
    scores = np.concatenate([sample for stratum in strata for sample in stratum])
    if len(strata) == 1 and np.isin(scores, (0, 1)).all():
        table = [[int(sample.sum()), int((1 - sample).sum())] for sample in strata[0]]
        found = {"exact": "Fisher's exact", "p": stats.fisher_exact(table).pvalue}
    else:
        found = {"exact": "permutation", "p": shuffle_levels(strata, weights, seed) if scores.any() else 1}
    a, b = (
        (weights @ [sample.mean() for sample in side], sum(map(len, side)))
        for side in zip(*strata, strict=True)
    )
    return found | {"interval": _newcombe(a, b, 0)}


def _newcombe(a: tuple[float, int], b: tuple[float, int], correlation: float) -> Interval:
    """For the difference of two shares, each with its units."""

    def margin(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    (low_a, high_a), (low_b, high_b), difference = wilson(*a), wilson(*b), a[0] - b[0]
    below, above = margin(a[0] - low_a, high_b - b[0]), margin(high_a - a[0], b[0] - low_b)
    return bounded((difference - below, difference + above), -1)
