"""Main effects and interactions, by Type II sums of squares, which suit unbalanced and empty cells.

The part of an effect that lies within units is first estimated in each unit alone. The test then sets those
estimates against their own spread, so scenarios that respond differently are noise, not evidence.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import stats
from statsmodels.regression.linear_model import OLS

from folkmoot.stats.comparison import Effect
from folkmoot.stats.design import Codes, Design, Floats, combinations, is_noise, unit_scores
from folkmoot.stats.permutation import flip_signs
from folkmoot.stats.yes_no import MANY

TOLERANCE = 1e-8  # for ranks of matrices of zeros and ones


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
    rest = _other_terms(cells, term)
    basis = _basis(_apart_from(rest, _indicators(cells[:, term])))
    estimates = np.full((len(means), basis.shape[1]), np.nan)
    patterns, pattern = combinations((~np.isnan(means)).astype(np.intp))
    for place, scored in enumerate(patterns.astype(bool)):
        if basis.size and scored.any():
            visible = _apart_from(rest[scored], basis[scored])
            if _basis(visible).shape[1] == basis.shape[1]:
                units = pattern == place
                estimates[units] = means[units][:, scored] @ np.linalg.pinv(visible).T
    return estimates


def _test(estimates: Floats, levels: Codes, term: Sequence[int], means: Floats) -> dict[str, Any]:
    """Whether the estimates differ by `term` between units or, for an empty term, differ from zero."""
    if not estimates.size:
        return {"untested": "too many conditions are empty to tell it from the other effects"}
    groups, group = combinations(levels)
    sizes = np.bincount(group)
    root = np.sqrt(sizes)[:, None]
    own = root * _indicators(groups[:, term])
    basis = _basis(_apart_from(root * _other_terms(groups, term), own) if term else own)
    hypothesis = (root * basis).T  # the sums of the groups' means that are zero if there is no effect
    df, df_error = len(hypothesis), len(estimates) - len(groups)
    if not df:
        return {"untested": "too many conditions are empty to tell it from the other effects"}
    if not df_error:
        return {"untested": "there is only one score for each condition"}
    members = np.eye(len(groups))[group]
    centres = members.T @ estimates / sizes[:, None]
    residuals = estimates - centres[group]
    if is_noise(residuals, means):
        return {"untested": "it does not vary"}

    width = estimates.shape[1]
    if width == 1:
        fit = OLS(estimates[:, 0], members).fit()
        test = fit.f_test(hypothesis)
        found = {"f": test.fvalue, "df": df, "df_error": df_error, "p": test.pvalue}
        if term and sizes.min() > 1:
            spread = hypothesis @ fit.cov_HC3 @ hypothesis.T
            if np.linalg.matrix_rank(spread, rtol=TOLERANCE) == df:
                # Welch's degrees of freedom, since a small group that varies most has an unsure error.
                shares = np.diag(hypothesis.T @ np.linalg.solve(spread, hypothesis) @ fit.cov_HC3)
                welch_df = df * (df + 2) / (3 * (shares**2 / (sizes - 1)).sum())
                robust = fit.f_test(hypothesis, cov_p=fit.cov_HC3).fvalue
                found["p_robust"] = stats.f.sf(robust, df, min(welch_df, df_error))
        return found

    # Repeated measures. statsmodels' AnovaRM takes no gaps and has no Greenhouse-Geisser correction.
    errors = residuals.T @ residuals
    f = ((hypothesis @ centres) ** 2).sum() / df / (np.trace(errors) / df_error)
    corrected = np.trace(errors) ** 2 / (errors**2).sum()
    return {
        "f": f,
        "df": df * width,
        "df_error": df_error * width,
        "p": stats.f.sf(f, df * width, df_error * width),
        "p_robust": stats.f.sf(f, df * corrected, df_error * corrected),
    }


def _indicators(codes: Codes) -> Floats:
    distinct, which = combinations(codes)
    return np.eye(len(distinct))[which]


def _other_terms(codes: Codes, term: Sequence[int]) -> Floats:
    """Every term that does not contain this one."""
    return np.hstack([_indicators(np.delete(codes, factor, axis=1)) for factor in term])


def _basis(columns: Floats) -> Floats:
    directions, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return directions[:, lengths > TOLERANCE]


def _apart_from(known: Floats, columns: Floats) -> Floats:
    basis = _basis(known)
    return np.asarray(columns - basis @ (basis.T @ columns))
