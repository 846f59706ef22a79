"""Compare a study's conditions on all its outcomes."""

from collections.abc import Sequence

import pandas as pd

from folkmoot.records.errors import InputError, suggest
from folkmoot.records.text import counted
from folkmoot.stats.compare import analyse, conclude, design_notes
from folkmoot.stats.comparison import Comparison, StudyComparison
from folkmoot.stats.design import Control, Design, column
from folkmoot.stats.findings import finding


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


def _nothing_found(comparisons: Sequence[Comparison]) -> str:
    if tested := sum(any(claim.p is not None for claim in c.claims) for c in comparisons):
        return (
            f"No detectable difference on the {counted(tested, 'outcome')} tested, "
            f"corrected for {counted(comparisons[0].family, 'test')}."
        )
    reasons = dict.fromkeys(claim.untested or "" for c in comparisons for claim in c.contrasts)
    return f"Nothing could be tested, because {', or '.join(reasons) or 'there is nothing to compare'}."
