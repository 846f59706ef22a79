"""A questionnaire's results as tables and a figure, for the page, the terminal and exports."""

import math
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from folkmoot.records.numbers import NOTHING, number
from folkmoot.records.questionnaire import Item
from folkmoot.records.run import Run
from folkmoot.records.text import counted
from folkmoot.reports.drawing import ACCENT, MUTED, Chart, key_below, label, name_rows, plot_area
from folkmoot.reports.wording import percent
from folkmoot.stats.layout import Layout

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Rows = list[dict[str, Any]]
MOST_DRAWN = 60  # items

_OF_REALISM = {
    "Distance from the real later answers": {
        "n": "n", "start_error": "off at the start", "distance": "simulated", "baseline": "no change",
    },
    "Direction of change, and who changed": {
        "change": "simulated", "real_change": "real", "direction": "direction",
        "moved": "moved, simulated", "real_moved": "moved, real",
    },
    "Spread (standard deviation)": {
        "spread": "simulated", "real_spread": "real", "baseline_spread": "no change",
    },
    "Gap between groups": {"gap": "simulated", "real_gap": "real", "baseline_gap": "no change"},
}  # fmt: skip


@dataclass
class Findings:
    asked: dict[str, Item]
    changes: Layout
    charts: list[Chart]
    notes: list[str]
    sheets: dict[str, Rows]  # for CSV
    groups: dict[str, list[Layout]] = field(default_factory=dict)  # by column
    verdicts: list[str] = field(default_factory=list)
    realism: list[Layout] = field(default_factory=list)

    @property
    def layouts(self) -> list[Layout]:
        return [self.changes, *(each for both in self.groups.values() for each in both), *self.realism]


def findings_of(run: Run, public: bool = False) -> Findings | None:
    """A public copy has only everyone's means: a small group's, or real answers, could tell of a person."""
    if not (answers := [each for table in run.discussions.values() for each in table.answers]):
        return None
    from folkmoot.stats.opinions import Opinions

    opinions = Opinions(run)
    changes = opinions.changes()
    failed = sum(len(each.failures) for each in answers)
    blank = sum(value is None for each in answers for value in each.values.values())
    notes = [f"{counted(failed, 'answer')} failed, and are left out."] * bool(failed)
    notes += [f"“No opinion” was answered {counted(blank, 'time')}, and is left out."] * bool(blank)
    caption = "Weighted means, each on its own scale."
    caption += f" The first {MOST_DRAWN}." * (len(changes) > MOST_DRAWN)
    draw = partial(_dumbbells, changes[:MOST_DRAWN], opinions.asked, opinions.waves)
    chart = Chart("opinions", "Before and after", caption, draw)
    found = Findings(opinions.asked, _layout("Mean answers", changes), [chart], notes, {"changes": changes})
    if public:
        return found
    for by in opinions.by:
        parts = {"groups": opinions.groups(by), "polarisation": opinions.polarisation(by)}
        found.groups[by] = [
            _layout(f"Means by {by}", parts["groups"]),
            _layout(f"Gap between the groups of {by}", parts["polarisation"]),
        ]
        for name, rows in parts.items():
            found.sheets.setdefault(name, []).extend({"by": by} | row for row in rows)
    found.verdicts, found.sheets["realism"] = list(opinions.verdicts()), opinions.realism()
    rows = [row | _direction(row) for row in found.sheets["realism"]]
    for title, columns in _OF_REALISM.items():
        if any(columns.keys() & row.keys() for row in rows):
            title += f" of {opinions.by[0]}" if "gap" in columns else ""
            found.realism.append(_layout(title, rows, {"item": "item"} | columns))
    return found


def _direction(row: dict[str, Any]) -> dict[str, str]:
    product = round(row.get("change", math.nan), 1) * round(row.get("real_change", math.nan), 1)
    if math.isnan(product):
        return {}
    return {"direction": "same" if product > 0 else "opposite" if product else "no change in one"}


def _layout(title: str, rows: Rows, columns: dict[str, str] | None = None) -> Layout:
    columns = columns or {key: "95% interval" if key == "low" else key for key in rows[0] if key != "high"}
    cells = [[_cell(row, key) for key in columns] for row in rows]
    return Layout(title, list(columns.values()), cells, 1 + ("group" in columns))


def _cell(row: dict[str, Any], key: str) -> str:
    if isinstance(value := row.get(key, math.nan), str | int):
        return str(value)
    if math.isnan(value):
        return NOTHING
    if key == "low":
        return f"{number(value)} to {number(row['high'])}"
    return percent(value) if key.endswith("moved") else number(value, signed=key.endswith("change"))


def _dumbbells(rows: Rows, asked: dict[str, Item], waves: list[Any], figure: Figure) -> None:
    axes = plot_area(figure, 5, 0.2 * len(rows) + 0.2)
    items = [asked.get(row["item"]) for row in rows]
    ends = [(item.points[0], item.points[-1]) if item and item.scale else (0, 1) for item in items]
    places = {
        wave: [(row[wave] - low) / (high - low) for row, (low, high) in zip(rows, ends, strict=True)]
        for wave in waves
    }
    axes.hlines(range(len(rows)), places[waves[0]], places[waves[-1]], color=MUTED, linewidth=1)
    styles: dict[str, dict[str, Any]] = {
        "before": {"marker": "o", "mfc": "white"},
        "briefed": {"marker": "|"},
        "after": {"marker": "o"},
    }
    dots = [
        axes.plot(at, range(len(rows)), ls="", color=ACCENT, clip_on=False, **styles[wave])[0]
        for wave, at in places.items()
    ]
    low, high = ends[0]
    on_one_scale = [f"{point:g}" for point in (low, (low + high) / 2, high)]
    axes.set_xticks([0, 0.5, 1], on_one_scale if len(set(ends)) == 1 else ["lowest", "", "highest"])
    axes.set_xlim(0, 1)
    axes.grid(axis="x")
    name_rows(axes, [label(row["item"]) for row in rows])
    key_below(axes, 0.3, 3, dots, waves)
