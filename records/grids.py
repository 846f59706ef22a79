"""The cells of a CSV file or a workbook, before anything is known of its header."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from folkmoot.records.errors import InputError
from folkmoot.records.files import MEGABYTE, check_file

WORKBOOKS = (".xlsx", ".xlsm")
SEPARATORS = "\t;,|"  # where two fit equally well, the first: commas also stand in numbers and prose
FORMULA = re.compile(r"['\s]*[=+\-@]")
_RULE = re.compile(r"[-=_:]{3,}|```\w*")  # or a code fence, where the table was copied from a chat
_UNPACKED_TIMES = 5  # Office's XML is several times the size of its text


class Row(NamedTuple):
    line: int
    cells: list[str]  # up to the last one that is filled


def _filled(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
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


def csv_rows(path: Path, text: str, separator: str) -> list[Row]:
    """Read strictly, because a stray quotation mark would otherwise swallow the rows below it."""
    try:
        return list(_filled(_split(text, separator, strict=True)))
    except csv.Error:
        unpadded = re.sub(rf'" +(?=[{separator}\n]|\Z)', '"', text)
    try:
        return list(_filled(_split(unpadded, separator, strict=True)))
    except csv.Error as error:
        if separator == "\t":  # many programs write tab-separated text with no quoting at all
            return list(_filled(_split(text, separator, strict=True, quote=None)))
        raise InputError(
            f"{path}:{error}: a cell opens a quotation mark and does not end with one. "
            'Put the whole cell in quotation marks, and double those inside it ("").'
        ) from None


@contextmanager
def office_file(path: Path, limit: int) -> Iterator[zipfile.ZipFile]:
    """Open a Word or Excel file, unless it would unpack to far more than `limit` bytes."""
    check_file(path, limit)
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = limit * _UNPACKED_TIMES
            if sum(part.file_size for part in archive.infolist()) > unpacked:
                raise InputError(f"{path}: unpacked, it is past the limit of {unpacked / MEGABYTE:g} MB.")
            yield archive
    except zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, ValueError, OSError:
        raise InputError(
            f"{path}: this cannot be read as {path.suffix}. Open it and save it again, without a password."
        ) from None


def workbook_sheets(path: Path, limit: int) -> list[list[Row]]:
    import openpyxl

    with office_file(path, limit), path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        sheets = []
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # some writers state a wrong size
                cells = ([_as_text(value) for value in row] for row in sheet.values)
                sheets.append(list(_filled(enumerate(cells, 1))))
        return sheets


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)
