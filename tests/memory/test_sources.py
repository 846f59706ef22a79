from pathlib import Path
from zipfile import ZipFile

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from folkmoot.memory.passages import passages
from folkmoot.memory.sources import load_sources
from folkmoot.records.documents import MAX_TEXT, read_document
from folkmoot.records.errors import InputError
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import Turn

START, END = "Footfall rose by twelve per cent during the trial in", "March, the council found."
NEXT = "Deliveries were not affected at all."


def pdf(path, lines=(START, END, NEXT), password=None):
    writer = PdfWriter()
    page, content = writer.add_blank_page(600, 800), StreamObject()
    font = DictionaryObject({NameObject("/Subtype"): NameObject("/Type1")})
    font[NameObject("/BaseFont")] = NameObject("/Helvetica")
    page[NameObject("/Resources")] = DictionaryObject(
        {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
    )
    content.set_data(
        f"BT /F 12 Tf 14 TL 50 700 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET".encode()
    )
    page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(path)


def word(path):
    body = "".join(f"<p><r><t>{text}</t></r></p>" for text in (f"{START} {END}", NEXT))
    with ZipFile(path, "w") as archive:
        namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        archive.writestr("word/document.xml", f'<document xmlns="{namespace}">{body}</document>')


def raw(content):
    return lambda path: path.write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.TXT", raw(f"\ufeff{START}\r\n  {END}\r\n\r\n{NEXT}")),
        ("a.html", raw(f"<script>track()</script><p>{START} <b>{END}</b></p><p>{NEXT}</p>")),
        ("a.pdf", pdf),
        ("a.docx", word),
    ],
)
def test_every_format_gives_the_same_passages(name, write):
    write(Path(name))
    assert passages(read_document(Path(name))) == (f"{START} {END}", NEXT)


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("a.pdf", lambda path: pdf(path, lines=()), "scan"),
        ("a.pdf", lambda path: pdf(path, password="x"), "encrypted"),
        ("a.pdf", raw("not one"), "cannot be read as PDF"),
        ("a.docx", raw("not one"), "cannot be read as Word"),
        ("a.html", raw(b"\x89PNG\0\0"), "not plain text"),
        ("a.doc", raw("old"), "save a briefing as"),
        ("a.md", raw(" \n"), "no text"),
        ("a.md", lambda path: path.write_text("a" * (MAX_TEXT + 1)), "past the limit"),
        ("a.md", lambda path: None, "no such file"),
    ],
)
def test_a_bad_document_names_its_cause(name, write, cause):
    write(Path(name))
    with pytest.raises(InputError, match=cause):
        read_document(Path(name))


def known(name, **keys):
    keys = {"topic": "Now", "personas": [{"name": each} for each in ("Ana", "Ben", "Cy")]} | keys
    sources = load_sources(Scenario(**keys))
    return [
        (part.speaker, part.text) for source in sources if source.known_to(name) for part in source.passages
    ]


def test_briefings_go_to_their_readers():
    for name in ("all", "own"):
        Path(f"{name}.md").write_text(name)
    keys = {
        "briefing": "all.md",
        "personas": [{"name": "Ana", "briefing": ["own.md", "all.md"]}, {"name": "Ben"}],
    }
    assert known("Ana", **keys) == [(None, "all"), (None, "own")]
    assert known("Ben", **keys) == [(None, "all")]


def earlier(**keys):
    said = [
        ("Ana", "speech", "a"),
        ("Ben", "speech", "b"),
        ("Ana", "closing", "last"),
        ("Ben", "closing", "end"),
    ]
    turns = [
        Turn(id=n + 1, round=1, speaker=speaker, kind=kind, text=text, nudge="private")
        for n, (speaker, kind, text) in enumerate(said)
    ]
    personas = [{"name": "Ana", "secret": "private"}, {"name": "Ben"}]
    Run(scenario=Scenario(topic="Then", personas=personas, **keys), turns=turns).save(Path("then"))
    return "then"


@pytest.mark.parametrize(
    ("keys", "of_ana"),
    [({}, [("Ana", "a")]), ({"relationship": "stranger"}, [(None, "a")]), ({"perspective": "isolated"}, [])],
)
def test_an_earlier_run_is_remembered_as_it_was_heard(keys, of_ana):
    assert sorted(known("Ben", follows=earlier(**keys)), key=lambda part: part[1]) == [
        *of_ana,
        ("Ben", "b"),
        ("Ben", "end"),
    ]
    assert known("Cy", follows="then") == []


def test_a_run_that_nobody_took_part_in_is_refused():
    with pytest.raises(InputError, match="none of these personas took part"):
        known("Di", follows=earlier(), personas=[{"name": "Di"}])
