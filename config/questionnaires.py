"""A scenario's questionnaire in its long form, with the items of a codebook."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from folkmoot.records.document import Document
from folkmoot.records.errors import InputError
from folkmoot.records.tables import is_missing, read_table

_NAMES = ("item", "variable", "variable name", "name", "id")
_TEXTS = ("text", "question", "variable label", "label", "wording")
_LISTS = ("scale", "ends", "choices")


def tidy_questionnaire(document: Document, key: str, folder: Path) -> None:
    """Into its long form, in which any key can be changed. A codebook's path starts at `folder`."""
    given = document.data[key] if isinstance(document.data[key], dict) else {"file": document.data[key]}
    keys = document.data[key] = {str(name).lower(): value for name, value in given.items()}
    if isinstance(items := keys.get("items"), str):
        keys["file"] = keys.pop("items")
    elif isinstance(items, dict):
        keys["items"] = {name: {"text": to} if isinstance(to, str) else to for name, to in items.items()}
    if keys.get("file") is not None:
        keys["file"] = str((folder / Path(str(keys["file"])).expanduser()).absolute())


def expand_codebook(document: Document) -> None:
    """Put its rows under `items`, with the keys of the scenario's own items laid over them."""
    key = document.key("questionnaire")
    if not isinstance(keys := document.data.get(key), dict) or not (file := keys.pop("file", None)):
        return
    if not isinstance(own := keys.get("items") or {}, dict):
        raise document.error("beside a `file`, give `items` by their names.", key)
    items = keys["items"] = {}
    for name, item, where in _read_codebook(Path(file)):
        if not name or name in items:
            raise InputError(f"{where}: each item needs a name of its own.")
        items[name] = item
        document.origins.setdefault((key, "items", name), where)
    for name, changes in own.items():
        items[name] = items.get(name, {}) | (changes if isinstance(changes, dict) else {})


def _read_codebook(path: Path) -> Iterator[tuple[str, dict[str, Any], str]]:
    table = read_table(path, expect=[*_NAMES, *_TEXTS])
    name, text = table.find(*_NAMES) or table.column("item"), table.find(*_TEXTS) or table.column("text")
    columns = {key: column for key in (*_LISTS, "no_opinion", "known", "real") if (column := table.find(key))}
    for row, line in zip(table.rows, table.lines, strict=True):
        item: dict[str, Any] = {"text": row[text]}
        for key, column in columns.items():
            if not is_missing(cell := row[column]):
                parts = re.split(r"\s*[|\n]\s*", cell)
                item[key] = parts if key in _LISTS and len(parts) > 1 else cell
        yield row[name], item, f"{path}:{line}"
