"""A run or a study together with its folder."""

from pathlib import Path

from pydantic import Field

from folkmoot.records.run import Run
from folkmoot.records.study import STUDY_FILE
from folkmoot.stats.results import StudyResults


class SavedRun(Run):
    """What `deliberate`, `judge` and `load` return. In Jupyter it displays its report."""

    folder: Path = Field(default=Path(), exclude=True)

    @classmethod
    def of(cls, run: Run, folder: Path) -> SavedRun:
        return cls(**dict(run) | {"folder": folder})

    def _repr_html_(self) -> str:
        from folkmoot.reports.html import notebook_html

        return notebook_html(self)


class SavedStudy(StudyResults):
    """What `run_study` returns, and `load` for a study's folder. In Jupyter it displays its report."""

    def _repr_html_(self) -> str:
        from folkmoot.reports.html import notebook_html

        return notebook_html(self)


def load(path: str | Path) -> SavedRun | SavedStudy:
    """Read a run's or a study's folder, or its `run.json` or `study.json`."""
    path = Path(path)
    if path.name == STUDY_FILE or (path / STUDY_FILE).exists():
        return SavedStudy.read(path if path.is_dir() else path.parent)
    return SavedRun.of(Run.read(path), path if path.is_dir() else path.parent)
