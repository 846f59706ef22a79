"""A report's figures, tables and transcripts as files of their own."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from folkmoot.records.files import write_atomically
from folkmoot.records.run import Run
from folkmoot.records.tables import table_text
from folkmoot.reports.drawing import Chart, chart_files
from folkmoot.reports.markup import latex, markdown, markdown_text
from folkmoot.reports.methods import methods
from folkmoot.reports.minutes import minutes_markdown
from folkmoot.reports.opinions import findings_of
from folkmoot.reports.panels import panels_of, seats_of
from folkmoot.reports.progress import counting
from folkmoot.reports.public import public_run
from folkmoot.reports.run_charts import run_charts
from folkmoot.reports.study import StudyView
from folkmoot.reports.study_charts import differences, outcome_charts
from folkmoot.reports.study_flow import flow_charts
from folkmoot.reports.wording import figure, provenance, title
from folkmoot.stats.layout import Layout, comparison_tables

PICTURES = ("svg", "pdf", "png")
_OF_A_TURN = {"id", "round", "speaker", "kind", "text", "truncated", "start", "end"}

Rows = list[dict[str, Any]]


class MissingGlyphs(UserWarning):
    """A PDF or a PNG has a label that no installed font can set."""


@dataclass(frozen=True)
class Exports:
    source: str  # whether the speech was simulated, and by which models
    charts: list[Chart]
    sheets: dict[str, Rows]  # for CSV: numbers as they are
    tables: list[Layout]  # for LaTeX: numbers as they are read
    texts: dict[str, str]

    def write(self, folder: Path, formats: Sequence[str]) -> list[Path]:
        written = []
        for name, content in self._files(formats):
            write_atomically(folder / name, content)
            written.append(folder / name)
        return written

    def _files(self, formats: Sequence[str]) -> Iterator[tuple[str, str | bytes]]:
        pictures, lacking = [kind for kind in PICTURES if kind in formats], set()
        for chart in counting("Drawing figures", self.charts if pictures else []):
            files, unset = chart_files(chart, pictures, self.source)
            lacking |= unset
            yield from ((f"{chart.name}.{kind}", content) for kind, content in files.items())
        if lacking and pictures != ["svg"]:
            advice = "Install a font that has them, such as Noto, or use the SVG."
            characters = " ".join(sorted(lacking)[:12])
            message = f"No installed font has {characters}, so PDF and PNG show boxes for them. {advice}"
            warnings.warn(message, MissingGlyphs, stacklevel=4)
        for name, rows in self.sheets.items():
            if rows and "csv" in formats:
                columns = list(dict.fromkeys(key for row in rows for key in row))
                lines = ([*map(row.get, columns), self.source] for row in rows)
                yield f"{name}.csv", table_text([*columns, "source"], lines)
        if self.tables and "tex" in formats:
            yield "tables.tex", latex(self.tables, self.source)
        if "md" in formats:
            yield from ((f"{name}.md", text) for name, text in self.texts.items())


def run_exports(run: Run, public: bool) -> Exports:
    found, run = findings_of(run, public), public_run(run) if public else run
    exports = Exports(provenance(run), [], {}, [], {}) if run.tables else _of_a_discussion(run)
    for place, (name, table) in enumerate(run.tables.items(), 1):
        part = _of_a_discussion(table)
        exports.texts.update({f"{kind}-{place}": text for kind, text in part.texts.items()})
        for kind, rows in part.sheets.items():
            exports.sheets.setdefault(kind, []).extend({"table": name} | row for row in rows)
    if found:
        exports.charts.extend(found.charts)
        exports.tables.extend(found.layouts)
        exports.sheets.update(found.sheets)
    return exports


def _of_a_discussion(run: Run) -> Exports:
    panels, source = panels_of(run), provenance(run)
    tables = []
    for panel in panels:
        name = panel.title + (f", judged by {panel.judging.model}" if panel.judging.model else "")
        if panel.whole:
            rows = [[title(score.dimension), figure(score)] for score in panel.whole]
            tables.append(Layout(name, ["dimension", "score"], rows))
        if panel.by_speaker:
            tables.append(Layout(f"{name}, by speaker", *panel.speaker_table))
    for each in run.reflections:
        rater = f"{each.rater}, which simulated the speaker" if each.rater else "a person"
        rows = [[title(rating.dimension), figure(rating)] for rating in each.ratings]
        tables.append(Layout(f"Reflection with {each.speaker}, rated by {rater}", ["of", "rating"], rows))
    scores = [*run.scores, *(rating for each in run.reflections for rating in each.ratings)]
    sheets = {
        "turns": [turn.model_dump(include=_OF_A_TURN) | {"failed": turn.failed} for turn in run.turns],
        "scores": [score.model_dump() | {"turns": " ".join(map(str, score.turns))} for score in scores],
    }
    charts = run_charts(panels, seats_of(run))
    texts = {"transcript": markdown(run, source)} | (
        {"minutes": minutes_markdown(run)} if run.minutes else {}
    )
    return Exports(source, charts, sheets, tables, texts)


def study_exports(study: StudyView) -> Exports:
    charts = [chart for outcome in study.featured for chart in outcome_charts(study, outcome)]
    charts += filter(None, [differences(study), *flow_charts(study).values()])
    sheets = {
        name: [
            {"outcome": outcome.score, "exploratory": outcome.exploratory} | _flat(each.model_dump())
            for outcome in study.scored
            for each in getattr(outcome, part)
        ]
        for name, part in {"means": "groups", "differences": "contrasts", "effects": "effects"}.items()
    }
    tables = [
        table._replace(
            title=table.title if outcome.score in table.title else f"{outcome.score}: {table.title}"
        )
        for outcome in study.scored
        for table in comparison_tables(outcome)
    ]
    texts = {"methods": markdown_text(methods(study)) + "\n"} | {
        f"transcript-{place}": markdown(each.run, study.provenance, each.condition)
        for place, each in enumerate(study.typical, 1)
    }
    return Exports(study.provenance, charts, sheets, [*tables, study.tally], texts)


def _flat(result: dict[str, Any]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in result.items():
        if key == "interval":
            row["low"], row["high"] = value or (None, None)
        elif key == "factors":
            row[key] = " × ".join(value)
        elif key == "alongside":
            row |= value
        elif key != "levels":  # `level` names them all
            row[key] = value
    return row
