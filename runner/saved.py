"""A run together with its folder."""

from pathlib import Path

from pydantic import Field

from folkmoot.records.run import Run


class SavedRun(Run):
    """What `deliberate`, `judge` and `load` return. In Jupyter it displays its report."""

    folder: Path = Field(default=Path(), exclude=True)

    @classmethod
    def of(cls, run: Run, folder: Path) -> "SavedRun":
        return cls(**dict(run) | {"folder": folder})

    def _repr_html_(self) -> str:
        from folkmoot.reports.html import notebook_html

        return notebook_html(self)


def load(path: str | Path) -> SavedRun:
    """Read a run's folder, or its `run.json`."""
    path = Path(path)
    return SavedRun.of(Run.read(path), path if path.is_dir() else path.parent)
