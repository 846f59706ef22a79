"""`report.html`: one page that holds all it needs, and may fetch nothing."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from hashlib import file_digest, sha256
from html import escape
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from folkmoot.records.errors import InputError
from folkmoot.records.files import write_atomically
from folkmoot.records.numbers import NOTHING
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.study import RUNS, Slot, StudyRecord
from folkmoot.records.text import counted
from folkmoot.reports import wording
from folkmoot.reports.drawing import COLOURS, inline_svg
from folkmoot.reports.methods import methods
from folkmoot.reports.minutes import about_the_minutes, minutes_by_heading
from folkmoot.reports.opinions import findings_of
from folkmoot.reports.panels import cautions, headlines, panels_of, scores_by_turn, seats_of
from folkmoot.reports.progress import counting
from folkmoot.reports.public import WITHHELD, public_run
from folkmoot.reports.run_charts import run_charts
from folkmoot.reports.settings import plain, settings_of, used
from folkmoot.reports.study import StudyView
from folkmoot.reports.study_charts import differences, outcome_charts
from folkmoot.reports.study_flow import flow_charts
from folkmoot.stats.layout import comparison_tables
from folkmoot.stats.results import StudyResults

REPORT_FILE = "report.html"
PUBLIC_FILE = "report-public.html"
PAGES = "pages"  # in a study's folder
_TEMPLATES = Path(__file__).parent / "templates"


def render_run(
    run: Run, study: str = "", slot: Slot | None = None, *, public: bool = False, brief: bool = False
) -> str:
    found = findings_of(run, public)
    run = public_run(run) if public else run
    panels, seats = panels_of(run), seats_of(run)
    return _page(
        "run",
        run=run,
        public=public,
        brief=brief,  # a page of a study, without what takes long to make
        study=not public and study,  # a level may be a secret
        slot=slot,
        found=found,
        minutes=minutes_by_heading(run),
        minuted=about_the_minutes(run),
        seats=seats,
        turns={turn.id: turn for turn in run.turns},
        sections=[(heading, list(turns)) for heading, turns in groupby(run.turns, wording.section_of)],
        panels=panels,
        turn_scores={} if brief else scores_by_turn(run),
        charts=[] if brief else run_charts(panels, seats),
        settings=settings_of(run, public) | used(run.usage),
    )


def write_report(run: Run, folder: Path, *, public: bool = False) -> Path:
    render, here = partial(render_run, run), folder.resolve()
    with suppress(InputError, KeyError):  # it is no study's run
        study = StudyRecord.read(here.parent.parent)
        render = partial(render, study.name, {slot.run: slot for slot in study.slots}[here.name])
    return _write(render, folder, public)


def render_pair(runs: Sequence[Run], names: Sequence[str], *, public: bool = False) -> str:
    a, b = runs = [public_run(run) if public else run for run in runs]
    left, right = (settings_of(run, public) for run in runs)
    return _page(
        "pair",
        runs=runs,
        public=public,
        names=["The first run", "The second run"] if public else names,
        settings=[dict(sorted(one.items() - other.items())) for one, other in ((left, right), (right, left))],
        rows=zip_longest(a.turns, b.turns),
        seats=seats_of(b) | seats_of(a),
    )


def render_study(results: StudyResults, pages: Mapping[str, str] = {}, *, public: bool = False) -> str:
    study = StudyView(results, public)
    return _page(
        "study",
        study=study,
        public=public,
        pages={} if public else pages,
        heat_map=differences(study),
        charts={outcome.score: outcome_charts(study, outcome) for outcome in study.featured},
        flows=flow_charts(study),
        tables=comparison_tables,
        methods=methods(study),
        usage=used(study.record.usage),
    )


def write_study_report(results: StudyResults, *, public: bool = False) -> Path:
    pages = {}
    for slot in counting("Writing pages", [] if public else results.record.slots):
        if write_page(results.folder, results.record.name, slot):
            pages[slot.run] = f"{PAGES}/{quote(slot.run)}.html"
    return _write(partial(render_study, results, pages), results.folder, public)


def write_page(folder: Path, study: str, slot: Slot) -> bool:
    """Whether a study's run now has a page. One that ends in the digest of all it is made from is kept."""
    record, page = folder / RUNS / slot.run / RUN_FILE, folder / PAGES / f"{Path(slot.run).name}.html"
    try:
        with record.open("rb") as file:
            made_from = file_digest(file, "sha256")
        made_from.update(_edition() + f"{study}{slot!r}".encode())
        stamp = f"\n<!-- {made_from.hexdigest()} -->\n"
        if not (page.is_file() and page.read_bytes().endswith(stamp.encode())):
            write_atomically(page, render_run(Run.read(record), study, slot, brief=True) + stamp)
    except OSError, InputError:  # it has not begun, or is damaged, as the table says
        return False
    return True


@cache
def _edition() -> bytes:
    """Of the code and the templates that make a page."""
    sources = sorted([*_TEMPLATES.parent.glob("*.py"), *_TEMPLATES.glob("*.*")])
    return sha256(b"".join(file.read_bytes() for file in sources)).digest()


def notebook_html(shown: Run | StudyResults) -> str:
    """The report in a frame, so that its style leaves the notebook alone."""
    page = escape(render_run(shown) if isinstance(shown, Run) else render_study(shown))
    style = "width:100%;height:44em;border:0"
    return f'<iframe title="Report" sandbox="allow-scripts" srcdoc="{page}" style="{style}"></iframe>'


def _write(render: Callable[..., str], folder: Path, public: bool) -> Path:
    """A public page that is there already is never left behind the full one."""
    if public or (folder / PUBLIC_FILE).exists():
        write_atomically(folder / PUBLIC_FILE, render(public=True))
    if not public:
        write_atomically(folder / REPORT_FILE, render())
    return folder / (PUBLIC_FILE if public else REPORT_FILE)


def _page(kind: str, **values: Any) -> str:
    return _templates().get_template(f"{kind}.jinja").render(values)


@cache
def _templates() -> Environment:
    pages = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = ((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    pages.globals |= {
        "style": style,
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "words": wording,
        "counted": counted,
        "plain": plain,
        "cautions": cautions,
        "headlines": headlines,
        "minutes_by_heading": minutes_by_heading,
        "panels_of": panels_of,
        "seats_of": seats_of,
        "svg": inline_svg,
        "COLOURS": COLOURS,
        "NOTHING": NOTHING,
        "WITHHELD": WITHHELD,
    }
    return pages
