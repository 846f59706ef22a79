"""Finding a scenario or a study by its preset's name or its path."""

from pathlib import Path
from typing import Literal

from folkmoot.presets.sotopia import PREFIX, open_sotopia
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError, suggest

FOLDER = Path(__file__).parent
Shelf = Literal["scenarios", "studies"]


def presets(shelf: Shelf) -> dict[str, Path]:
    return {path.stem: path for path in sorted((FOLDER / shelf).glob("*.yaml"))}


def summary(preset: Path) -> str:
    """The comment on a preset's first line."""
    return preset.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def open_scenarios(name: str | Path, folder: Path = Path()) -> list[Document]:
    """The scenarios that a source names: one, or for `sotopia:FOLDER` many, each with a name of its own."""
    if str(name).lower().startswith(PREFIX):
        return open_sotopia(str(name), folder)
    return [_file_or_preset("scenarios", name, folder)]


def open_document(shelf: Shelf, name: str | Path, folder: Path = Path()) -> Document:
    """The one scenario or study that a source names. A path may be relative to `folder`."""
    if shelf == "studies":
        return _file_or_preset(shelf, name, folder)
    document, *more = open_scenarios(name, folder)
    if more:
        raise InputError(
            f"'{name}' names {len(more) + 1} scenarios. Choose one, as in {PREFIX}FOLDER#12, "
            "or give it as a study's `scenario` to run them all."
        )
    return document


def _file_or_preset(shelf: Shelf, name: str | Path, folder: Path) -> Document:
    path = folder / Path(name).expanduser()
    if path.is_file() or path.suffix or len(Path(name).parts) > 1:
        return Document.read(path)
    known = presets(shelf)
    if preset := known.get(str(name).lower()):
        return Document.read(preset)
    other: Shelf = "studies" if shelf == "scenarios" else "scenarios"
    command = "study" if other == "studies" else "run"
    if str(name).lower() in presets(other):
        raise InputError(f"'{name}' is one of the preset {other}. Use `folkmoot {command} {name}`.")
    has_file = Path(f"{path}.yaml").is_file()
    advice = f"Did you mean '{name}.yaml'?" if has_file else suggest(str(name), known)
    raise InputError(f"'{name}' is neither a file nor one of the preset {shelf}. {advice}")
