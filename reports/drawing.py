"""A chart, and drawing it as SVG, PDF or PNG. Matplotlib is imported only when one is drawn."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from textwrap import fill
from typing import TYPE_CHECKING, Any

from folkmoot.records.study import Slot
from folkmoot.reports.wording import place_in_study, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Paul Tol's "muted" scheme, which stays distinct under the common kinds of colour blindness.
COLOURS = ("#332288", "#cc6677", "#117733", "#ddcc77", "#88ccee", "#882255", "#44aa99", "#999933", "#aa4499")
MARKERS = "osD^vPXph*"  # ten against nine colours, so that ninety pairs differ
INK, MUTED, FAINT, PAPER, ACCENT = "#22252a", "#5f646d", "#dddcd7", "#f4f3ef", "#35577d"
LABEL = 26  # characters

_FONT = "DejaVu Sans"  # comes with Matplotlib
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,
    "text.color": INK,
    "axes.edgecolor": FAINT,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    **{f"axes.spines.{side}": False for side in ("left", "top", "right")},
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
    **{f"{axis}tick.major.pad": 5 for axis in "xy"},
}
_NO_DATES: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
_one_at_a_time = threading.Lock()  # Matplotlib's settings belong to the whole process


@dataclass(frozen=True)
class Chart:
    name: str  # of its files, and unique in a report
    title: str
    caption: str
    draw: Callable[[Figure], None]
    dots: Sequence[Slot] = ()  # the run behind each marker of the plot whose gid is "runs"


def colour(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def marker(place: int) -> dict[str, Any]:
    """Shape as well as colour, for print in grey."""
    return {"color": colour(place), "marker": MARKERS[place % len(MARKERS)]}


def label(text: str, most: int = LABEL) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    text = " ".join(_NOT_IN_XML.sub(" ", text).split())
    end = text[-(most // 2) :]
    end = end[end.find(" ") :] if " " in end else end
    return text if len(text) <= most else short(text, most - len(end)) + end


def wrapped(text: str, width: int = LABEL) -> str:
    return fill(label(text, 2 * width - 6), width)


def plot_area(figure: Figure, width: float, height: float) -> Axes:
    """Axes of this many inches. The picture grows around them to hold the labels."""
    figure.set_size_inches(width, height)
    return figure.add_axes((0, 0, 1, 1))


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Plain text, from the top down: a tick for each would take several times as long."""
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_yticks([])
    left = -0.08 / axes.figure.bbox.width * axes.figure.dpi
    for row, name in enumerate(names):
        axes.text(left, row, name, ha="right", va="center", transform=axes.get_yaxis_transform())


def shade_cells(axes: Axes, rows: list[list[float]], colours: list[str], low: float, high: float) -> None:
    from matplotlib.colors import LinearSegmentedColormap

    xs, ys = ([at - 0.5 for at in range(len(side) + 1)] for side in (rows[0], rows))
    shades = LinearSegmentedColormap.from_list("", colours)
    axes.pcolormesh(xs, ys, rows, cmap=shades, vmin=low, vmax=high, edgecolors="white", linewidth=1)
    axes.set(xticks=[], frame_on=False)


def key_below(axes: Axes, inches: float, columns: int, handles: Sequence[Any], names: Sequence[str]) -> None:
    drop = inches * axes.figure.dpi / axes.bbox.height
    spacing: dict[str, Any] = {"handletextpad": 0.3, "columnspacing": 1, "borderaxespad": 0, "borderpad": 0}
    axes.legend(handles, names, loc="upper center", bbox_to_anchor=(0.5, -drop), ncols=columns, **spacing)


def inline_svg(chart: Chart, pages: Mapping[str, str]) -> str:
    """For a page: without a prologue, and with no id that another chart could have. Dots lead to `pages`."""
    with _drawn(chart) as figure:
        svg = _saved(figure, "svg").decode()
    before, group, after = svg.partition('<g id="runs">')
    slots = iter(chart.dots)

    def named(dot: re.Match[str]) -> str:
        slot = next(slots)
        link = f' href="{pages[slot.run]}" tabindex="-1"' if slot.run in pages else ""
        return f"<a{link}><title>{escape(place_in_study(slot))}</title>{dot[0]}</a>"

    if chart.dots:
        svg = before + group + re.sub("<use [^>]*/>", named, after, count=len(chart.dots))
    width, height = map(float, re.findall(r'viewBox="0 0 (\S+) (\S+)"', svg)[0])
    body = re.sub(r'<g id="[^"]*"', "<g", svg.partition("</metadata>")[2])
    size = f"width:{width * 1.5:.0f}px;min-width:{min(width * 0.9, 660):.0f}px"
    return f'<svg viewBox="0 0 {width} {height}" style="{size}">' + re.sub(r"\s*\n\s*", " ", body)


def chart_files(chart: Chart, formats: Sequence[str], source: str) -> tuple[dict[str, bytes], set[str]]:
    """The file of each format, with `source` at its foot, and the characters that no installed font has."""
    from matplotlib.text import Text

    from folkmoot.reports.fonts import fonts_for

    with _drawn(chart) as figure:
        box, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
        foot = fill(label(source, 400), int(box.width * 17))
        figure.text(box.x0 / width, (box.y0 - 0.12) / height, foot, va="top", size=7, color=MUTED)
        texts = figure.findobj(Text)
        families, lacking = fonts_for("".join(text.get_text() for text in texts), _FONT)
        for text in texts:
            text.set_fontfamily([*families, "sans-serif"])
        return {kind: _saved(figure, kind) for kind in formats}, lacking


@contextmanager
def _drawn(chart: Chart) -> Iterator[Figure]:
    """A figure in our style whatever the user's is, which is theirs again afterwards."""
    import matplotlib
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure

    style: Any = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    style |= _STYLE | {"font.sans-serif": [_FONT], "svg.hashsalt": chart.name}
    with _one_at_a_time, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure = FigureCanvasSVG(Figure(dpi=72)).figure
        chart.draw(figure)
        yield figure


def _saved(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    box = figure.get_tightbbox().padded(0.06)  # "tight" would draw everything twice
    figure.savefig(file, format=kind, dpi=300, bbox_inches=box, metadata=_NO_DATES[kind])
    return file.getvalue()
