"""A folder that one process at a time works in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.files import cannot_write

RUNS = Path("runs")  # where work goes unless a folder is named


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder and hold its lock, which the system lets go if the process dies."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder to write in.")
    lock = FileLock(folder / ".lock", thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise FolkmootError(
            f"Another process is working in {folder}. Wait for it, or use another --out."
        ) from None
    except OSError as error:
        raise cannot_write(folder, error) from None
    try:
        yield
    finally:
        lock.release()
