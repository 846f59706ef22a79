"""A run's folder while it is worked on. It is locked, and saved however the work ends."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.files import write_atomically
from folkmoot.records.journal import Journal, OtherWork
from folkmoot.records.responses import write_responses
from folkmoot.records.run import RUN_FILE, Rebuildable, Run, has_journal
from folkmoot.records.text import counted
from folkmoot.reports.minutes import minutes_markdown
from folkmoot.reports.wording import superseded
from folkmoot.runner.folder import locked
from folkmoot.runner.saved import SavedRun
from folkmoot.runner.work import Work

MINUTES_FILE = "minutes.md"
_warn = logging.getLogger("folkmoot").warning


@dataclass
class OpenRun:
    folder: Path
    work: Work
    run: Run  # as far as the work has got
    journal: Journal

    def save(self) -> None:
        self.run.usage = self.journal.usage
        served = {model: self.journal.served.get(model) for model in self.run.speaking_models}
        self.run.served = {model: name for model, name in served.items() if name} | self.run.served
        self.run.save(self.folder)

    def announced(self) -> SavedRun:
        """For Python's functions, which print no outcome."""
        shortfalls = [f"{each.judge}: {each.shortfall}" for each in self.run.judgings if each.shortfall]
        for line in [*superseded(self.run), *shortfalls]:
            _warn(line)
        return SavedRun.of(self.run, self.folder)


@contextmanager
def open_run(folder: Path, work: Work, *, report: bool = True) -> Iterator[OpenRun]:
    with locked(folder):
        saved, damaged = saved_in(folder)
        if saved is None and (folder / "report.html").exists() and not has_journal(folder):
            raise InputError(f"{folder} holds a report that is not a run's. Use another --out.")
        before = minutes_markdown(saved) if saved and saved.minutes else ""
        current = OpenRun(folder, work, work.take_up(saved, folder), Journal(folder))
        current.journal.rebuilding = damaged is not None
        if lost := current.journal.make_up((saved or current.run).usage):
            _warn(f"The journal in {folder} lacks {counted(lost, 'call')}. Their cost still counts.")
        current.save()
        untouched = False
        try:
            yield current
        except OtherWork:
            write_atomically(folder / RUN_FILE, damaged or b"")
            untouched = True
            raise
        except BaseException as error:
            if current.run.status == "incomplete":
                current.run.error = str(error) if isinstance(error, FolkmootError) else "Interrupted."
            raise
        finally:
            if not untouched:
                _close(current, report)
                _renew_minutes(folder / MINUTES_FILE, before, current.run)


def _close(current: OpenRun, report: bool) -> None:
    current.save()
    current.journal.pack()
    write_responses(current.run, current.folder)
    worth_one = report and (current.run.turn_count or current.run.status == "complete")
    if worth_one or any(current.folder.glob("report*.html")):
        from folkmoot.reports.html import write_report

        write_report(current.run, current.folder)


def _renew_minutes(file: Path, before: str, run: Run) -> None:
    """The file follows the record, but a person's corrections to it are kept."""
    now = minutes_markdown(run) if run.minutes else ""
    if now != before and file.exists():
        if (held := file.read_bytes()) not in (before.encode(), now.encode()):
            write_atomically(kept := file.with_stem(f"minutes-edited-{crc32(held):08x}"), held)
            _warn(f"The minutes have changed. Your edited copy is kept as {kept}.")
        file.unlink()
    if now and not file.exists():
        write_atomically(file, now)


def saved_in(folder: Path) -> tuple[Run | None, bytes | None]:
    """The record, or else its bytes if it is damaged. The work then starts again, from the journal."""
    try:
        return (Run.read(folder) if (folder / RUN_FILE).exists() else None), None
    except Rebuildable:
        damaged = (folder / RUN_FILE).read_bytes()
        if not (kept := folder / f"{RUN_FILE}.damaged-{crc32(damaged):08x}").exists():
            write_atomically(kept, damaged)
            _warn(
                f"{folder / RUN_FILE} is damaged, and is to be rebuilt. It is kept as {kept.name}. "
                "Any later `judge` or `reflect` must be given again, which costs nothing."
            )
        return None, damaged
