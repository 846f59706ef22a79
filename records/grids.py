"""The cells of a CSV file or a workbook, before anything is known of its header."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from folkmoot.records.errors import InputError
from folkmoot.records.files import read_text
from folkmoot.records.unpacking import check_unpacked, office_file

MAX_ROWS = 2_000_000
MAX_CELLS = 20_000_000  # the empty ones too
TOP_ROWS = 60  # in which the header and the separator are looked for
WORKBOOKS = (".xlsx", ".xlsm")
SEPARATORS = "\t;,|"  # where two fit equally well, the first: commas also stand in numbers and prose
FORMULA = re.compile(r"['\s]*[=+\-@]")
_RULE = re.compile(r"[-=_:]{3,}|```\w*")  # or a code fence, where the table was copied from a chat


class Row(NamedTuple):
    line: int
    cells: list[str]  # up to the last one that is filled


def _filled(rows: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Row]:
    for line, raw in rows:
        cells = [(cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell).strip() for cell in raw]
        cells = [unicodedata.normalize("NFC", cell) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if not all(_RULE.fullmatch(cell) for cell in cells if cell):
            yield Row(line, cells)


def _split(
    text: str, separator: str, *, strict: bool, quote: str | None = '"'
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict, quotechar=quote
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise csv.Error(line) from None


def first_rows(text: str, separator: str, count: int) -> list[Row]:
    return list(islice(_filled(_split(text, separator, strict=False)), count))


def at_most(path: Path, rows: Iterable[Row], most: int) -> list[Row]:
    """Stops reading at the limit, which leaves room for a title and a header."""
    kept = list(islice(rows, most + TOP_ROWS))
    if len(kept) == most + TOP_ROWS:
        raise InputError(f"{path}: it is past the limit of {most:,} rows.")
    return kept


def csv_text(path: Path, limit: int) -> str:
    text = read_text(path, limit)
    check_cells(path, max(map(text.count, SEPARATORS)) + text.count("\n"))
    return text


def csv_rows(path: Path, text: str, separator: str, most: int = MAX_ROWS) -> list[Row]:
    """Read strictly, because a stray quotation mark would otherwise swallow the rows below it."""

    def read(text: str, quote: str | None = '"') -> list[Row]:
        return at_most(path, _filled(_split(text, separator, strict=True, quote=quote)), most)

    with suppress(csv.Error):
        return read(text)
    try:
        return read(re.sub(rf'" +(?=[{separator}\n]|\Z)', '"', text))  # spaces after a closing mark
    except csv.Error as error:
        if separator == "\t":  # many programs write tab-separated text with no quoting at all
            return read(text, quote=None)
        raise InputError(
            f"{path}:{error}: a cell opens a quotation mark and does not end with one. "
            'Put the whole cell in quotation marks, and double those inside it ("").'
        ) from None


def check_cells(path: Path, count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"{path}: it is past the limit of {MAX_CELLS:,} cells, with the empty ones. "
            "Delete the rows and columns that you do not need, and any stray cell far from the table."
        )


def workbook_sheets(path: Path, limit: int) -> list[list[Row]]:
    """A workbook stores no empty cell and each text once, so its size says little. Both are counted."""
    import openpyxl

    sheets: list[dict[int, tuple[object, ...]]] = []
    cells = 0
    with office_file(path, limit), path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # some writers state a wrong size
            sheets.append({})
            for line, values in enumerate(sheet.values, 1):
                cells += max(len(values), MAX_CELLS // MAX_ROWS)  # so that rows are bounded too
                check_cells(path, cells)
                if values:
                    sheets[-1][line] = values
    texts = (value for sheet in sheets for row in sheet.values() for value in row if isinstance(value, str))
    check_unpacked(path, sum(map(len, texts)), limit)
    return [list(_filled((line, map(_as_text, row)) for line, row in sheet.items())) for sheet in sheets]


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)
