"""A user's columns as levels or codes, where `Yes` and `yes`, or `2` and `2.0`, are the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from folkmoot.records.errors import InputError
from folkmoot.records.persona import tidy_name
from folkmoot.records.score import INAPPLICABLE
from folkmoot.records.tables import NOTHING, DataTable

Code = float | str

_NUMBER = re.compile(r"[-+−]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_WHOLE = re.compile(r"(-?\d+)[.,]0{1,2}")


def named(table: DataTable, names: str) -> list[str]:
    """The columns in a list with commas between them. A column's own name may hold a comma."""
    if names in table.columns:
        return [names]
    if not (found := [table.column(name) for name in names.split(",") if name.strip()]):
        raise InputError("Name at least one column.")
    return found


def levels(table: DataTable, name: str) -> list[str | None]:
    return one_spelling([None if NOTHING.fullmatch(cell) else cell for cell in table.texts(name)])


def codes(table: DataTable, name: str) -> Sequence[Code | None]:
    """Numbers if most cells are, so that a slip among them is an error, and otherwise words."""
    cells = levels(table, name)
    filled = [cell for cell in cells if cell and cell.casefold() != INAPPLICABLE]
    if 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in filled) > len(filled):
        return table.numbers(name)
    return cells


def one_spelling(cells: Sequence[str | None]) -> list[str | None]:
    """Each cell in its commonest spelling, and None for an empty one."""
    commonest: dict[str, str] = {}
    spelt: dict[str | None, str] = {}
    for cell, _ in Counter(filter(None, cells)).most_common():
        tidy = whole[1] if (whole := _WHOLE.fullmatch(cell)) else tidy_name(cell)
        spelt[cell] = commonest.setdefault(unicodedata.normalize("NFKC", tidy).casefold().rstrip("."), tidy)
    return [spelt.get(cell) for cell in cells]


def code_name(code: Code) -> str:
    return code if isinstance(code, str) else f"{code:.12g}"
