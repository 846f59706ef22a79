"""Results as tables of text, for the terminal and for reports."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from folkmoot.records.numbers import NOTHING, number
from folkmoot.stats.comparison import Comparison
from folkmoot.stats.findings import p_value, span

if TYPE_CHECKING:
    from folkmoot.stats.agreement import Agreement

COEFFICIENTS = {
    "exact": "Exact agreement",
    "kappa": "Cohen's kappa",
    "kappa_linear": "Weighted kappa, linear",
    "kappa_quadratic": "Weighted kappa, quadratic",
    "alpha_nominal": "Krippendorff's alpha, nominal",
    "alpha_ordinal": "Krippendorff's alpha, ordinal",
    "alpha_interval": "Krippendorff's alpha, interval",
    "pearson": "Pearson's r",
    "spearman": "Spearman's rho",
    "macro_f1": "Macro-F1",
}


class Layout(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # the rest hold numbers


def comparison_tables(comparison: Comparison) -> Iterator[Layout]:
    """The means, then the contrasts and the effects if there are any."""
    clusters = ["clusters"] if comparison.pair else []
    yield Layout(
        f"Means of {comparison.score}",
        [
            " / ".join(comparison.by),
            *("n", "missing", *clusters, "mean", "95% interval"),
            *comparison.groups[0].alongside,
        ],
        [
            [
                group.level,
                *(f"{count:,}" for count in (group.n, group.missing, *[group.units] * len(clusters))),
                *(number(group.mean), span(group.interval)),
                *map(number, group.alongside.values()),
            ]
            for group in comparison.groups
        ],
    )
    if comparison.contrasts:
        tests = dict.fromkeys(c.test_name for c in comparison.contrasts)
        yield Layout(
            f"Differences from the control ({' and '.join(tests)})",
            ["contrast", "n", "difference", "95% interval", "g", "p", "p perm.", "p Holm"],
            [
                [
                    f"{f'{c.factor}: ' if len(comparison.by) > 1 else ''}{c.level} vs {c.control}",
                    *(f"{c.units:,}", number(c.difference, signed=True), span(c.interval)),
                    number(c.effect_size),
                    *map(p_value, (c.p, c.p_permutation, c.p_adjusted)),
                ]
                for c in comparison.contrasts
            ],
        )
    if any(effect.p is not None for effect in comparison.effects):
        yield Layout(
            "Main effects and interactions" if len(comparison.effects) > 1 else "Main effect",
            ["effect", "n", "F", "df", "p", "p robust", "p Holm"],
            [
                [
                    *(e.name, f"{e.units:,}", number(e.f), f"{e.df}, {e.df_error}" if e.df else NOTHING),
                    *map(p_value, (e.p, e.p_robust, e.p_adjusted)),
                ]
                for e in comparison.effects
            ],
        )


def agreement_tables(agreement: Agreement) -> Iterator[Layout]:
    """The coefficients, then the confusion table if the codes are few enough."""
    yield Layout(
        f"{agreement.first} against {agreement.second} (n = {agreement.n:,})",
        ["measure", "value", "95% interval"],
        [
            [label, number(value), span(agreement.intervals.get(name))]
            for name, label in COEFFICIENTS.items()
            if (value := getattr(agreement, name)) is not None
        ],
    )
    if agreement.codes:
        yield Layout(
            f"Rows: {agreement.first}. Columns: {agreement.second}.",
            ["", *agreement.codes],
            [[code, *map(str, row)] for code, row in zip(agreement.codes, agreement.confusion, strict=True)],
        )
