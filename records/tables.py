"""Users' tables, as spreadsheets and people save them: the one reader and the one writer."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import batched, chain, compress, zip_longest
from pathlib import Path

from folkmoot.records import grids
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.files import MEGABYTE, write_atomically
from folkmoot.records.grids import TOP_ROWS, Row
from folkmoot.records.score import INAPPLICABLE
from folkmoot.records.text import printable

MAX_BYTES = 100 * MEGABYTE
# What statistics programs and spreadsheets write for no value. Not "none" or "-", which may be levels.
NOTHING = re.compile(r"NA|(?i:n/a|n\.a\.|<na>|nan|null|#n/a|#[a-z/0]+[!?])")
_NO_NUMBER = {"", "na", "none", "missing", INAPPLICABLE, "-", "--", "–", "—", "."}
_QUALTRICS_NAME = re.compile(r"(?:Start|End|Recorded)Date|Progress|Q\d.*")
_QUALTRICS_WORDING = re.compile(r"(?:Start|End|Recorded) Date|Response ?ID|Duration \(in seconds\)")
_NUMBER = {
    decimal: re.compile(
        rf"[+-]?(?=[{decimal}]?\d)(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d*)"
        rf"(?:[{decimal}]\d*)?(?:e[+-]?\d+)?"
    )
    for decimal, group in (".,", ",.")
}


@dataclass(frozen=True)
class DataTable:
    path: Path
    columns: list[str]
    rows: list[dict[str, str]]  # cells are stripped text
    lines: list[int]  # where each row stands in the file
    separator: str = ","
    repeated: dict[str, int] = field(default_factory=dict)  # names that two columns have, and on which line

    def find(self, *names: str) -> str | None:
        """The column with the first of these names that the table has, whatever its case and spacing."""
        found = next(iter(columns_called(names, self.columns)), None)
        if found in self.repeated:
            line = self.repeated[found]
            raise InputError(f"{self.path}:{line}: two columns are called '{found}'. Rename one.")
        return found

    def find_all(self, names: Iterable[str]) -> list[str]:
        """The columns with these names, in their order, without any name that two columns have."""
        return [column for column in columns_called(names, self.columns) if column not in self.repeated]

    def column(self, name: str) -> str:
        if (column := self.find(name)) is None:
            raise InputError(f"{self.path}: {_no_column(name, self.columns)}")
        return column

    def texts(self, name: str) -> list[str]:
        column = self.column(name)
        return [row[column] for row in self.rows]

    def numbers(self, name: str) -> list[float | None]:
        """A column's numbers, with None where one is missing. Its other cells settle what 1,234 means."""
        cells = self.texts(name)
        readings = {cell: _readings(cell) for cell in set(cells)}
        marks = {mark for found in readings.values() if found and len(found) == 1 for mark in found}
        numbers: list[float | None] = []
        for cell, line in zip(cells, self.lines, strict=True):
            if (found := readings[cell]) is None:
                numbers.append(None)
            elif len(set(found.values())) == 1:
                numbers.append(next(iter(found.values())))
            elif not found:
                raise InputError(f"{self.path}:{line}: '{cell}' under '{name}' is not a number.")
            elif len(marks) == 1:
                numbers.append(found[min(marks)])
            elif not marks and "." in cell and self.separator != ";":
                numbers.append(found["."])
            else:
                low, high = sorted(found.values(), key=abs)
                raise InputError(
                    f"{self.path}:{line}: '{cell}' under '{name}' could be {low:g} or {high:g}. "
                    f"Write it as {low:.4f} or {high:.0f}."
                )
        return numbers


def is_missing(cell: str) -> bool:
    return cell.lower() in _NO_NUMBER or bool(NOTHING.fullmatch(cell))


