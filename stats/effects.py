"""Main effects and interactions, by Type II sums of squares, which suit unbalanced and empty cells.

The part of an effect that lies within units is first estimated in each unit alone. The test then sets those
estimates against their own spread, so scenarios that respond differently are noise, not evidence.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import stats

from folkmoot.stats.comparison import Effect
from folkmoot.stats.design import Codes, Design, Floats, combinations, is_noise, unit_scores
from folkmoot.stats.permutation import flip_signs
from folkmoot.stats.yes_no import MANY

TOLERANCE = 1e-8  # for ranks of matrices of zeros and ones
TOO_EMPTY = "too many conditions are empty to tell it from the other effects"


def effects(design: Design, means: Floats, seed: int, answers: float | None) -> Iterator[Effect]:
    """`answers` is as for `contrasts`."""
    few = answers is not None and answers * means.shape[1] < 2 * MANY
    varied = [place for place, factor in enumerate(design.factors) if len(factor.levels) > 1]
    for order in range(1, len(varied) + 1):
        for term in itertools.combinations(varied, order):
            within = [place for place in term if place in design.within]
            between = [place for place in term if place not in design.within]
            estimates = _in_each_unit(means, design.cells, within) if within else unit_scores(means)[:, None]
            usable = ~np.isnan(estimates).any(axis=1)
            found = _test(estimates[usable], design.unit_levels[usable], between, means)
            if few and not between and found.get("df") == 1:
                found["p_robust"] = flip_signs(estimates[usable, 0], seed)
            yield Effect(factors=[design.factors[place].name for place in term], units=usable.sum(), **found)


def _in_each_unit(means: Floats, cells: Codes, term: Sequence[int]) -> Floats:
    """A row a unit and a column a degree of freedom. NaN for a unit with too many gaps to show the term."""
    anywhere = ~np.isnan(means).all(axis=0)
    means, cells = means[:, anywhere], cells[anywhere]
    if not len(cells):
        return np.full((len(means), 1), np.nan)
    free = _free_of_other_terms(cells, term)
    basis = _basis(free.T @ _indicators(cells[:, term]))  # the term, as sums of the columns of `free`
    estimates = np.full((len(means), basis.shape[1]), np.nan)
    if not basis.size:
        return estimates
    seen = np.nan_to_num(means) @ free
    patterns, pattern = combinations(np.isnan(means).astype(np.intp))
    for place, gaps in enumerate(patterns.astype(bool)):
        hidden = _basis(free[gaps].T)
        visible = basis - hidden @ (hidden.T @ basis)
        if _basis(visible).shape[1] == basis.shape[1]:
            estimates[pattern == place] = seen[pattern == place] @ np.linalg.pinv(visible).T
    return estimates


def _test(estimates: Floats, levels: Codes, term: Sequence[int], means: Floats) -> dict[str, Any]:
    """Whether the estimates differ by `term` between units or, for an empty term, differ from zero."""
    if not estimates.size:
        return {"untested": TOO_EMPTY}
    groups, group = combinations(levels)
    sizes = np.bincount(group)
    root = np.sqrt(sizes)[:, None]
    free = _basis(_free_of_other_terms(groups, term) / root)
    basis = free @ _basis(free.T @ (root * _indicators(groups[:, term])))
    hypothesis = (root * basis).T  # the sums of the groups' means that are zero if there is no effect
    df, df_error = len(hypothesis), len(estimates) - len(groups)
    if not df:
        return {"untested": TOO_EMPTY}
    if not df_error:
        return {"untested": "there is only one score for each condition"}
    centres = np.column_stack([np.bincount(group, column) / sizes for column in estimates.T])
    residuals = estimates - centres[group]
    if is_noise(residuals, means):
        return {"untested": "it does not vary"}

    width, sums, errors = estimates.shape[1], hypothesis @ centres, residuals.T @ residuals
    f = (sums**2).sum() / df / (np.trace(errors) / df_error)
    found = {"f": f, "df": df * width, "df_error": df_error * width}
    found["p"] = stats.f.sf(f, df * width, df_error * width)
    if width > 1:  # repeated measures, with the Greenhouse-Geisser correction
        corrected = np.trace(errors) ** 2 / (errors**2).sum()
        found["p_robust"] = stats.f.sf(f, df * corrected, df_error * corrected)
    elif term and sizes.min() > 1:
        variances = np.bincount(group, residuals[:, 0] ** 2) / (sizes - 1) ** 2  # of each mean, by HC3
        spread = (hypothesis * variances) @ hypothesis.T
        if np.linalg.matrix_rank(spread, rtol=TOLERANCE) == df:
            # Welch's degrees of freedom, since a small group that varies most has an unsure error.
            shares = (hypothesis * np.linalg.solve(spread, hypothesis)).sum(axis=0) * variances
            welch_df = df * (df + 2) / (3 * (shares**2 / (sizes - 1)).sum())
            robust = (sums * np.linalg.solve(spread, sums)).sum() / df
            found["p_robust"] = stats.f.sf(robust, df, min(welch_df, df_error))
    return found


def _free_of_other_terms(cells: Codes, term: Sequence[int]) -> Floats:
    """Orthonormal columns of weights for the cells, in which only terms that contain this one show."""
    return _summing_to_zero(tuple(map(tuple, cells.tolist())), tuple(term))


@lru_cache(maxsize=128)
def _summing_to_zero(cells: tuple[tuple[int, ...], ...], factors: tuple[int, ...]) -> Floats:
    """Along each of the factors. Each narrows the columns of those before it, so high orders cost little."""
    if not factors:
        return np.eye(len(cells))
    wider = _summing_to_zero(cells, factors[:-1])
    sums = _indicators(np.delete(cells, factors[-1], axis=1)).T @ wider
    _, lengths, directions = np.linalg.svd(sums)
    return np.asarray(wider @ directions[(lengths > TOLERANCE).sum() :].T)


def _indicators(codes: Codes) -> Floats:
    distinct, which = combinations(codes)
    return np.eye(len(distinct))[which]


def _basis(columns: Floats) -> Floats:
    directions, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return directions[:, lengths > TOLERANCE]
