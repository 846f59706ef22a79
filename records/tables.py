"""Users' tables, as spreadsheets and people save them: the one reader and the one writer."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from folkmoot.records.errors import InputError, suggest
from folkmoot.records.files import MEGABYTE, read_text, write_atomically

MAX_BYTES = 100 * MEGABYTE


@dataclass(frozen=True)
class Table:
    path: Path
    columns: list[str]
    rows: list[dict[str, str]]  # cells are stripped text
    lines: list[int]  # where each row stands in the file

    def column(self, name: str) -> str:
        """The column with this name, whatever its letter case and spacing."""
        for column in self.columns:
            if _plain(column) == _plain(name):
                return column
        raise InputError(f"{self.path}: there is no column '{name}'. {suggest(name, self.columns)}")

    def texts(self, name: str) -> list[str]:
        column = self.column(name)
        return [row[column] for row in self.rows]

    def numbers(self, name: str) -> list[float | None]:
        """A column's numbers, with None for its empty cells."""
        numbers: list[float | None] = []
        for cell, line in zip(self.texts(name), self.lines, strict=True):
            try:
                numbers.append(float(cell) if cell else None)
            except ValueError:
                raise InputError(f"{self.path}:{line}: '{cell}' under '{name}' is not a number.") from None
        return numbers


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def read_table(path: Path, expect: Sequence[str] = ()) -> Table:
    """Read a table whose header is the first row that names one of the columns in `expect`."""
    text = read_text(path, MAX_BYTES)
    wanted = {_plain(name) for name in expect}
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=separator)
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
        for place, (_, header) in enumerate(rows[:20]):
            if not wanted or wanted & {_plain(cell) for cell in header}:
                body = rows[place + 1 :]
                cells = [dict(zip(header, row + [""] * len(header), strict=False)) for _, row in body]
                return Table(path, header, cells, [line for line, _ in body])
    raise InputError(f"{path}: found no header with the column '{expect[0]}'.")


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a CSV file in which text is never a formula, while negative numbers stay numbers."""
    out = io.StringIO()
    csv.writer(out).writerows([_inert(cell) for cell in row] for row in (columns, *rows))
    write_atomically(path, out.getvalue())


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
