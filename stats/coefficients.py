"""Coefficients of agreement, for many resamples at once.

The libraries take one sample a call, and a thousand calls of each would take many seconds. The tests hold
these to scikit-learn, krippendorff and scipy.
"""

import numpy as np
from scipy.sparse import csr_array

from folkmoot.stats.design import Codes, Floats


def coefficients(counts: Floats, pairs: Codes, size: int, scale: Floats | None) -> dict[str, Floats]:
    """Each coefficient for each row of `counts`, or NaN where it is undefined.

    `pairs` has a row for each distinct pair of codes, as places among `size` codes, and `counts` says how
    often each occurs in a sample. `scale` holds the codes' values in rising order, if they are numbers.
    """
    n = counts.sum(axis=1)
    share = counts / n[:, None]
    a, b = pairs.T
    by_a, by_b = _totals(counts, a, size) / n[:, None], _totals(counts, b, size) / n[:, None]
    pooled = (by_a + by_b) / 2
    matches = _totals(share * (a == b), a, size)
    observed = 1 - matches.sum(axis=1)
    small_sample = (2 * n - 1) / (2 * n)  # Krippendorff draws two values without replacement

    def alpha(values: Floats) -> Floats:
        squares = (share * (values[:, a] - values[:, b]) ** 2).sum(axis=1)
        variance = (pooled * _centred(values, pooled) ** 2).sum(axis=1)
        return np.asarray(1 - small_sample * _ratio(squares, 2 * variance))

    def correlation(of_a: Floats, of_b: Floats) -> Floats:
        x, y = _centred(of_a, by_a)[:, a], _centred(of_b, by_b)[:, b]
        variances = (share * x**2).sum(axis=1) * (share * y**2).sum(axis=1)
        return _ratio((share * x * y).sum(axis=1), np.sqrt(variances))

    found = {
        "exact": 1 - observed,
        "kappa": 1 - _ratio(observed, 1 - (by_a * by_b).sum(axis=1)),
        "macro_f1": np.nanmean(_ratio(matches, pooled), axis=1),
        "alpha_nominal": 1 - small_sample * _ratio(observed, 1 - (pooled**2).sum(axis=1)),
    }
    if scale is None:
        return found
    scale = (scale - scale[0]) / (scale[-1] - scale[0] or 1)
    gaps = np.abs(scale[a] - scale[b])
    below_a, below_b = by_a.cumsum(axis=1)[:, :-1], by_b.cumsum(axis=1)[:, :-1]
    chance_gap = (below_a + below_b - 2 * below_a * below_b) @ np.diff(scale)
    chance_square = (by_a + by_b) @ scale**2 - 2 * (by_a @ scale) * (by_b @ scale)
    return found | {
        "kappa_linear": 1 - _ratio(share @ gaps, chance_gap),
        "kappa_quadratic": 1 - _ratio(share @ gaps**2, chance_square),
        "alpha_ordinal": alpha(_midranks(pooled)),
        "alpha_interval": alpha(scale[None]),
        "pearson": correlation(scale[None], scale[None]),
        "spearman": correlation(_midranks(by_a), _midranks(by_b)),
    }


def _totals(counts: Floats, codes: Codes, size: int) -> Floats:
    members = csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)), shape=(len(codes), size))
    return np.asarray(counts @ members)


def _centred(values: Floats, shares: Floats) -> Floats:
    return np.asarray(values - (values * shares).sum(axis=1, keepdims=True))


def _midranks(shares: Floats) -> Floats:
    return np.asarray(shares.cumsum(axis=1) - shares / 2)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(top / np.where(bottom > 1e-14, bottom, np.nan))
