"""A run's folder while it is worked on. It is locked, and saved however the work ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.journal import Journal
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.runner.folder import locked
from folkmoot.runner.work import Work


@dataclass
class OpenRun:
    folder: Path
    work: Work
    run: Run  # as far as the work has got
    journal: Journal

    def save(self) -> None:
        self.run.usage = self.journal.usage
        self.run.save(self.folder)


@contextmanager
def open_run(folder: Path, work: Work, *, report: bool = True) -> Iterator[OpenRun]:
    with locked(folder):
        saved = Run.read(folder) if (folder / RUN_FILE).exists() else None
        if saved is None and (folder / "report.html").exists():
            raise InputError(f"{folder} holds a report that is not a run's. Use another --out.")
        current = OpenRun(folder, work, work.take_up(saved, folder), Journal(folder))
        current.journal.catch_up(current.run.usage)  # a record may come without its journal
        current.save()
        try:
            yield current
        except BaseException as error:
            if current.run.status == "incomplete":
                current.run.error = str(error) if isinstance(error, FolkmootError) else "Interrupted."
            raise
        finally:
            current.save()
            current.journal.pack()
            if report and (current.run.turns or current.run.status == "complete"):
                from folkmoot.reports.html import write_report

                write_report(current.run, folder)
