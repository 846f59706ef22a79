"""Personas from a table, one a row."""

import logging
import re
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from folkmoot.records.document import Document
from folkmoot.records.grids import WORKBOOKS
from folkmoot.records.persona import Persona
from folkmoot.records.population import MAX_PEOPLE
from folkmoot.records.tables import NOTHING, DataTable, is_missing, read_table

_SEPARATORS = {"knows": r"[|\n]", "briefing": r"[|\n]", "reasoning": r"[|\n,]"}
_KEYS = [key for key in Persona.model_fields if key != "answers"]  # which no cell can hold
_MISSPELT = 0.88  # "goals" is like "goal", but "wage" is not like "age"
_note_once = cache(logging.getLogger("folkmoot").warning)  # a study reads the sheet for every cell


def expand_persona_sheet(document: Document, path: Path) -> None:
    """Put the sheet's rows in place of `personas`, so that a mistake names the sheet's line."""
    table = read_table(path, expect=["name"], max_rows=MAX_PEOPLE)
    columns = _columns(table)
    cards = [_card({key: row[column] for key, column in columns.items()}, path.parent) for row in table.rows]
    if path.suffix.lower() in WORKBOOKS:
        _restore_per_cents([card for card in cards if "conviction" in card])
    document.set("personas", cards, str(path))
    document.origins |= {("personas", place): f"{path}:{line}" for place, line in enumerate(table.lines)}


def _columns(table: DataTable) -> dict[str, str]:
    """The column of each key. A misspelt key stays in, so that it is refused and not lost."""
    columns = {key: column for key in _KEYS if (column := table.find(key))}
    absent = set(_KEYS) - columns.keys()
    columns |= {
        column: column
        for column in table.columns
        if column not in columns.values() and get_close_matches(column.lower(), absent, cutoff=_MISSPELT)
    }
    if extra := [column for column in table.columns if column not in columns.values()]:
        _note_once(f"{table.path}: left out the columns that are not a persona's keys: {', '.join(extra)}.")
    return columns


def _is_filled(key: str, cell: str) -> bool:
    if key in ("position", "reasoning"):  # "none" is a choice here
        return bool(cell) and not NOTHING.fullmatch(cell)
    return bool(cell) if key == "name" else not is_missing(cell)


def _card(row: dict[str, str], folder: Path) -> dict[str, Any]:
    card: dict[str, Any] = {key: cell for key, cell in row.items() if _is_filled(key, cell)}
    for column in card.keys() & _SEPARATORS:
        card[column] = [item.strip() for item in re.split(_SEPARATORS[column], card[column]) if item.strip()]
    for key in card.keys() & {"age", "conviction"}:
        with suppress(ValueError):  # the scenario's own check names what is no number
            card[key] = f"{float(card[key]):g}"
    if "briefing" in card:
        card["briefing"] = [str((folder / file).absolute()) for file in card["briefing"]]
    return card


def _restore_per_cents(cards: list[dict[str, Any]]) -> None:
    """A workbook holds 80% as 0.8, and 100% as 1."""
    if all(re.fullmatch(r"0(\.\d+)?|1(\.0)?", card["conviction"]) for card in cards):
        for card in cards:
            card["conviction"] = round(100 * float(card["conviction"]))
