"""Findings in plain words, the same in the terminal and in reports."""

from folkmoot.records.numbers import NOTHING, number
from folkmoot.records.outcome import MISHAPS
from folkmoot.stats.comparison import ALPHA, Comparison, Contrast, Effect, Interval


def span(interval: Interval | None) -> str:
    return NOTHING if interval is None else f"{number(interval[0])} to {number(interval[1])}"


def p_value(p: float | None) -> str:
    return NOTHING if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def finding(comparison: Comparison, claim: Contrast | Effect) -> str:
    sentence = (
        _contrast(comparison, claim) if isinstance(claim, Contrast) else _interaction(comparison, claim)
    )
    sentence += "".join(_mishap(comparison, claim, name) for name in MISHAPS)
    return f"{comparison.score}{' (exploratory)' if comparison.exploratory else ''}: {sentence}."


def _mishap(comparison: Comparison, claim: Contrast | Effect, name: str) -> str:
    """In the same sentence, since that is what gets quoted."""
    groups = comparison.groups
    if isinstance(claim, Contrast):
        groups = [group for group in groups if group.levels[claim.factor] in (claim.level, claim.control)]
    failed = {group.level: group.alongside.get(name) or 0 for group in groups}
    if not failed[most := max(failed, key=failed.__getitem__)]:
        return ""
    fewest = min((level for level in failed if level != most), key=failed.__getitem__, default=most)
    extent = f"{number(failed[most])} a run in {most}, against {number(failed[fewest])} in {fewest}"
    return f", but {MISHAPS[name]} could {'explain this' if claim.detected else 'hide an effect'} ({extent})"


def _contrast(comparison: Comparison, contrast: Contrast) -> str:
    level, control = f"{contrast.factor} = {contrast.level}", contrast.control
    difference = number(contrast.difference, signed=True)
    if contrast.difference is None:
        return f"{level} cannot be compared with {control}, because {contrast.untested}"
    if contrast.untested:
        return f"{level} against {control} gave {difference}, with no test, because {contrast.untested}"
    evidence = f"95% interval {span(contrast.interval)}; {_p(comparison, contrast)}"
    if not contrast.detected:
        # Its interval then leaves out zero, which would otherwise read as a contradiction.
        after = " after correction" if contrast.p is not None and contrast.p < ALPHA else ""
        if not after and contrast.interval and contrast.interval[0] * contrast.interval[1] > 0:
            after = " by the exact test"
        return f"no detectable difference between {level} and {control}{after} ({difference}, {evidence})"
    direction = "higher" if contrast.difference > 0 else "lower"
    return f"{direction} with {level} than with {control} ({difference}, {evidence})"


def _interaction(comparison: Comparison, effect: Effect) -> str:
    if effect.untested:
        return f"the interaction {effect.name} has no test, because {effect.untested}"
    evidence = f"F({effect.df}, {effect.df_error}) = {number(effect.f)}; {_p(comparison, effect)}"
    if not effect.detected:
        return f"no detectable interaction {effect.name} ({evidence})"
    first, *others = effect.factors
    return f"the effect of {first} depends on {' and '.join(others)} ({evidence})"


def _p(comparison: Comparison, claim: Contrast | Effect) -> str:
    shown = p_value(claim.p_adjusted)
    correction = f", corrected for {comparison.family:,} tests" if comparison.family > 1 else ""
    return f"p {shown.replace('<', '< ') if '<' in shown else f'= {shown}'}{correction}"
