"""Compare a study's conditions on all its outcomes."""

from collections.abc import Iterator, Sequence

import pandas as pd
from scipy import stats

from folkmoot.records.errors import InputError, suggest
from folkmoot.records.text import counted
from folkmoot.stats.compare import analyse, conclude, design_notes
from folkmoot.stats.comparison import ALPHA, Comparison, Contrast, Interval, StudyComparison
from folkmoot.stats.design import Control, Design, column
from folkmoot.stats.findings import finding

COUNTS = {"word", "words", "turns", "length", "tokens", "calls", "cost"}  # in a name: it is length itself


def compare_study(
    frame: pd.DataFrame,
    outcomes: Sequence[str],
    factors: Sequence[str],
    control: Control = None,
    primary: Sequence[str] = (),
    *,
    cluster: str = "scenario",
    alongside: Sequence[str] = (),
    seed: int = 42,
) -> StudyComparison:
    """Analyse a frame with a row a run, failed runs included, and the columns `cluster` and "replicate".

    Several scenarios are the clusters. Within a single one, conditions are paired by replicate.
    """
    primary = list(dict.fromkeys(primary))
    for name in primary:
        if name not in outcomes:
            raise InputError(f"The primary outcome '{name}' is not a score. {suggest(name, outcomes)}")
    pair = unit_of(frame, cluster)
    design = Design(frame, factors, control, pair)
    comparisons = [analyse(design, name, alongside, seed) for name in dict.fromkeys([*primary, *outcomes])]
    notes = list(design_notes(design))

    # With no outcome named beforehand, a finding has to stand out among them all.
    named = len(primary) or (1 if len(comparisons) == 1 else 0)
    confirmed = comparisons[:named] or [comparison.model_copy(deep=True) for comparison in comparisons]
    conclude(confirmed)
    for comparison in comparisons[named:]:
        comparison.exploratory = True
        conclude([comparison])

    if named:
        findings = [sentence for comparison in confirmed for sentence in comparison.findings]
    else:
        findings = [finding(c, claim) for c in confirmed for claim in c.claims if claim.detected]
        findings = findings or [_nothing_found(confirmed)]
        notes.append("No primary outcome was named, so the findings are corrected across all the outcomes.")
    announced = {(c.score, at) for c in confirmed for at, claim in enumerate(c.claims) if claim.detected}
    leads = [
        finding(comparison, claim)
        for comparison in comparisons[named:]
        for at, claim in enumerate(comparison.claims)
        if claim.detected and (comparison.score, at) not in announced
    ]
    if explored := len(comparisons) - named:
        notes.append(
            f"An exploratory outcome is corrected only within itself. Among {explored:,}, chance alone may "
            "give a lead: name it as primary in a new study before relying on it."
        )
    return StudyComparison(
        pair=pair,
        clusters=len(design.unit_levels),
        primary=primary,
        outcomes=comparisons,
        findings=findings,
        leads=leads,
        notes=notes,
    )


def unit_of(frame: pd.DataFrame, cluster: str = "scenario") -> str:
    return cluster if column(frame, cluster).nunique() > 1 else "replicate"


def cautions(runs: pd.DataFrame, outcome: Comparison, scale: Interval | None) -> Iterator[str]:
    """Whether a study's outcome sits at an end of its scale, or follows length."""
    name, runs = outcome.score, runs.dropna(subset=outcome.score)
    if scale and len(runs) > 3 and not any(claim.detected for claim in outcome.claims):
        for end, value in zip(("bottom", "top"), scale, strict=True):
            if ((runs[name] - value).abs() <= (scale[1] - scale[0]) / 10).mean() >= 0.9:
                yield f"{name} is at the {end} of its scale in nearly all runs, so it can hardly differ."
    if COUNTS.intersection(name.rpartition(".")[2].split("_")):
        return
    alike = runs.groupby(["scenario", *outcome.by])[[name, "words"]]
    apart, df = runs[[name, "words"]] - alike.transform("mean"), len(runs) - alike.ngroups - 1
    if abs(r := apart.round(9).corr().to_numpy()[0, 1]) >= 0.9 and stats.beta.sf(r**2, 0.5, df / 2) < 0.001:
        yield f"{name} does little but follow length: within a condition, r = {r:.2f} with words."
    elif lost := [c for c in outcome.contrasts if c.detected and _goes_with_length(runs, outcome, c)]:
        which = ", ".join(f"{c.factor} = {c.level}" for c in lost)
        yield f"{name} may only follow length: at equal words, no difference is detectable for {which}."


def _goes_with_length(runs: pd.DataFrame, outcome: Comparison, contrast: Contrast) -> bool:
    """Regress the units' differences in score on those in words: the intercept is the one at equal length."""
    means = runs.groupby([contrast.factor, unit_of(runs)])[[outcome.score, "words"]].mean()
    gaps = pd.DataFrame(means.xs(contrast.level) - means.xs(contrast.control)).dropna().round(9)
    score, words = gaps[outcome.score], gaps["words"]
    if len(words) < 3 or words.min() == words.max():
        return bool(words.all())
    fit, gap = stats.linregress(words, score), score.mean()
    lost = abs(fit.intercept) <= stats.t.isf(ALPHA / 2, len(words) - 2) * fit.intercept_stderr
    shrinks = fit.intercept / gap < 0.5 or fit.intercept_stderr > abs(gap)  # or lengths hardly overlap
    no_fluke = fit.pvalue < ALPHA or (contrast.p or 0) < ALPHA / 10
    return bool(lost and shrinks and no_fluke and stats.ttest_1samp(words, 0).pvalue < ALPHA)


def _nothing_found(comparisons: Sequence[Comparison]) -> str:
    if tested := sum(any(claim.p is not None for claim in c.claims) for c in comparisons):
        return (
            f"No detectable difference on the {counted(tested, 'outcome')} tested, "
            f"corrected for {counted(comparisons[0].family, 'test')}."
        )
    reasons = dict.fromkeys(claim.untested or "" for c in comparisons for claim in c.contrasts)
    return f"Nothing could be tested, because {', or '.join(reasons) or 'there is nothing to compare'}."
