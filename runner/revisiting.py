"""Finding and opening the folder of a finished record, for more work on it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from folkmoot.nodes.revisiting import is_record
from folkmoot.records.base import digest
from folkmoot.records.errors import InputError
from folkmoot.records.files import cannot_write
from folkmoot.records.journal import OPEN_FILE, PACKED_FILE
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.runner.resuming import RUNS
from folkmoot.runner.saved import SavedRun
from folkmoot.runner.sitting import Sitting, sitting

Source = Run | str | Path


def records_of(source: Source, out: str | Path | None) -> list[tuple[Run, Path]]:
    """Each record that a source holds, with the folder to work in. A transcript is imported."""
    if isinstance(source, Run):
        return [(source, _folder_for(source, out))]
    path = Path(source).expanduser()
    if is_record(path):
        return records_of(_at_home(path) if path.is_dir() or path.name == RUN_FILE else Run.read(path), out)
    if any(path.glob(f"runs/*/{RUN_FILE}")):
        raise InputError(
            f"{path} holds a study. Give one of its runs, or run it again with --set judges=[...]."
        )
    if held := sorted(path.glob(f"*/{RUN_FILE}")):
        return [(_at_home(file), Path(out or path) / file.parent.name) for file in held]
    from folkmoot.runner.importing import import_transcript

    return [(_at_home(folder), folder) for folder in import_transcript(path, out=out)]


def only_record(source: Source, out: str | Path | None) -> tuple[Run, Path]:
    first, *others = records_of(source, out)
    if others:
        raise InputError(f"{source} holds {len(others) + 1:,} conversations. Give one, such as {first[1]}.")
    return first


def _at_home(path: Path) -> SavedRun:
    return SavedRun.of(Run.read(path), path if path.is_dir() else path.parent)


def _folder_for(run: Run, out: str | Path | None) -> Path:
    if out:
        return Path(out)
    if isinstance(run, SavedRun) and (run.folder / RUN_FILE).exists() and _same(run, Run.read(run.folder)):
        return run.folder
    return RUNS / f"run-{digest([run.scenario.essence(), _said(run)])[:10]}"


def _said(run: Run) -> list[tuple[int, str, str, str]]:
    return [(turn.id, turn.speaker, turn.kind, turn.text) for turn in run.turns]


def _same(one: Run, other: Run) -> bool:
    return _said(one) == _said(other) and one.scenario.essence() == other.scenario.essence()


@contextmanager
def open_record(run: Run, folder: Path, *, report: bool = True) -> Iterator[Sitting]:
    """Work on the folder's own record of this run. Where it has none, the run is copied there."""
    usage = run.usage

    def take_up(saved: Run | None) -> Run:
        nonlocal usage
        if saved and not _same(saved, run):
            raise InputError(f"{folder} holds another run. Use another --out.")
        if not saved and isinstance(run, SavedRun):
            _copy_journal(run.folder, folder)
        own = saved or Run(**{key: getattr(run, key) for key in Run.model_fields})
        usage = own.usage
        return own

    with sitting(folder, take_up, report=report) as current:
        if usage.calls > current.journal.usage.calls:  # a record that came without its journal
            current.journal.usage = usage
        yield current


def _copy_journal(home: Path, folder: Path) -> None:
    for name in (PACKED_FILE, OPEN_FILE):
        if (home / name).exists() and not (folder / name).exists():
            try:
                shutil.copyfile(home / name, folder / name)
            except OSError as error:
                raise cannot_write(folder / name, error) from None
