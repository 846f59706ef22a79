"""A questionnaire's items from a codebook, one a row."""

import re
from pathlib import Path
from typing import Any

from folkmoot.records.document import Document
from folkmoot.records.errors import InputError
from folkmoot.records.tables import is_missing, read_table

_NAMES = ("item", "variable", "variable name", "name", "id")
_TEXTS = ("text", "question", "variable label", "label", "wording")
_LISTS = ("scale", "ends", "choices")


def expand_item_sheet(document: Document, key: str, path: Path, own: dict[str, Any]) -> None:
    """Put the sheet's rows under `items`, with the keys of the scenario's `own` items laid over them."""
    table = read_table(path, expect=[*_NAMES, *_TEXTS])
    name, text = table.find(*_NAMES) or table.column("item"), table.find(*_TEXTS) or table.column("text")
    columns = {key: column for key in (*_LISTS, "no_opinion", "known", "real") if (column := table.find(key))}
    items: dict[str, Any] = {}
    for row, line in zip(table.rows, table.lines, strict=True):
        if not row[name] or row[name] in items:
            raise InputError(f"{path}:{line}: each item needs a name of its own under '{name}'.")
        cells = {key: row[column] for key, column in columns.items() if not is_missing(row[column])}
        lists = {
            key: re.split(r"\s*[|\n]\s*", cells[key])
            for key in _LISTS
            if re.search("[|\n]", cells.get(key, ""))
        }
        items[row[name]] = {"text": row[text], **cells, **lists}
        document.origins.setdefault((key, "items", row[name]), f"{path}:{line}")
    for item, keys in own.items():
        items[item] = items.get(item, {}) | (keys if isinstance(keys, dict) else {})
    document.data[key]["items"] = items