def _readings(cell: str) -> dict[str, float] | None:
    """What a cell is worth under each decimal mark that fits it, or None if it stands for no value."""
    text = unicodedata.normalize("NFKC", cell).lower().replace("−", "-")
    if is_missing(text):
        return None
    values = {
        mark: float(re.sub(rf"[^\de+\-{mark}]", "", text).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(text)
    }
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def plain_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def columns_called(names: Iterable[str], columns: Iterable[str]) -> list[str]:
    spelt = {plain_name(column): column for column in columns}
    return [spelt[name] for name in map(plain_name, names) if name in spelt]


def column_called(name: str, columns: Collection[str]) -> str:
    """For columns that are no longer in a file, such as those of the people in a record."""
    if not (found := columns_called([name], columns)):
        raise InputError(_no_column(name, columns))
    return found[0]


def _no_column(name: str, columns: Iterable[str]) -> str:
    return f"there is no column '{name}'. {suggest(name, (column[:40] for column in columns if column))}"


def read_table(
    path: Path, expect: Sequence[str] = (), *, required: bool = True, max_rows: int = grids.MAX_ROWS
) -> DataTable:
    """Read CSV, TSV or a workbook. The header is the row that names most of `expect`: one is `required`."""
    wanted = {plain_name(name) for name in expect}
    separator = ","
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: {path.suffix} files are not read. Save it as .xlsx or CSV.")
    if path.suffix.lower() in grids.WORKBOOKS:
        sheets = grids.workbook_sheets(path, MAX_BYTES)
        best = max(sheets, key=lambda sheet: _header(sheet, wanted)[1][:2], default=[])
        rows = grids.at_most(path, best, max_rows)
    else:
        text = grids.csv_text(path, MAX_BYTES)
        if stated := re.match(r'"?sep=([\t;,|])"?.*', text, re.IGNORECASE):
            separator, text = stated[1], text[stated.end() :]
        else:
            separator = max(
                grids.SEPARATORS, key=lambda mark: _header(grids.first_rows(text, mark, TOP_ROWS), wanted)[1]
            )
        rows = grids.csv_rows(path, text, separator, max_rows)
    if not rows:
        raise InputError(f"{path}: the table is empty.")
    place, (named, *_) = _header(rows, wanted)
    if required and wanted and not named:
        raise InputError(f"{path}: {_no_column(expect[0], rows[place].cells)}")
    return _table(path, rows[place], rows[place + 1 :], separator)


def _header(rows: list[Row], wanted: set[str]) -> tuple[int, tuple[int, bool, int]]:
    """Where the header is, and how well it fits: names found, more than one column, rows that agree."""
    sample = [row.cells for row in rows[:TOP_ROWS]]
    if not sample:
        return 0, (-1, False, 0)
    widths = Counter(map(len, sample))
    usual = max(widths, key=lambda width: (widths[width], width))
    named = [len(wanted.intersection(map(plain_name, cells))) for cells in sample]
    # Titles and notes above the header are narrower than the table.
    place = max(range(len(sample)), key=lambda at: (named[at], len(sample[at]) >= usual))
    width = len(sample[place])
    return place, (named[place], width > 1, sum(1 < len(cells) <= width for cells in sample[place:]))


def _table(path: Path, header: Row, body: list[Row], separator: str) -> DataTable:
    headers = [row.cells for row in (header, *body[: _more_header_rows(header.cells, body)])]
    body = [row for row in body if row.cells not in headers]  # also where tables are pasted under each other
    if body and _is_total(body[-1]) and not any(map(_is_total, body[:-1])):
        body.pop()
    width = len(header.cells)
    if wide := next((row for row in body if len(row.cells) > width), None):
        raise InputError(
            f"{path}:{wide.line}: this row has {len(wide.cells)} cells, but the header names {width}. "
            f"Name every column, and put quotation marks around a cell that contains {separator!r}."
        )
    used = {at for row in (header, *body) for at in compress(range(width), row.cells)}
    grids.check_cells(path, len(used) * len(body))
    columns: dict[str, list[str]] = {}
    spelt: dict[str, str] = {}
    repeated = {}
    for at in sorted(used):
        cells = [row.cells[at] if at < len(row.cells) else "" for row in body]
        name = header.cells[at] or f"column {at + 1}"
        name = spelt.setdefault(plain_name(name), name)
        if columns.setdefault(name, cells) != cells:
            repeated[name] = header.line
    rows = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    return DataTable(path, list(columns), rows, [row.line for row in body], separator, repeated)


def _more_header_rows(header: list[str], body: list[Row]) -> int:
    """How many more rows the header has. Qualtrics adds the questions' wording, and in CSV their ids."""
    for count, row in enumerate(body[:2], 1):
        if any(re.match(r"""\{\W*ImportId["']""", cell) for cell in row.cells):
            return count
    if not body or any(map(_readings, body[0].cells)):
        return 0
    first, *rest = (row.cells for row in body[:TOP_ROWS])
    if set(first) <= {"", "-"} and not any("-" in cells for cells in rest):
        return 1  # a rule under the header, or a row of units that has none
    if any(_QUALTRICS_WORDING.fullmatch(cell) for cell in first):
        return 1
    # Qualtrics' own columns may have been deleted, or worded in another language.
    over_numbers = set()
    for name, (cell, *below) in zip(header, zip_longest(first, *rest, fillvalue=""), strict=False):
        numeric = {text[0].isdigit() for text in below if not is_missing(text)} == {True}
        if numeric and _QUALTRICS_NAME.fullmatch(name) and not (is_missing(cell) or cell[0].isdigit()):
            over_numbers.add(cell)
    asking = [2 * sum("?" in cell for cell in cells) > len(header) for cells in (first, *rest)]
    return int(len(over_numbers) > 1 or (len(header) > 1 and asking[0] and not any(asking[1:])))


def _is_total(row: Row) -> bool:
    """A spreadsheet's sum: the word "Total", numbers, and no other text."""
    label, *rest = filter(None, row.cells)
    is_sum = label.casefold().rstrip(":") in ("total", "totals", "grand total")
    return is_sum and all(_readings(cell) != {} for cell in rest)


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    parts = batched(chain([columns], rows), 1000, strict=False)  # so that a long table is never in memory
    write_atomically(path, (table_text(part[0], part[1:]) for part in parts))


def table_text(columns: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which text is never a formula or a terminal's code, while negative numbers stay numbers."""
    out = io.StringIO()
    csv.writer(out).writerows([_inert(cell) for cell in row] for row in (columns, *rows))
    return out.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if grids.FORMULA.match(text) and not _readings(text) else text
