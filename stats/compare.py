"""Compare conditions on one score."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import stats
from threadpoolctl import threadpool_limits

from folkmoot.records.errors import InputError
from folkmoot.records.outcome import FAILED_TURNS, MISHAPS, SHARES, TIE_IS_A_SHARE
from folkmoot.records.text import counted
from folkmoot.stats.comparison import ALPHA, Comparison, Contrast, Effect, Group
from folkmoot.stats.contrasts import contrasts
from folkmoot.stats.correction import CORRECTED, corrected
from folkmoot.stats.design import Control, Design, Floats, is_noise, level_name
from folkmoot.stats.effects import effects
from folkmoot.stats.findings import finding
from folkmoot.stats.yes_no import bounded, is_yes_no, wilson

FEW_CLUSTERS = 5
UNEVEN_GAPS = 0.1  # between the largest and the smallest share of missing scores


def compare(
    frame: pd.DataFrame,
    score: str,
    by: str | Sequence[str],
    control: Control = None,
    pair: str | None = None,
    *,
    people: str | None = None,
    alongside: Sequence[str] = (),
    seed: int = 42,
) -> Comparison:
    """Compare the conditions that the columns in `by` name.

    `control` is a level, several levels, or a mapping of factor to level. Rows that share a value of `pair`
    are one cluster. The mean of each column in `alongside` is given for every condition. `people` is a column
    of people's codes for a random sample of the rows, by which the score is corrected.
    """
    design = Design(frame, [by] if isinstance(by, str) else by, control, pair)
    if people:
        if people in (score, pair, *(names := [factor.name for factor in design.factors])):
            raise InputError(f"'{people}' is named twice. People's codes need a column of their own.")
        judge, codes = (pd.Series(design.scores(name), name=name) for name in (score, people))
        condition = pd.Series([" / ".join(map(level_name, row)) for row in design.frame[names].to_numpy()])
        design.frame[score := score + CORRECTED] = corrected(judge, codes, condition)
    comparison = analyse(design, score, alongside, seed)
    comparison.notes[:0] = design_notes(design)
    conclude([comparison])
    return comparison


def analyse(design: Design, score: str, alongside: Sequence[str], seed: int) -> Comparison:
    """Everything but the correction and the findings, which depend on what else is being tested."""
    by = [factor.name for factor in design.factors]
    if score in (*by, design.pair):
        raise InputError(f"'{score}' cannot both be the score and divide the rows.")
    scores = design.scores(score)
    means = design.unit_means(scores)
    yes_no = is_yes_no(scores, with_ties=score == TIE_IS_A_SHARE)
    answers = (~np.isnan(scores)).sum() / (~np.isnan(means)).sum() if yes_no else None
    beside = {name: design.scores(name) for name in alongside if name not in MISHAPS}
    mishaps = {
        name: design.scores(name) for name in MISHAPS if name in design.frame and name not in (score, *by)
    }
    beside |= {name: counts for name, counts in mishaps.items() if name == FAILED_TURNS or (counts > 0).any()}
    with threadpool_limits(1, "blas"):  # on matrices so small, threads only wait for each other
        found_effects = list(effects(design, means, seed, answers))
        found_contrasts = list(contrasts(design, means, seed, answers))
    comparison = Comparison(
        score=score,
        by=by,
        pair=design.pair,
        clusters=len(means) if design.pair else None,
        groups=list(_groups(design, scores, means, beside, yes_no)),
        contrasts=found_contrasts,
        effects=found_effects,
    )
    if score in SHARES:
        for group in comparison.groups:
            group.interval = group.interval and bounded(group.interval, 0)
        for contrast in comparison.contrasts:
            contrast.interval = contrast.interval and bounded(contrast.interval, -1)
    comparison.notes = list(_gap_notes(comparison))
    return comparison


def conclude(comparisons: Sequence[Comparison]) -> None:
    """Apply Holm's correction to these comparisons as one family, and word their findings."""
    family = [claim for comparison in comparisons for claim in comparison.claims if claim.p is not None]
    for claim, adjusted in zip(family, _holm([_cautious_p(claim) for claim in family]), strict=True):
        claim.p_adjusted = adjusted
    for comparison in comparisons:
        comparison.family = len(family)
        comparison.findings = [finding(comparison, claim) for claim in comparison.claims]


