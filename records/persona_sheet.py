"""Personas from a table, one a row."""

import re
from pathlib import Path
from typing import Any

from folkmoot.records.document import Document
from folkmoot.records.grids import WORKBOOKS
from folkmoot.records.tables import read_table

_SEPARATORS = {"knows": r"[|\n]", "briefing": r"[|\n]", "reasoning": r"[|\n,]"}


def expand_persona_sheet(document: Document, path: Path) -> None:
    """Put the sheet's rows in place of `personas`, so that a mistake names the sheet's line."""
    table = read_table(path, expect=["name"])
    cards = [_card(row, path.parent) for row in table.rows]
    if path.suffix.lower() in WORKBOOKS:
        _restore_per_cents([card for card in cards if "conviction" in card])
    document.set("personas", cards, str(path))
    document.origins |= {("personas", place): f"{path}:{line}" for place, line in enumerate(table.lines)}


def _card(row: dict[str, str], folder: Path) -> dict[str, Any]:
    card: dict[str, Any] = {column.lower(): cell for column, cell in row.items() if cell}
    for column in card.keys() & _SEPARATORS:
        card[column] = [item.strip() for item in re.split(_SEPARATORS[column], card[column]) if item.strip()]
    if "briefing" in card:
        card["briefing"] = [str((folder / file).absolute()) for file in card["briefing"]]
    return card


def _restore_per_cents(cards: list[dict[str, Any]]) -> None:
    """A workbook holds 80% as 0.8, and 100% as 1."""
    if all(re.fullmatch(r"0(\.\d+)?|1(\.0)?", card["conviction"]) for card in cards):
        for card in cards:
            card["conviction"] = round(100 * float(card["conviction"]))
