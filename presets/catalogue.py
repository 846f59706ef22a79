"""Finding a scenario or a study by its preset's name or its path."""

import re
from pathlib import Path
from typing import Literal

from folkmoot.presets.questions import is_question_set, open_questions
from folkmoot.presets.sotopia import PREFIX, open_sotopia
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError, suggest

FOLDER = Path(__file__).parent
Shelf = Literal["scenarios", "studies"]
_SELECTION = re.compile(r"(.*?)\s*(?:#\s*(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?\s*)?\Z", re.DOTALL)


def presets(shelf: Shelf) -> dict[str, Path]:
    return {path.stem: path for path in sorted((FOLDER / shelf).glob("*.yaml"))}


def summary(preset: Path) -> str:
    """The comment on a preset's first line."""
    return preset.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def open_scenarios(name: str | Path, folder: Path = Path()) -> list[Document]:
    """The scenarios that a source names: one, or a set's, of which `#12` or `#1-30` takes some."""
    source, first, last = _SELECTION.findall(str(name))[0]
    if source.lower().startswith(PREFIX):
        documents = open_sotopia(folder / Path(source[len(PREFIX) :].strip()).expanduser())
    elif is_question_set(path := folder / Path(source).expanduser()):
        documents = open_questions(path)
    else:
        return [_file_or_preset("scenarios", name, folder)]
    first, last = int(first or 1), int(last or first or len(documents))
    if not 1 <= first <= last <= len(documents):
        raise InputError(f"{name}: its scenarios are numbered from 1, and it has {len(documents)}.")
    return documents[first - 1 : last]


def open_document(shelf: Shelf, name: str | Path, folder: Path = Path()) -> Document:
    """The one scenario or study that a source names. A path may be relative to `folder`."""
    if shelf == "studies":
        return _file_or_preset(shelf, name, folder)
    document, *more = open_scenarios(name, folder)
    if more:
        raise InputError(
            f"'{name}' names {len(more) + 1} scenarios. Choose one, as in '{str(name).partition('#')[0]}#2', "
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