def _holm(p_values: list[float]) -> list[float]:
    order = np.argsort(p_values)
    rising = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in rising[np.argsort(order)]]


def _cautious_p(claim: Contrast | Effect) -> float:
    return max(claim.p or 0, (claim.p_robust or 0) if isinstance(claim, Effect) else 0)


def design_notes(design: Design) -> Iterator[str]:
    units = len(design.unit_levels)
    if design.pair is None:
        yield "Each row counts as independent."
    else:
        yield (
            f"The unit is the {design.pair}: {counted(units, 'cluster')}, "
            f"{'with conditions paired within each' if design.within else 'each in one condition'}. "
            "Rows of one cluster and condition count once, as their mean."
        )
        if 1 < units < FEW_CLUSTERS:
            yield f"With only {units} clusters, only a large and steady difference can be detected."
    if any(str(name).endswith(CORRECTED) for name in design.frame):
        yield "A score corrected by people holds only if what they coded was drawn at random."
    if design.unplaced:
        yield f"Left out for lack of a level or a cluster: {counted(design.unplaced, 'row')}."
    for factor in design.factors:
        if len(factor.levels) == 1:
            yield f"{factor.name} has only the level {factor.levels[0]}, so it is not compared."
    if empty := math.prod(len(factor.levels) for factor in design.factors) - len(design.conditions):
        yield (
            f"No rows for {counted(empty, 'combination')} of levels. "
            "Two levels are compared only where both occur with the same other levels."
        )


def _groups(
    design: Design, scores: Floats, means: Floats, alongside: dict[str, Floats], yes_no: bool
) -> Iterator[Group]:
    for place, condition in enumerate(design.conditions):
        rows = np.flatnonzero(design.condition == place)
        scored = rows[~np.isnan(scores[rows])]
        units = means[np.unique(design.unit[scored]), design.cell[rows[0]]]
        levels = {f.name: f.levels[level] for f, level in zip(design.factors, condition, strict=True)}
        group = Group(
            level=" / ".join(levels.values()) or "all",
            levels=levels,
            n=len(scored),
            missing=len(rows) - len(scored),
            units=len(units),
            mean=_mean(units),
            sd=units.std(ddof=1) if len(units) > 1 else None,
            alongside={name: _mean(values[rows]) for name, values in alongside.items()},
        )
        if group.sd and not is_noise(units - units.mean(), units):
            margin = stats.t.isf(ALPHA / 2, len(units) - 1) * group.sd / len(units) ** 0.5
            group.interval = (float(units.mean() - margin), float(units.mean() + margin))
        if yes_no and len(units):
            averaged = group.interval if group.n > group.units else None
            group.interval = bounded(averaged, 0) if averaged else wilson(units.mean(), len(units))
        yield group


def _mean(values: Floats) -> float | None:
    return None if np.isnan(values).all() else float(np.nanmean(values))


def _gap_notes(comparison: Comparison) -> Iterator[str]:
    groups = comparison.groups
    if missing := sum(group.missing for group in groups):
        yield f"Missing and left out: {missing:,} of {counted(missing + sum(g.n for g in groups), 'score')}."
    share = {group.level: group.missing / (group.n + group.missing) for group in groups}
    fewest, most = min(share, key=share.__getitem__), max(share, key=share.__getitem__)
    if missing > 1 and share[most] - share[fewest] > UNEVEN_GAPS:
        yield (
            f"Scores are missing unevenly, from {share[fewest]:.0%} ({fewest}) "
            f"to {share[most]:.0%} ({most}), which can fake or hide an effect."
        )
    if any(c.test == "paired" and c.units != comparison.clusters for c in comparison.contrasts):
        yield "A paired difference uses only the clusters with both scores, so it may not match the means."
