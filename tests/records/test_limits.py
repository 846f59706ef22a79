"""Small files that stand for far more are refused, and control codes stay in the record alone."""

import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from folkmoot import read_transcript, report
from folkmoot.config.scenarios import set_up
from folkmoot.records.documents import read_document
from folkmoot.records.errors import InputError
from folkmoot.records.run import Run
from folkmoot.records.tables import read_table

LAST_COLUMN = 16_384


def word(part, content):
    with ZipFile("t.docx", "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in {"word/document.xml": "<d/>", part: content}.items():
            archive.writestr(name, xml)
    return Path("t.docx")


def workbook(cells):
    book = openpyxl.Workbook()
    for (row, column), value in cells.items():
        book.active.cell(row, column, value)
    book.save("t.xlsx")
    return Path("t.xlsx")


@pytest.mark.parametrize("read", [read_document, read_transcript])
def test_word_and_html_count_what_a_parser_would_build(read):
    with pytest.raises(InputError, match="unpacked, it is past the limit of 50 MB"):
        read(word("word/header1.xml", b" " * 50_000_001))
    with pytest.raises(InputError, match="2,000,000 tags"):
        read(word("word/document.xml", b"<p/>" * 2_000_001))
    Path("t.html").write_text("<p>" * 2_000_001)
    with pytest.raises(InputError, match="2,000,000 tags"):
        read(Path("t.html"))


@pytest.mark.parametrize(("pages", "in_form"), [(51, False), (1, True)])
def test_a_pdf_counts_its_streams(pages, in_form):
    writer, stream = PdfWriter(), StreamObject()
    stream.set_data(b" " * (51_000_000 // pages))
    stream[NameObject("/Subtype")] = NameObject("/Form")
    shared = writer._add_object(stream.flate_encode(1))
    for _ in range(pages):
        page = writer.add_blank_page(600, 800)
        if in_form:
            page["/Resources"][NameObject("/XObject")] = DictionaryObject({NameObject("/X"): shared})
        else:
            page[NameObject("/Contents")] = shared
    writer.write("t.pdf")
    with pytest.raises(InputError, match="unpacked, it is past the limit of 50 MB"):
        read_document(Path("t.pdf"))


def test_empty_cells_count():
    with pytest.raises(InputError, match="20,000,000 cells"):
        read_table(workbook({(row, LAST_COLUMN): "x" for row in range(1, 1300)}))
    Path("t.csv").write_text(",".join(f"c{n}" for n in range(5000)) + "\n" + "a,b\n" * 5000)
    with pytest.raises(InputError, match="20,000,000 cells"):
        read_table(Path("t.csv"), ["c0"])


def test_a_stray_cell_beside_the_header_does_no_harm():
    names = {(row, 1): f"P{row}" for row in range(2, 1300)}
    table = read_table(workbook({(1, 1): "name", (1, LAST_COLUMN): "x"} | names), ["name"])
    assert (table.columns, table.texts("name")) == (["name", "x"], list(names.values()))


def test_a_text_that_a_workbook_stores_once_counts_in_each_cell():
    with ZipFile(workbook({(1, 1): 1})) as plain, ZipFile("shared.xlsx", "w", ZIP_DEFLATED) as archive:
        namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
        parts = {name: plain.read(name).decode() for name in plain.namelist()}
        parts["s.xml"] = f'<sst xmlns="{namespace}"><si><t>{"a" * 30_000}</t></si></sst>'
        rows = '<row><c t="s"><v>0</v></c></row>' * 3400
        parts["xl/worksheets/sheet1.xml"] = (
            f'<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>'
        )
        listed = f'<Override PartName="/s.xml" ContentType="{kind}"/><Override '
        parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("<Override ", listed, 1)
        for name, xml in parts.items():
            archive.writestr(name, xml)
    with pytest.raises(InputError, match="unpacked, it is past the limit of 100 MB"):
        read_table(Path("shared.xlsx"))


def test_a_crowd_is_refused_before_its_cards_are_checked():
    Path("p.csv").write_text("name,age\n" + "Ana,old\n" * 6000)
    with pytest.raises(InputError, match=r"p\.csv: it is past the limit of 5,000 rows"):
        set_up({"topic": "Cars", "personas": "p.csv"})
    with pytest.raises(InputError, match="500,000 personas is past the limit of 5,000"):
        set_up({"topic": "Cars", "personas": [{"age": "old"}] * 500_000})


@pytest.mark.parametrize("depth", [300, 300_000])
def test_deep_json_is_refused_by_every_reader(depth, town):
    nest = "[" * depth + "]" * depth
    turn = {"id": 1, "round": 1, "speaker": "Ana", "text": "Yes.", "moderator_state": "NEST"}
    Path("run.json").write_text(json.dumps({"scenario": town, "turns": [turn]}).replace('"NEST"', nest))
    with pytest.raises(InputError, match="not a run record"):
        Run.read(Path("run.json"))
    Path("t.jsonl").write_text(nest)
    for read in (read_transcript, set_up):
        with pytest.raises(InputError, match="nested over 100 deep"):
            read("t.jsonl")


@pytest.mark.parametrize("value", ["9" * 5000, "!!int many", "!!bool perhaps", "!!timestamp soon"])
def test_a_value_that_yaml_cannot_build_is_explained(value):
    Path("s.yaml").write_text(f"seed: {value}")
    with pytest.raises(InputError, match=r"s\.yaml: a number is too long"):
        set_up("s.yaml")


def test_control_codes_stay_in_the_record_alone(cli, caplog):
    said = "\x1b=1+1 \x1b]0;title\x07 one\vtwo \x9b2J"
    turns = [{"id": 1, "round": 1, "speaker": "Ana\x08", "text": said}]
    scores = [{"judge": "own", "dimension": "wit\x1b", "value": 1, "reason": said}]
    scenario = {"topic": said, "personas": ["Ana\x08", "Ben"]}
    Run(status="complete", scenario=scenario, turns=turns, scores=scores).save("run")
    files = {file.name: file.read_text("utf-8") for file in report("run", export="csv,md,tex").exports}
    assert {"turns.csv", "transcript.md", "tables.tex"} <= files.keys()
    assert "'=1+1 ]0;title one\ntwo 2J" in files["turns.csv"]
    assert Run.read(Path("run")).turns[0].text == said

    Path("p.csv").write_text("name,shoe\x1b[2J,age\nAna,7,\x1b[2Jold\n")
    Path("s.yaml").write_text('topic: Cars\npersonas: p.csv\n"\\e[2J": 1')
    printed = cli("run", "s.yaml").stderr + caplog.text
    assert "shoe[2J" in printed and "unknown key '[2J'" in printed
    assert all(text.replace("\n", "").isprintable() for text in [*files.values(), printed])
