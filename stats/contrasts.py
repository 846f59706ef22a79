"""Each level against its factor's control: a t-test, an effect size and a permutation test."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import stats

from folkmoot.stats.comparison import ALPHA, Contrast
from folkmoot.stats.design import Codes, Design, Floats, combinations, is_noise, unit_scores
from folkmoot.stats.permutation import flip_signs, shuffle_levels
from folkmoot.stats.yes_no import MANY, bounded, of_pairs, of_strata

Found = dict[str, Any]  # fields of a Contrast


def contrasts(design: Design, means: Floats, seed: int, answers: float | None) -> Iterator[Contrast]:
    """`answers`, for an outcome that is yes or no, is how many of them each of the `means` is of."""
    for place, factor in enumerate(design.factors):
        paired = place in design.within
        for level, name in enumerate(factor.levels):
            if level == factor.control:
                continue
            matched = _matched(design.cells if paired else design.unit_levels, place, level, factor.control)
            found = (_paired if paired else _welch)(means, matched, seed, answers)
            yield Contrast(
                factor=factor.name,
                level=name,
                control=factor.levels[factor.control],
                test="paired" if paired else "welch",
                **found,
            )


def _matched(codes: Codes, factor: int, level: int, control: int) -> list[tuple[Codes, Codes]]:
    """The rows of `codes` at the level and at the control, for each setting of the other factors."""
    rows = np.flatnonzero(np.isin(codes[:, factor], (level, control)))
    settings, setting = combinations(np.delete(codes[rows], factor, axis=1))
    at_level = codes[rows, factor] == level
    return [(rows[(setting == s) & at_level], rows[(setting == s) & ~at_level]) for s in range(len(settings))]


def _paired(means: Floats, matched: list[tuple[Codes, Codes]], seed: int, answers: float | None) -> Found:
    cells = np.array([(a[0], b[0]) for a, b in matched if len(a) and len(b)], dtype=np.intp).reshape(-1, 2)
    gaps = means[:, cells[:, 0]] - means[:, cells[:, 1]]
    usable = ~np.isnan(gaps).all(axis=1)
    gaps = gaps[usable]
    if not len(gaps):
        return {"units": 0, "untested": "no pair has a score on both sides"}
    differences = np.nanmean(gaps, axis=1)
    found: Found = {"units": len(differences), "difference": differences.mean()}
    if len(differences) == 1:
        return found | {"untested": "there is only one pair of scores"}
    if is_noise(differences - differences.mean(), means):
        found["untested"] = "the difference does not vary"
    else:
        spread = _pooled_variance([scores[~np.isnan(scores)] for scores in means.T[cells.ravel()]])
        found |= _t_test(differences.mean(), stats.sem(differences), len(differences) - 1)
        found["effect_size"] = _hedges_g(differences.mean(), spread, 2 * len(differences) - 2)
        found["p_permutation"] = flip_signs(differences, seed)
    if answers is None:
        return found
    a, b = (np.nanmean(means[usable][:, side] + 0 * gaps, axis=1) for side in cells.T)  # of whole pairs only
    return _for_yes_no(found, of_pairs(a, b, seed), answers * len(cells))


def _welch(means: Floats, matched: list[tuple[Codes, Codes]], seed: int, answers: float | None) -> Found:
    scores = unit_scores(means)
    scored = ~np.isnan(scores)
    strata = [(scores[a[scored[a]]], scores[b[scored[b]]]) for a, b in matched]
    strata = [(a, b) for a, b in strata if len(a) and len(b)]
    if not strata:
        return {"units": 0, "untested": "there are no scores to set side by side"}
    # These weights give the difference that a regression on the other factors gives.
    weights = np.array([len(a) * len(b) / (len(a) + len(b)) for a, b in strata])
    weights /= weights.sum()
    difference = float(weights @ [a.mean() - b.mean() for a, b in strata])
    samples = [sample for stratum in strata for sample in stratum]
    found: Found = {"units": sum(map(len, samples)), "difference": difference}
    if any(max(map(len, side)) == 1 for side in zip(*strata, strict=True)):
        return found | {"untested": "there is only one score for a condition"}
    if is_noise(np.concatenate([sample - sample.mean() for sample in samples]), scores):
        found["untested"] = "the scores do not vary within a condition"
    else:
        found |= _welch_across_strata(difference, samples, np.repeat(weights, 2))
        found["effect_size"] = _hedges_g(difference, _pooled_variance(samples), found["units"] - len(samples))
        found["p_permutation"] = shuffle_levels(strata, weights, seed)
    if answers is None:
        return found
    return _for_yes_no(found, of_strata(strata, weights, seed), answers * means.shape[1])


def _for_yes_no(by_t: Found, exact: Found, answers: float) -> Found:
    """The more answers a unit's score is the mean of, the more of the t-test stands."""
    if "p" in by_t and answers > 1:
        exact["interval"] = bounded(by_t["interval"], -1)
        if answers >= MANY:
            return by_t | {"interval": exact["interval"]}
    return by_t | {"untested": None, "t": None, "df": None} | exact


def _welch_across_strata(difference: float, samples: list[Floats], weights: Floats) -> Found:
    """Welch's test for a sum of many means, which scipy lacks. A lone score borrows the pooled variance."""
    sizes = np.array([len(sample) for sample in samples])
    pooled = _pooled_variance(samples)
    shares = weights**2 * np.array([s.var(ddof=1) if len(s) > 1 else pooled for s in samples]) / sizes
    df = min(shares.sum() ** 2 / (shares**2 / np.maximum(sizes - 1, 1)).sum(), (sizes - 1).sum())
    return _t_test(difference, math.sqrt(shares.sum()), float(df))


def _t_test(difference: float, error: float, df: float) -> Found:
    t, interval = difference / error, stats.t.interval(1 - ALPHA, df, difference, error)
    return {"t": t, "df": df, "p": 2 * stats.t.sf(abs(t), df), "interval": interval}


def _pooled_variance(samples: list[Floats]) -> float:
    varied = [sample for sample in samples if len(sample) > 1]
    return float(sum(s.var() * len(s) for s in varied) / max(sum(len(s) - 1 for s in varied), 1))


def _hedges_g(difference: float, variance: float, df: int) -> float | None:
    return difference / math.sqrt(variance) * (1 - 3 / (4 * df - 1)) if variance else None
