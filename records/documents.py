"""Reading documents, for briefings and transcripts: text, Markdown, PDF, Word and HTML."""

import warnings
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from folkmoot.records.errors import InputError
from folkmoot.records.files import MEGABYTE, check_file, read_text

MAX_BYTES = 50 * MEGABYTE
MAX_TEXT = 3 * MEGABYTE  # about 1,000 pages

_PLAIN = (".txt", ".text", ".md", ".markdown")
_BLOCKS = "title h1 h2 h3 h4 h5 h6 p div li dt dd tr td th br pre blockquote section article".split()  # noqa: SIM905
_FORMATS = {".pdf": "PDF", ".docx": "Word", ".html": "HTML", ".htm": "HTML"}


def check_document(path: Path) -> None:
    """Refuse what cannot be a briefing, without reading it."""
    plain = path.suffix.lower() in _PLAIN
    check_file(path, MAX_TEXT if plain else MAX_BYTES)
    if not plain and path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: save a briefing as .txt, .md, .pdf, .docx or .html.")


def read_document(path: Path, page_break: str = "\n") -> str:
    check_document(path)
    kind = _FORMATS.get(path.suffix.lower())
    text = _load(path, kind, page_break) if kind else read_text(path, MAX_TEXT)
    if not any(character.isalnum() for character in text):
        advice = " If it is a scan, run text recognition (OCR) on it first." if kind == "PDF" else ""
        raise InputError(f"{path}: there is no text in it.{advice}")
    if len(text) > MAX_TEXT:
        raise _too_long(path)
    return text.strip()


def _load(path: Path, kind: str, page_break: str) -> str:
    from xml.etree.ElementTree import ParseError

    from pypdf.errors import DependencyError, FileNotDecryptedError, PyPdfError

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*langchain-community", DeprecationWarning)
        from langchain_community.document_loaders import Docx2txtLoader, PyPDFLoader
    try:
        if kind == "PDF":
            pages, size = [], 0
            for page in PyPDFLoader(path).lazy_load():
                pages.append(page.page_content)
                if (size := size + len(page.page_content)) > MAX_TEXT:
                    raise _too_long(path)
            return page_break.join(pages)
        if kind == "Word":
            with ZipFile(path) as archive:
                if archive.getinfo("word/document.xml").file_size > MAX_BYTES:
                    raise _too_long(path)
            return Docx2txtLoader(path).load()[0].page_content
        return _html_text(read_text(path, MAX_BYTES))
    except FileNotDecryptedError, DependencyError:
        raise InputError(f"{path}: it is encrypted. Save a copy without a password.") from None
    except (PyPdfError, BadZipFile, ParseError, KeyError, ValueError) as error:
        raise InputError(f"{path}: this cannot be read as {kind} ({error}). Save it again.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def _html_text(html: str) -> str:
    """Each block on lines of its own, which LangChain's loader cannot do without breaking at every tag."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(html, "lxml")
    for element in page.find_all(_BLOCKS):
        element.append({"br": "\n", "td": "\t", "th": "\t"}.get(element.name, "\n\n"))
    return page.get_text()


def _too_long(path: Path) -> InputError:
    return InputError(f"{path}: its text is past the limit of {MAX_TEXT // MEGABYTE} MB. Split it in parts.")
