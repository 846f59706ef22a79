"""A study's figures."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING

from folkmoot.records.numbers import number
from folkmoot.reports.drawing import (
    ACCENT,
    INK,
    MUTED,
    PAPER,
    Chart,
    label,
    marker,
    name_rows,
    plot_area,
    shade_cells,
    wrapped,
)
from folkmoot.reports.study import StudyView
from folkmoot.reports.wording import minus
from folkmoot.stats.comparison import Comparison, Contrast, Group

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_POINTS = 3000  # in one figure
MOST_ROWS = 40  # conditions with a distribution, or outcomes in the heat map
MOST_CONTRASTS = 12
MOST_INTERACTIONS = 3
FEWEST_FOR_A_SHAPE = 5
STRONG = 1.5  # Hedges' g at the ends of the heat map's colours


def outcome_charts(study: StudyView, outcome: Comparison) -> list[Chart]:
    score = outcome.score
    name = f"{study.scored.index(outcome) + 1}-{re.sub(r'[^a-z0-9]+', '-', score.lower())[:60]}"
    groups = {study.record.condition_of(group.levels): group for group in outcome.groups}
    runs = {each: study.values(each, score) for each in study.conditions if each in groups}
    rows = [(groups[each], [value for _, value in found]) for each, found in runs.items()]
    caption = "A small dot is a run, and a large one the mean."
    if any(group.interval for group in outcome.groups):
        caption += f" Its line is a 95% interval over {outcome.pair}s."
    if max(len(values) for _, values in rows) > (most := MOST_POINTS // len(rows)):
        caption += f" At most {most:,} runs a condition are drawn, at random."
    drawn = [Random(0).sample(found, min(len(found), most)) for found in runs.values()]
    points = sorted((row, value, slot.run, slot) for row, found in enumerate(drawn) for slot, value in found)
    dots = [] if study.public else [slot for *_, slot in points]
    draw = partial(_means, outcome, rows, [point[:2] for point in points])
    charts = [Chart(f"means-{name}", f"Means of {score}", caption, draw, dots)]

    varied = [factor for factor, levels in study.record.factors.items() if len(levels) > 1]
    for place, pair in enumerate(list(combinations(varied, 2))[:MOST_INTERACTIONS], 1):
        lines, across = sorted(pair, key=lambda factor: len(study.record.factors[factor]))
        caption = "Lines that are far from parallel suggest that one factor's effect depends on the other."
        caption += " Each point is a mean over the other factors." * (len(varied) > 2)
        draw = partial(_interaction, study, outcome, across, lines)
        charts.append(Chart(f"interaction-{name}-{place}", f"{across} × {lines}", caption, draw))

    varies = len({value for _, values in rows for value in values}) > 1
    if varies and len(rows) <= MOST_ROWS and max(len(values) for _, values in rows) >= FEWEST_FOR_A_SHAPE:
        caption = "The share of each condition's runs at each score."
        charts.append(
            Chart(f"spread-{name}", f"Distribution of {score}", caption, partial(_spread, outcome, rows))
        )
    return charts


def differences(study: StudyView) -> Chart | None:
    def has_a_row(outcome: Comparison) -> bool:
        found = [contrast.difference for contrast in outcome.contrasts if contrast.difference is not None]
        return any(found) or bool(found and outcome.score in study.record.primary)

    if not (outcomes := list(filter(has_a_row, study.scored))):
        return None
    outcomes.sort(key=lambda each: "" if each.score in study.record.primary else each.score.partition(".")[0])
    contrasts = [contrast for outcome in outcomes for contrast in outcome.contrasts]
    caption = "Each level less its control."
    if any(contrast.effect_size for contrast in contrasts):
        caption += " Blue is higher and red lower, deeper as Hedges' g grows."
    if any(contrast.detected for contrast in contrasts):
        caption += " A star marks a detectable difference. Outside the primary outcomes, it is only a lead."
    if len(outcomes) < len(study.scored):
        caption += " Outcomes without any difference are left out."
    if len(outcomes) > MOST_ROWS or len(outcomes[0].contrasts) > MOST_CONTRASTS:
        caption += (
            f" At most {MOST_ROWS} outcomes and {MOST_CONTRASTS} levels are drawn; the tables have all."
        )
    return Chart("differences", "Differences from the control", caption, partial(_heat, outcomes[:MOST_ROWS]))


Rows = Sequence[tuple[Group, list[float]]]


def _name_conditions(figure: Figure, outcome: Comparison, rows: Rows) -> None:
    axes = figure.axes[0]
    name_rows(axes, [wrapped(group.level) for group, _ in rows])
    heading = wrapped(" / ".join(outcome.by))
    axes.annotate(
        heading, (0, 1), (-6, 2), "axes fraction", "offset points", ha="right", va="bottom", color=MUTED
    )
    axes.set_xlabel(label(outcome.score, 60))
    axes.locator_params("x", nbins=6)


def _means(outcome: Comparison, rows: Rows, points: list[tuple[int, float]], figure: Figure) -> None:
    axes = plot_area(figure, 3.7, len(rows) * 0.42)
    # Steps of the golden ratio part runs with equal scores, so that each dot can be clicked.
    dots = [(value, row + 0.02 + 0.4 * (n * 0.618 % 1)) for n, (row, value) in enumerate(points)]
    size = 4.5 if len(points) < 40 * len(rows) else 2.6
    axes.plot(*zip(*dots, strict=True), "o", ms=size, mew=0, color=ACCENT, alpha=0.45, gid="runs")
    for row, (group, _) in enumerate(rows):
        if group.interval:
            axes.plot(group.interval, [row - 0.14] * 2, color=INK, linewidth=1.6, solid_capstyle="butt")
        if group.mean is None:
            axes.text(0.02, row, "missing", color=MUTED, va="center", transform=axes.get_yaxis_transform())
        else:
            axes.plot(group.mean, row - 0.14, "o", ms=7.5, color=INK, mec="white")
    axes.grid(axis="x")
    _name_conditions(figure, outcome, rows)


def _spread(outcome: Comparison, rows: Rows, figure: Figure) -> None:
    import numpy as np

    axes = plot_area(figure, 3.7, len(rows) * 0.42)
    every = np.concatenate([values for _, values in rows])
    low, high = every.min(), every.max()
    whole = bool((every == every.round()).all()) and high - low <= 24
    bins = min(24, max(6, round(2 * math.sqrt(len(every) / len(rows)))))
    edges = np.arange(low - 0.5, high + 1) if whole else np.linspace(low, high, bins + 1)
    shares = [np.histogram(values, edges)[0] / max(len(values), 1) for _, values in rows]
    for row, share in enumerate(shares):
        heights = row + 0.4 - 0.8 * share / np.max(shares)
        axes.stairs(heights, edges, baseline=row + 0.4, fill=True, color=ACCENT, alpha=0.6, linewidth=0)
    axes.hlines(np.arange(len(rows)) + 0.4, edges[0], edges[-1], color=MUTED, linewidth=0.5)
    axes.set_frame_on(False)
    _name_conditions(figure, outcome, rows)
    axes.locator_params("x", integer=whole)


def _interaction(study: StudyView, outcome: Comparison, across: str, lines: str, figure: Figure) -> None:
    places, levels = study.record.factors[across], study.record.factors[lines]
    axes = plot_area(figure, 4.2, 1.9)
    cells = defaultdict(list)
    for group in outcome.groups:
        if group.mean is not None:
            cells[group.levels[lines], group.levels[across]].append(group)
    handles = []
    for order, level in enumerate(levels):
        xs = [at + 0.12 * ((order + 0.5) / len(levels) - 0.5) for at in range(len(places))]
        found = [cells[level, place] for place in places]
        means = [fmean(group.mean or 0 for group in groups) if groups else math.nan for groups in found]
        style = marker(order)
        handles += axes.plot(xs, means, linewidth=1.5, ms=6.5, **style)
        for x, groups in zip(xs, found, strict=True):
            if len(groups) == 1 and groups[0].interval:
                axes.plot([x, x], groups[0].interval, color=style["color"], linewidth=1)
    crowded = len(places) > 4
    names = [label(place) if crowded else wrapped(place, 56 // len(places)) for place in places]
    axes.set_xticks(range(len(places)), names, rotation=30 * crowded, ha="right" if crowded else "center")
    axes.set(xlim=(-0.4, len(places) - 0.6), xlabel=label(across, 60), ylabel=label(outcome.score, 32))
    axes.locator_params("y", nbins=5)
    axes.grid(axis="y")
    names = [label(f"{lines} = {level}", 34) for level in levels]
    axes.legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderpad=0)


def _heat(outcomes: Sequence[Comparison], figure: Figure) -> None:
    def key(contrast: Contrast) -> tuple[str, str, str]:
        return contrast.factor, contrast.level, contrast.control

    columns = list(dict.fromkeys(key(c) for outcome in outcomes for c in outcome.contrasts))[:MOST_CONTRASTS]
    wide = len(columns) <= 3
    axes = plot_area(figure, len(columns) * (1.15 if wide else 0.6), len(outcomes) * 0.24)
    sizes = [[0.0] * len(columns) for _ in outcomes]
    for row, outcome in enumerate(outcomes):
        found = {key(contrast): contrast for contrast in outcome.contrasts}
        for column, contrast in enumerate(map(found.get, columns)):
            sizes[row][column] = (contrast and contrast.effect_size) or 0
            starred = bool(contrast and contrast.detected)
            text = minus(number(contrast.difference if contrast else None, signed=True))
            weight = "bold" if starred else "normal"
            axes.text(column, row, text + "*" * starred, ha="center", va="center", size=8, weight=weight)
    shade_cells(axes, sizes, ["#dd8488", PAPER, "#7aa3d2"], -STRONG, STRONG)
    for column, (factor, level, control) in enumerate(columns):
        if wide:
            heading = "\n".join(wrapped(line, 16) for line in (f"{factor}:", level, f"vs {control}"))
            axes.text(column, -0.7, heading, ha="center", va="bottom", size=8)
        else:
            axes.text(
                column, -0.7, label(f"{level} vs {control}", 30), rotation=40, rotation_mode="anchor", size=8
            )
    name_rows(axes, [label(outcome.score, 40) for outcome in outcomes])
