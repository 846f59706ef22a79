"""Finding and opening the folder of a finished record, for more work on it."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from folkmoot.config.finished_runs import is_record
from folkmoot.records.base import digest
from folkmoot.records.errors import InputError
from folkmoot.records.files import cannot_write
from folkmoot.records.journal import OPEN_FILE, PACKED_FILE
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.study import STUDY_FILE
from folkmoot.runner.folder import RUNS
from folkmoot.runner.saved import SavedRun
from folkmoot.runner.work import Work

RecordSource = Run | str | Path


def records_of(source: RecordSource, out: str | Path | None) -> list[tuple[Run, Path]]:
    """Each record that a source holds, with the folder to work in. A transcript is imported."""
    if isinstance(source, Run):
        return [(source, _folder_for(source, out))]
    path = Path(source).expanduser()
    if is_record(path):
        return records_of(_at_home(path) if path.is_dir() or path.name == RUN_FILE else Run.read(path), out)
    if any(path.glob(f"runs/*/{RUN_FILE}")) and (path / STUDY_FILE).exists():
        raise InputError(
            f"{path} holds a study. Give one of its runs, or run it again with --set judges=[...]."
        )
    if held := runs_in(path):
        return [(_at_home(file), Path(out or path) / file.parent.relative_to(path)) for file in held]
    from folkmoot.runner.importing import import_transcript

    return [(_at_home(folder), folder) for folder in import_transcript(path, out=out)]


def runs_in(folder: Path) -> list[Path]:
    """The records in a folder of runs, or in a study's."""
    return sorted([*folder.glob(f"*/{RUN_FILE}"), *folder.glob(f"runs/*/{RUN_FILE}")])


def only_record(source: RecordSource, out: str | Path | None) -> tuple[Run, Path]:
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


@dataclass(frozen=True)
class OnRecord(Work):
    """Work on the folder's own record of a finished run. Where it has none, the run is copied there."""

    source: Run

    def take_up(self, saved: Run | None, folder: Path) -> Run:
        if not saved and isinstance(self.source, SavedRun):
            _copy_journal(self.source.folder, folder)
        return super().take_up(saved, folder)

    def begin(self) -> Run:
        return Run(**{key: getattr(self.source, key) for key in Run.model_fields})

    def differences(self, saved: Run) -> list[str]:
        return [] if _same(saved, self.source) else ["transcript"]


def _copy_journal(home: Path, folder: Path) -> None:
    for name in (PACKED_FILE, OPEN_FILE):
        if (home / name).exists() and not (folder / name).exists():
            try:
                shutil.copyfile(home / name, folder / name)
            except OSError as error:
                raise cannot_write(folder / name, error) from None
