"""Progress, on stderr: one line that is redrawn in a terminal, and a line now and then in a log."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from folkmoot.records.text import printable
from folkmoot.reports.progress import latest

LOG_EVERY = 10  # seconds


def showing(otherwise: str) -> AbstractContextManager[None]:
    """What the work says of itself, or `otherwise` while it says nothing."""
    return _shown(lambda: latest() or otherwise)


def _shown(describe: Callable[[], str]) -> AbstractContextManager[None]:
    return spinning(describe) if Console(stderr=True).is_terminal else _logging(describe)


@contextmanager
def showing_count(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Say what is being done, and show what it is told: how many are done, of how many."""
    print(printable(doing), file=sys.stderr)
    count = "Starting"

    def tell(done: int, of: int) -> None:
        nonlocal count
        count = f"{done:,} of {of:,}"

    with _shown(lambda: count):
        yield tell


@contextmanager
def spinning(describe: Callable[[], str]) -> Iterator[None]:
    """Only in a terminal."""
    console, spinner = Console(stderr=True), Spinner("dots")

    def line() -> Spinner:
        spinner.text = Text(describe(), "dim")
        return spinner

    if console.is_terminal:
        with Live(console=console, get_renderable=line, transient=True, redirect_stdout=False):
            yield
    else:
        yield


@contextmanager
def _logging(describe: Callable[[], str]) -> Iterator[None]:
    over = threading.Event()

    def repeat() -> None:
        while not over.wait(LOG_EVERY):
            print(describe(), file=sys.stderr)

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        over.set()
