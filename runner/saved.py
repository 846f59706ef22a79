"""A run or a study together with its folder."""

from __future__ import annotations  # so that `inspect.signature` needs none of the lazy imports

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from folkmoot.records.responses import header, own_columns, response_rows
from folkmoot.records.run import Run
from folkmoot.records.study import STUDY_FILE
from folkmoot.stats.results import StudyResults, frame_of

if TYPE_CHECKING:
    import pandas as pd

    from folkmoot.stats.opinions import Opinions


class SavedRun(Run):
    """What `deliberate`, `judge` and `load` return. In Jupyter it displays its report."""

    folder: Path = Field(default=Path(), exclude=True)

    @classmethod
    def of(cls, run: Run, folder: Path) -> SavedRun:
        return cls(**dict(run) | {"folder": folder})

    @property
    def responses(self) -> pd.DataFrame:
        """A row an answer, as in `responses.csv`."""
        own = own_columns(self)
        return frame_of(list(response_rows(self, own)), header(own))

    def changes(self, by: str | None = None) -> pd.DataFrame:
        """Each item's means and change, for everyone or for each group of a column."""
        return frame_of(_opinions(self).groups(by) if by else _opinions(self).changes())

    def polarisation(self, by: str) -> pd.DataFrame:
        """For each item, the gap between a column's groups in each wave."""
        return frame_of(_opinions(self).polarisation(by))

    def realism(self, by: str | None = None) -> pd.DataFrame:
        """Each item beside the real later answers, and beside the baseline that nobody changes."""
        return frame_of(_opinions(self).realism(by))

    def _repr_html_(self) -> str:
        from folkmoot.reports.html import notebook_html

        return notebook_html(self)


def _opinions(run: Run) -> Opinions:
    from folkmoot.stats.opinions import Opinions

    return Opinions(run)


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
