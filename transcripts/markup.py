"""The two XML formats: ParlParse, and the text of a Word document."""

from pathlib import Path
from typing import Any

from folkmoot.records.errors import InputError
from folkmoot.records.unpacking import check_tags, office_file
from folkmoot.transcripts.pieces import Conversation, Piece, piece_of_speech, seconds
from folkmoot.transcripts.retyping import row_as_line

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_SPACES = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}
_PARLPARSE_DIRECTIONS = {"italic", "indentitalic"}


def _parse(path: Path, xml: bytes) -> Any:
    from lxml import etree

    check_tags(path, xml.count(b"<"))
    # ParlParse declares its own entities. Any that points outside the file is an error.
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, load_dtd=False, remove_comments=True
    )
    try:
        return etree.fromstring(xml.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}: this is not sound XML ({error.msg}).") from None


def _text(element: Any) -> str:
    return " ".join("".join(element.itertext()).split())


def read_parlparse(path: Path) -> Conversation:
    root = _parse(path, path.read_bytes())
    if root.tag != "publicwhip":
        raise InputError(f"{path}: the only XML that is read is ParlParse's, whose root is <publicwhip>.")
    for element in root.iter("br", "td", "th", "li", "tr"):
        element.tail = f" {element.tail or ''}"
    pieces = []
    for speech in root.iter("speech"):
        name = speech.get("speakername", "").strip()
        if not name or speech.get("nospeaker") == "true":
            continue
        parts = [(_text(part), part.get("class") in _PARLPARSE_DIRECTIONS) for part in speech]
        said = [speech.text or "", *(text for text, direction in parts if not direction)]
        time = speech.get("time", "")
        start = seconds(f"{time}:00" if time.count(":") == 1 else time)
        label = f"{name} ({office})" if (office := speech.get("speakeroffice")) else name
        if spoken := "\n\n".join(filter(str.strip, said)):
            pieces.append(piece_of_speech(label, spoken, start))
        elif parts:
            pieces.append(Piece(label, parts[0][0], start, spoken=False))
    headings = (
        _text(heading).rpartition("] — ")[2] for heading in root.iter("major-heading", "minor-heading")
    )
    return Conversation(pieces, next(filter(None, headings), ""))


def word_text(path: Path, limit: int) -> str:
    """A document's body as Markdown-like text, with a table's rows as `Name: text`."""
    with office_file(path, limit) as archive:
        root = _parse(path, archive.read("word/document.xml"))
    blocks = []
    for element in root.iter(f"{_WORD}p", f"{_WORD}tr"):
        if next(element.iterancestors(f"{_WORD}tr", f"{_WORD}p"), None) is not None:
            continue
        if element.tag == f"{_WORD}tr":
            cells = (map(_word_paragraph, cell.iter(f"{_WORD}p")) for cell in element.findall(f"{_WORD}tc"))
            blocks.append(row_as_line(["\n\n".join(cell) for cell in cells]))
        else:
            style = element.find(f"{_WORD}pPr/{_WORD}pStyle")
            heading = style is not None and style.get(f"{_WORD}val", "").startswith(("Heading", "Title"))
            blocks.append("# " * heading + _word_paragraph(element))
    return "\n\n".join(blocks)


def _word_paragraph(paragraph: Any) -> str:
    parts = (part for run in paragraph.iter(f"{_WORD}r") for part in run)
    texts = ((p.text or "") if p.tag == f"{_WORD}t" else _WORD_SPACES.get(p.tag, "") for p in parts)
    return "".join(texts).strip()
