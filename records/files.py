"""Reading users' files, and writing ours so that a crash never leaves half of one."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

from folkmoot.records.errors import FolkmootError, InputError

MEGABYTE = 1_000_000


def cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "folkmoot"


def check_file(path: Path, limit: int) -> None:
    """Refuse a file that is missing or larger than `limit` bytes, without reading it."""
    if not path.is_file():
        raise InputError(f"{path}: {'this is a folder, not a file' if path.is_dir() else 'no such file'}.")
    if (size := path.stat().st_size) > limit:
        raise InputError(f"{path}: {size / MEGABYTE:,.1f} MB is past the limit of {limit / MEGABYTE:g} MB.")


def read_text(path: Path, limit: int) -> str:
    """UTF-8, UTF-16 or Windows-1252. Statistical detectors misread short files, so the order is fixed."""
    from bs4 import UnicodeDammit

    check_file(path, limit)
    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of every empty file
    try:
        read = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"])
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if (text := read.unicode_markup) is None or ("\0" in text and read.original_encoding != "utf-8"):
        raise InputError(f'{path}: this is not plain text. Save it as UTF-8 (in Excel, as "CSV UTF-8").')
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, content: str | bytes | Iterable[str], *, private: bool = False) -> None:
    draft = path.with_name(f".{path.name}.{uuid4().hex[:8]}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(mode=0o600 if private else 0o666)  # before it holds anything
            with draft.open("wb") as file:
                parts = [content] if isinstance(content, str | bytes) else content
                file.writelines(part.encode() if isinstance(part, str) else part for part in parts)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from None


def cannot_write(path: Path, error: OSError) -> FolkmootError:
    return FolkmootError(
        f"Cannot write {path}: {error.strerror}. Mend that, then run the same command again."
    )
