"""Personas from a table, one a row."""

import re
from pathlib import Path
from typing import Any

from folkmoot.records.document import Document
from folkmoot.records.tables import read_table

_SEPARATORS = {"knows": r"[|\n]", "briefing": r"[|\n]", "reasoning": r"[|\n,]"}


def expand_persona_sheet(document: Document, path: Path) -> None:
    """Put the sheet's rows in place of `personas`, so that a mistake names the sheet's line."""
    table = read_table(path, expect=["name"])
    document.set("personas", [_card(row, path.parent) for row in table.rows], str(path))
    document.origins |= {("personas", place): f"{path}:{line}" for place, line in enumerate(table.lines)}


def _card(row: dict[str, str], folder: Path) -> dict[str, Any]:
    card: dict[str, Any] = {column.lower(): cell for column, cell in row.items() if cell}
    for column in card.keys() & _SEPARATORS:
        card[column] = [item.strip() for item in re.split(_SEPARATORS[column], card[column]) if item.strip()]
    if "briefing" in card:
        card["briefing"] = [str((folder / file).absolute()) for file in card["briefing"]]
    return card
