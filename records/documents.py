"""Reading documents, for briefings and transcripts: text, Markdown, PDF, Word and HTML."""

import warnings
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from types import ModuleType
from typing import Any

from folkmoot.records.errors import InputError
from folkmoot.records.files import MEGABYTE, check_file, read_text
from folkmoot.records.unpacking import check_tags, check_unpacked, office_file

MAX_BYTES = 50 * MEGABYTE
MAX_TEXT = 3 * MEGABYTE  # about 1,000 pages

_PLAIN = (".txt", ".text", ".md", ".markdown")
_BLOCKS = "title h1 h2 h3 h4 h5 h6 p div li dt dd tr td th br pre blockquote section article".split()  # noqa: SIM905
_FORMATTED = (".pdf", ".docx", ".html", ".htm")


def check_document(path: Path) -> None:
    """Refuse what cannot be a briefing, without reading it."""
    plain = path.suffix.lower() in _PLAIN
    check_file(path, MAX_TEXT if plain else MAX_BYTES)
    if not plain and path.suffix.lower() not in _FORMATTED:
        raise InputError(f"{path}: save a briefing as .txt, .md, .pdf, .docx or .html.")


def read_document(path: Path, page_break: str = "\n") -> str:
    check_document(path)
    match suffix := path.suffix.lower():
        case ".pdf":
            text = page_break.join(_pdf_pages(path))
        case ".docx":
            text = _word_text(path)
        case ".html" | ".htm":
            text = _html_text(path)
        case _:
            text = read_text(path, MAX_TEXT)
    if not any(character.isalnum() for character in text):
        advice = " If it is a scan, run text recognition (OCR) on it first." if suffix == ".pdf" else ""
        raise InputError(f"{path}: there is no text in it.{advice}")
    if len(text) > MAX_TEXT:
        raise _too_long(path)
    return text.strip()


def _loaders() -> ModuleType:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*langchain-community", DeprecationWarning)
        from langchain_community import document_loaders
    return document_loaders


def _pdf_pages(path: Path) -> list[str]:
    from pypdf.errors import DependencyError, FileNotDecryptedError, PyPdfError

    pages, size = [], 0
    try:
        for unpacked in accumulate(_pdf_stream_sizes(path)):
            check_unpacked(path, unpacked, MAX_BYTES)
        for page in _loaders().PyPDFLoader(path).lazy_load():
            pages.append(page.page_content)
            if (size := size + len(page.page_content)) > MAX_TEXT:
                raise _too_long(path)
    except FileNotDecryptedError, DependencyError:
        raise InputError(f"{path}: it is encrypted. Save a copy without a password.") from None
    except (PyPdfError, KeyError, ValueError, OSError) as error:
        raise InputError(f"{path}: this cannot be read as PDF ({error}). Save it again.") from None
    return pages


def _pdf_stream_sizes(path: Path) -> Iterator[int]:
    """Of the streams that text is looked for in: each page's own, and once each form that pages draw."""
    from pypdf import PdfReader
    from pypdf.generic import StreamObject

    holders: list[Any] = []
    for page in PdfReader(path).pages:
        holders.append(page)
        if (contents := page.get_contents()) is not None:
            yield len(contents.get_data())
    seen = set()
    for holder in holders:
        for form in _within(_within(holder, "/Resources"), "/XObject").values():
            form = form.get_object()
            if isinstance(form, StreamObject) and form.get("/Subtype") == "/Form" and id(form) not in seen:
                seen.add(id(form))
                holders.append(form)
                yield len(form.get_data())


def _within(holder: Any, key: str) -> dict[str, Any]:
    return found if key in holder and isinstance(found := holder[key], dict) else {}


def _word_text(path: Path) -> str:
    with office_file(path, MAX_BYTES) as archive:
        parts = (archive.read(name) for name in archive.namelist() if ".xml" in name)
        check_tags(path, sum(part.count(b"<") for part in parts))
        return str(_loaders().Docx2txtLoader(path).load()[0].page_content)


def _html_text(path: Path) -> str:
    """Each block on lines of its own, which LangChain's loader cannot do without breaking at every tag."""
    from bs4 import BeautifulSoup

    html = read_text(path, MAX_BYTES)
    check_tags(path, html.count("<"))
    page = BeautifulSoup(html, "lxml")
    for element in page.find_all(_BLOCKS):
        element.append({"br": "\n", "td": "\t", "th": "\t"}.get(element.name, "\n\n"))
    return page.get_text()


def _too_long(path: Path) -> InputError:
    return InputError(f"{path}: its text is past the limit of {MAX_TEXT // MEGABYTE} MB. Split it in parts.")
