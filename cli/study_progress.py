"""A study's progress, on stderr: one line that is redrawn in a terminal, and a line now and then in a log."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from folkmoot.records.text import counted
from folkmoot.studies.dispatch import StudyProgress

LOG_EVERY = 10  # seconds


def describe(progress: StudyProgress) -> str:
    usage = progress.usage
    parts = [f"{progress.done:,} of {counted(progress.total, 'run')} done", f"{progress.failed:,} failed"]
    parts += [counted(usage.calls, "call"), "price unknown" if usage.cost is None else f"${usage.cost:,.4f}"]
    if progress.done + progress.failed < progress.total and (seconds := progress.seconds_left) is not None:
        parts.append(f"about {_span(seconds)} left")
    return ", ".join(parts)


@contextmanager
def showing(progress: StudyProgress) -> Iterator[None]:
    console = Console(stderr=True)
    if progress.done:
        print(f"Going on from {counted(progress.done, 'saved run')}.", file=sys.stderr)
    if console.is_terminal:
        with Live(
            console=console, get_renderable=lambda: _bar(progress), transient=True, redirect_stdout=False
        ):
            yield
    else:
        with _every(LOG_EVERY, lambda: print(describe(progress), file=sys.stderr)):
            yield


def _bar(progress: StudyProgress) -> Table:
    line = Table.grid(padding=(0, 1))
    line.add_row(ProgressBar(progress.total, progress.done + progress.failed, width=12), describe(progress))
    return line


@contextmanager
def _every(seconds: float, do: Callable[[], None]) -> Iterator[None]:
    over = threading.Event()

    def repeat() -> None:
        while not over.wait(seconds):
            do()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _span(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
