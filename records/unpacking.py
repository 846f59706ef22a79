"""Limits on what a file unpacks to, which are checked before any parser builds it in memory."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from folkmoot.records.errors import InputError
from folkmoot.records.files import MEGABYTE, check_file

MAX_TAGS = 2_000_000  # a parser needs some hundreds of bytes for each


def check_unpacked(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{path}: unpacked, it is past the limit of {limit / MEGABYTE:g} MB. Split it in parts."
        )


def check_tags(path: Path, count: int) -> None:
    if count > MAX_TAGS:
        raise InputError(f"{path}: its markup is past the limit of {MAX_TAGS:,} tags. Save it as plain text.")


@contextmanager
def office_file(path: Path, limit: int) -> Iterator[zipfile.ZipFile]:
    """Open a Word or Excel file, unless it would unpack to more than `limit` bytes."""
    check_file(path, limit)
    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacked(path, sum(part.file_size for part in archive.infolist()), limit)
            yield archive
    except zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, ValueError, OSError:
        kind = "Word" if path.suffix.lower() == ".docx" else "a workbook"
        raise InputError(
            f"{path}: this cannot be read as {kind}. Save it again, without a password."
        ) from None
