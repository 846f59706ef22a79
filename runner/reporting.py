"""Building a report again from what a folder holds, with its exports."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from folkmoot.records.errors import InputError, suggest
from folkmoot.records.files import write_atomically
from folkmoot.records.responses import RESPONSES_FILE, write_responses
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.study import STUDY_FILE
from folkmoot.reports.html import render_pair, write_report, write_study_report
from folkmoot.runner.saved import SavedRun, SavedStudy, load

FORMATS = ("svg", "pdf", "png", "csv", "tex", "md")
_OTHER_NAMES = {"latex": ["tex"], "markdown": ["md"], "all": list(FORMATS)}


class Written(NamedTuple):
    page: Path
    exports: list[Path]


def report(
    folder: str | Path | SavedRun | SavedStudy,
    beside: str | Path | SavedRun | None = None,
    *,
    public: bool = False,
    export: str | Iterable[str] = (),
    out: str | Path | None = None,
) -> Written:
    """Write the report of a run or a study in its folder. No model is called.

    `public` leaves out all private material, and writes beside the full report. `export` is "all", or any of
    svg, pdf and png for the figures, csv and tex for the tables, and md for the transcript.
    With a second run `beside` it, the two are set side by side in the file `out`.
    """
    formats = _formats(export)
    saved = load_folder(folder)
    if beside or out:
        runs = [each for each in (saved, beside and load_folder(beside)) if isinstance(each, SavedRun)]
        page = Path(out or "").expanduser()
        if len(runs) < 2 or formats or page.suffix.lower() not in (".html", ".htm"):
            raise InputError("side by side takes two runs and --out FILE.html, and no study or --export.")
        for run in runs:
            run.refuse_an_assembly()
        write_atomically(page, render_pair(runs, [str(run.folder) for run in runs], public=public))
        return Written(page, [])
    if isinstance(saved, Run):
        page = write_report(saved, saved.folder, public=public)
        if not (saved.folder / RESPONSES_FILE).exists():
            write_responses(saved, saved.folder)
    else:
        page = write_study_report(saved, public=public)
        if not (saved.folder / "scores.csv").exists():
            saved.write_scores()
    if not formats:
        return Written(page, [])

    from folkmoot.reports.export import run_exports, study_exports
    from folkmoot.reports.study import StudyView

    exports = (
        run_exports(saved, public) if isinstance(saved, Run) else study_exports(StudyView(saved, public))
    )
    return Written(page, exports.write(saved.folder / ("export-public" if public else "export"), formats))


def load_folder(given: str | Path | SavedRun | SavedStudy) -> SavedRun | SavedStudy:
    path = given.folder if isinstance(given, SavedRun | SavedStudy) else Path(given)
    path = path.parent if path.is_file() and path.suffix == ".html" else path
    if not path.exists():
        raise InputError(f"{path}: no such folder. Name the folder of a run or of a study.")
    if path.is_file() and path.suffix != ".json":
        raise InputError(f"{path} is not a run or a study. For a transcript, use `folkmoot import` first.")
    if path.is_dir() and not any((path / name).exists() for name in (RUN_FILE, STUDY_FILE)):
        inside = next(path.glob(f"*/{STUDY_FILE}"), None) or next(path.glob(f"*/{RUN_FILE}"), None)
        advice = f"Name one, such as {inside.parent}." if inside else "Name the folder that a command wrote."
        raise InputError(f"{path} is not the folder of a run or of a study. {advice}")
    return load(path)


def _formats(export: str | Iterable[str]) -> list[str]:
    asked = re.findall(r"[^\s,;.]+", (export if isinstance(export, str) else ",".join(export)).lower())
    for name in asked:
        if name not in (*FORMATS, *_OTHER_NAMES):
            raise InputError(f"cannot export '{name}'. {suggest(name, [*FORMATS, 'all'])}")
    return [kind for name in asked for kind in _OTHER_NAMES.get(name, [name])]
