"""A run's figures. Each is left out where there is nothing to draw."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from folkmoot.records.score import Score
from folkmoot.reports.drawing import (
    ACCENT,
    COLOURS,
    INK,
    MUTED,
    PAPER,
    Chart,
    colour,
    key_below,
    label,
    name_rows,
    plot_area,
    shade_cells,
)
from folkmoot.reports.flow import flow_chart, flows, themes_in
from folkmoot.reports.panels import Panel
from folkmoot.reports.wording import amount, listed, percent, title

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_BARS = 50
MOST_ANSWERING = 20


def run_charts(panels: Sequence[Panel], seats: dict[str, int]) -> list[Chart]:
    cells = flows(panels)
    themes = themes_in(cell for each in cells for cell in each)
    charts = [
        flow_chart(f"stance-flow{f'-{number}' * (number > 1)}", "Stance flow", each, themes, seats)
        for number, each in enumerate(cells, 1)
    ]
    scored = [panel for panel in panels if any(score.value is not None for score in panel.whole)]
    if dqi := [panel for panel in scored if panel.judging.judge == "dqi"]:
        judged = f"Each dimension runs from 0 to 3. Judged by {listed(str(p.judging.model) for p in dqi)}."
        charts.append(Chart("dqi", "Deliberative quality", judged, partial(_dqi, dqi)))
    measures = next((panel for panel in scored if panel.judging.judge == "measures"), None)
    return charts + (list(_measured(measures, seats)) if measures else [])


def _measured(panel: Panel, seats: dict[str, int]) -> Iterator[Chart]:
    shares = {s.subject or "": s.value for s in panel.of("share_of_floor") if s.value is not None}
    if len(shares) > 1:
        caption = "Each speaker's part of the words spoken. The dotted line is an equal share."
        caption += _only(MOST_BARS, len(shares))
        yield Chart("floor", "Share of the floor", caption, partial(_floor, shares, seats))
    novelty = {s.round: s.value for s in panel.of("novelty") if s.round and s.value is not None}
    if len(novelty) > 1:
        caption = "The share of each round's sentences that are unlike any before, by their embeddings."
        yield Chart("novelty", "Novelty by round", caption, partial(_novelty, novelty))
    if answers := [score for score in panel.of("answers") if score.value]:
        activity = Counter(name for s in answers for name in (s.subject, s.label) for _ in s.turns)
        busiest = dict(activity.most_common(MOST_ANSWERING))
        names = [name for name in seats if name in busiest or len(seats) <= MOST_ANSWERING]
        caption = (
            "How many speeches of the row's speaker address the column's, by name or by a cue like “you”."
        )
        caption += _only(len(names), len(seats))
        yield Chart("answers", "Who answers whom", caption, partial(_answers, answers, names))


def _only(shown: int, of: int) -> str:
    return f" The {shown} most active of {of:,} speakers are shown." if of > shown else ""


def _dqi(panels: Sequence[Panel], figure: Figure) -> None:
    names = [name for name in panels[0].scales if name != "total"]
    axes = plot_area(figure, 3.6, len(names) * (0.14 + 0.17 * len(panels)))
    thick, handles = 0.66 / len(panels), []
    for place, panel in enumerate(panels):
        found = {score.dimension: score.value for score in panel.whole}
        values = [found.get(name) for name in names]
        rows = [row - 0.33 + thick * (place + 0.5) for row in range(len(names))]
        shade = colour(place) if len(panels) > 1 else ACCENT
        handles.append(axes.barh(rows, [value or 0 for value in values], thick * 0.9, color=shade))
        for row, value in zip(rows, values, strict=True):
            axes.text((value or 0) + 0.04, row, amount(value), va="center", color=MUTED)
    name_rows(axes, [title(name) for name in names])
    axes.set(xlim=(0, 3), xticks=range(4))
    if len(panels) > 1:
        key_below(axes, 0.3, 1, handles, [label(str(panel.judging.model), 50) for panel in panels])


def _floor(shares: dict[str, float], seats: dict[str, int], figure: Figure) -> None:
    names = sorted(shares, key=lambda name: -shares[name])[:MOST_BARS]
    axes = plot_area(figure, 3.7, len(names) * (0.28 if len(names) <= 12 else 0.19))
    values = [shares[name] for name in names]
    shades = [colour(seats.get(name, 0)) for name in names] if len(seats) <= len(COLOURS) else ACCENT
    axes.barh(range(len(names)), values, 0.62, color=shades)
    axes.axvline(1 / len(shares), color=INK, linewidth=0.9, linestyle=":")
    for row, value in enumerate(values):
        shown = percent(value, 0 if len(shares) <= 12 else 1)
        axes.text(values[0] * 1.16, row, shown, ha="right", va="center", color=MUTED)
    name_rows(axes, [label(name) for name in names])
    axes.set(xlim=(0, values[0] * 1.16), xticks=[], frame_on=False)


def _novelty(novelty: dict[int, float], figure: Figure) -> None:
    axes = plot_area(figure, 4.5, 1.5)
    few = len(novelty) <= 30
    style = {"marker": "o", "markersize": 5, "linewidth": 1.6} if few else {"linewidth": 0.7}
    axes.plot(list(novelty), list(novelty.values()), color=ACCENT, clip_on=False)[0].set(**style)
    axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    axes.set(ylim=(0, 1.04), xlabel="Round")
    axes.locator_params("x", integer=True)
    axes.grid(axis="y")


def _answers(answers: Sequence[Score], names: list[str], figure: Figure) -> None:
    size, seats = len(names), {name: seat for seat, name in enumerate(names)}
    cell = min(0.42, 3.8 / size)
    axes = plot_area(figure, cell * size, cell * size)
    counts = [[0.0] * size for _ in names]
    for score in answers:
        if score.subject in seats and score.label in seats:
            counts[seats[score.subject]][seats[score.label]] = score.value or 0
    most = max(*map(max, counts), 1)
    shade_cells(axes, counts, [PAPER, ACCENT], 0, most)
    for row, name in enumerate(names):
        axes.text(row, -0.6, label(name, 20), rotation=50, rotation_mode="anchor")
        for column, count in enumerate(counts[row]):
            if count:
                ink, points = "white" if count > 0.6 * most else INK, 9 if size <= 10 else 6.5
                axes.text(column, row, f"{count:.0f}", ha="center", va="center", color=ink, size=points)
    name_rows(axes, [label(name) for name in names])
