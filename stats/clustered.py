"""Weighted means, and intervals that treat each table as one observation: the jackknife."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from folkmoot.stats.comparison import ALPHA

Numbers = NDArray[np.float64]


class Estimate(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan


class Clusters:
    def __init__(self, of_each: list[str], weights: list[float]) -> None:
        names, self._place = np.unique(of_each, return_inverse=True)
        self._count, self.weights = len(names), np.array(weights)

    def sums(self, values: Numbers) -> Numbers:
        """First over everyone, then without each cluster in turn. NaN adds nothing."""
        parts = np.bincount(self._place, np.nan_to_num(values) * self.weights, self._count)
        return np.add(np.concatenate([[0], -parts]), parts.sum())

    def means(self, values: Numbers) -> Numbers:
        """Laid out as `sums`, so that arithmetic on them gives any statistic with each cluster left out."""
        weight = self.sums(np.isfinite(values).astype(float))
        return np.divide(self.sums(values), np.where(weight > 1e-12 * weight[0], weight, np.nan))

    def estimate(self, statistic: Numbers, among: Numbers) -> Estimate:
        """`among` is NaN for those who had no part in it."""
        from scipy.special import stdtrit

        whole, without = float(statistic[0]), statistic[1:][np.unique(self._place[np.isfinite(among)])]
        if (count := len(without)) < 2:
            return Estimate(whole)
        error = np.sqrt((count - 1) / count * ((without - whole) ** 2).sum())
        margin = float(stdtrit(count - 1, 1 - ALPHA / 2) * error)
        return Estimate(whole, whole - margin, whole + margin)
