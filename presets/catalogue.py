"""Finding a scenario or a study by its preset's name or its path."""

from pathlib import Path
from typing import Literal

from folkmoot.records.document import Document
from folkmoot.records.errors import InputError, suggest

FOLDER = Path(__file__).parent
Shelf = Literal["scenarios", "studies"]


def presets(shelf: Shelf) -> dict[str, Path]:
    return {path.stem: path for path in sorted((FOLDER / shelf).glob("*.yaml"))}


def summary(preset: Path) -> str:
    """The comment on a preset's first line."""
    return preset.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def open_document(shelf: Shelf, name: str | Path, folder: Path = Path()) -> Document:
    """Read a YAML file, whose path may be relative to `folder`, or else the preset of that name."""
    path = folder / Path(name).expanduser()
    if path.is_file() or path.suffix or len(Path(name).parts) > 1:
        return Document.read(path)
    known = presets(shelf)
    if preset := known.get(str(name).lower()):
        return Document.read(preset)
    raise InputError(f"'{name}' is neither a file nor one of the preset {shelf}. {suggest(str(name), known)}")
