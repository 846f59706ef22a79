"""`report.html`: one self-contained page."""

from html import escape
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from folkmoot.records.files import write_atomically
from folkmoot.records.run import Run

REPORT_FILE = "report.html"
_pages = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, undefined=StrictUndefined
)


def render_run(run: Run) -> str:
    return _pages.get_template("run.jinja").render(run=run)


def write_report(run: Run, folder: Path) -> Path:
    write_atomically(folder / REPORT_FILE, render_run(run))
    return folder / REPORT_FILE


def notebook_html(run: Run) -> str:
    """The report in a frame, so that its style leaves the notebook alone."""
    page = escape(render_run(run))
    return (
        f'<iframe sandbox="allow-scripts" srcdoc="{page}" style="width:100%;height:40em;border:0"></iframe>'
    )
