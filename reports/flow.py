"""The stance-flow figure: a row a speaker, a column a round."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from folkmoot.records.score import INAPPLICABLE, Score
from folkmoot.reports.drawing import MUTED, PAPER, Chart, key_below, label, marker, name_rows, plot_area
from folkmoot.reports.panels import Panel

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ROWS = 70
MOST_ROUNDS = 24
TIED = "no one theme"  # among the runs of a condition
_RISE = 0.15  # of a row, for each point of position


def flows(panels: Sequence[Panel]) -> list[list[Score]]:
    """Each stance judge's cells, or else the themes that `measures` found."""
    for judge, dimension in (("stance", "position"), ("measures", "theme")):
        own = (panel.of(dimension) for panel in panels if panel.judging.judge == judge)
        found = [[cell for cell in cells if cell.label != INAPPLICABLE] for cells in own]
        if found := [cells for cells in found if any(cell.value is not None for cell in cells)]:
            return found
    return []


def themes_in(cells: Iterable[Score]) -> list[str]:
    return list(dict.fromkeys(cell.label for cell in cells if cell.label is not None and cell.label != TIED))


def flow_chart(
    name: str,
    heading: str,
    cells: Sequence[Score],
    themes: Sequence[str],
    order: Iterable[str],
    remark: str = "",
) -> Chart:
    """`themes` fixes the markers and `order` the rows, so that several charts can be compared."""
    said = Counter(cell.subject or "" for cell in cells)
    busiest = dict(said.most_common(MOST_ROWS))
    speakers = [speaker for speaker in dict.fromkeys([*order, *said]) if speaker in busiest]
    held = sorted({cell.round or 0 for cell in cells})
    steps = min(len(held), MOST_ROUNDS)
    rounds = [held[round(step * (len(held) - 1) / max(steps - 1, 1))] for step in range(steps)]
    caption = (
        f"Each speaker's theme, as {cells[0].model} read it. High in its row is for, and low against."
        if cells[0].dimension == "position"
        else "The theme nearest in meaning to what each speaker said."
    )
    caption += remark
    if len(speakers) < len(said):
        caption += f" The {len(speakers)} of {len(said):,} speakers who spoke in most rounds are shown."
    if steps < len(held):
        caption += f" {steps} of {len(held):,} rounds are shown, evenly spaced."
    return Chart(name, heading, caption, partial(_draw, cells, speakers, rounds, themes))


def _draw(
    cells: Sequence[Score], speakers: list[str], rounds: list[int], themes: Sequence[str], figure: Figure
) -> None:
    from matplotlib.collections import LineCollection

    roomy = len(speakers) <= 12 and len(rounds) <= 12
    height = (0.3 if len(speakers) <= 12 else 0.2) * (1.4 if cells[0].dimension == "position" else 1)
    axes = plot_area(figure, min(3.7, 1.2 * len(rounds)), len(speakers) * height)
    rows, columns = ({key: at for at, key in enumerate(keys)} for keys in (speakers, rounds))
    paths, points = defaultdict(list), defaultdict(list)
    for cell in sorted(cells, key=lambda cell: cell.round or 0):
        if cell.subject in rows and cell.round in columns:
            rise = (cell.value or 0) * _RISE if cell.dimension == "position" else 0
            point = (columns[cell.round], rows[cell.subject] - rise)
            points[None if cell.value is None else cell.label].append(point)
            if cell.value is not None:
                paths[cell.subject].append(point)
    band: dict[str, Any] = {"colors": PAPER, "linewidth": 0.9 * 72 * height, "capstyle": "butt", "zorder": 0}
    axes.hlines(range(len(speakers)), -0.5, len(rounds) - 0.5, **band)
    axes.add_collection(LineCollection(list(paths.values()), colors=MUTED, linewidths=0.9))
    styles: dict[str | None, dict[str, Any]] = {theme: marker(at) for at, theme in enumerate(themes)}
    styles |= {TIED: {"color": MUTED, "marker": "."}, None: {"color": MUTED, "marker": "x"}}
    shown = [theme for theme in styles if theme in points]
    handles = [
        axes.plot(*zip(*points[theme], strict=True), ls="", ms=8 if roomy else 5.5, **styles[theme])[0]
        for theme in shown
    ]
    name_rows(axes, [label(speaker) for speaker in speakers])
    every = 1 if len(rounds) <= 12 else 3
    axes.set_xticks(range(0, len(rounds), every), map(str, rounds[::every]))
    axes.set(xlim=(-0.5, len(rounds) - 0.5), xlabel="Round", frame_on=False)
    axes.tick_params(labeltop=len(speakers) > 12)
    names = [label(theme or "missing", 44) for theme in shown]
    key_below(axes, 0.5, 2 if sum(sorted(map(len, names))[-2:]) <= 44 else 1, handles, names)
