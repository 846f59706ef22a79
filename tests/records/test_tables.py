import csv
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkmoot.records.errors import InputError
from folkmoot.records.tables import read_table, write_table


def table(text, expect=()):
    Path("t.csv").write_bytes(text.encode())
    return read_table(Path("t.csv"), expect)


@pytest.mark.parametrize("expect", [(), ("name", "score")])
@pytest.mark.parametrize(
    "text",
    [
        "name,role,score\nAna,a,1.5\nBen,,2\n",
        "\ufeffNAME;Role; Score \r\nAna;a;1,5\r\nBen;;2",
        "```csv\nname,role,score\nAna,a,1.5\nBen,,2\n```\n",
        "sep=;\nname;role;score\nAna;a;1,5\nBen;;2\n",
        "name\trole\tscore\nAna\ta\t1.5\nBen\t\t2\n",
        "Scores, by person\n\nExported,today\n,,\nname,role,score\n\nAna,a,1.5\n,,\nBen,,2\n",
        ",name,,role,score,\n,Ana,,a,1.5,\n,Ben,,,2,\n",
        'name, role, score\n"Ana" , "a", 1.5\nname, role, score\n---,---,---\nBen,,2\nTotal,,3.5\n',
    ],
)
def test_every_way_of_saving_gives_the_same_table(text, expect):
    found = table(text, expect)
    assert [column.lower() for column in found.columns] == ["name", "role", "score"]
    assert (found.texts("name"), found.texts("role")) == (["Ana", "Ben"], ["a", ""])
    assert found.numbers("score") == [1.5, 2]


def test_short_rows_and_long_cells_keep_their_lines():
    found = table(f'a,b\n"x\n{"y" * 200_000}",1\n\nz\n', ["a"])
    assert (len(found.texts("a")[0]), found.texts("b"), found.lines) == (200_002, ["1", ""], [2, 5])


def test_tab_separated_text_need_not_be_quoted():
    assert table('a\tb\n1\t"No" she said\n').texts("b") == ['"No" she said']


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["NA", "n/a", "NaN", "-", "−2", "1e-3"], [None, None, None, None, -2, 0.001]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234,5", "1 000", "0,125"], [1234.5, 1000, 0.125]),
        (["1.234"], [1.234]),
    ],
)
def test_numbers(cells, numbers):
    assert table("id\tx\n" + "".join(f"a\t{cell}\n" for cell in cells)).numbers("x") == numbers


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id;x\na;1,234\n", r":2: '1,234' under 'x' could be 1.234 or 1234"),
        ("id,x\na,inf\n", ":2: 'inf' under 'x' is not a number"),
        ("id,x\na,1,5\nb,2\n", ":2: this row has 3 cells"),
        ("X,x\n1,2\n", "two columns are called"),
        ('id,x\n"a,1\nb,2\n', ":2: a cell opens a quotation mark"),
        ("id,xx\na,1\n", "no column 'x'. Did you mean 'xx'"),
        ("\n", "empty"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        table(text, ["x"]).numbers("x")


def test_the_sheet_with_the_columns_is_read():
    book = openpyxl.Workbook()
    book.active.append(["Read me", "first"])
    sheet = book.create_sheet()
    for row in (["Title"], [], [None, "Name", "Age"], [None, "Ana", 41.0]):
        sheet.append(row)
    book.save("t.XLSX")
    found = read_table(Path("t.XLSX"), ["name"])
    assert (found.rows, found.lines) == ([{"Name": "Ana", "Age": "41"}], [4])


def test_a_broken_workbook_is_refused():
    Path("t.xlsx").write_text("name\nAna")
    with pytest.raises(InputError, match="Save it again"):
        read_table(Path("t.xlsx"))


@given(st.lists(st.text("'=+-@ a,;\t\"\n|é"), min_size=1))
def test_written_text_is_inert_and_reads_back(texts):
    write_table(Path("t.csv"), ["n", "text"], [(-n, text) for n, text in enumerate(texts)])
    found = read_table(Path("t.csv"), ["n", "text"])
    assert found.texts("text") == [text.strip() for text in texts]
    assert found.numbers("n") == [-n for n in range(len(texts))]


def test_a_formula_is_written_as_text():
    write_table(Path("t.csv"), ["a", "b"], [("=1+1", -2)])
    assert Path("t.csv").read_text() == "a,b\n'=1+1,-2\n"


IDS = '"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"'


@pytest.mark.parametrize(
    "rows",
    [
        ["a,b", "First coder,Second coder", IDS, "x,1", "y,2"],
        ["a,b", ",-", "x,1", "y,2"],
        ["a,b", IDS, "x,1", "y,2"],
        ["a,b", "Who are you?,How old are you?", "x,1", "y,2"],
        ["a,Q2_1,Q2_2", "Team,Rate - Plan,Rate - Cost", "x,1,", "y,2,3"],
        ["a,StartDate,Progress", "Team,Startdatum,Fortschritt", "x,2024-03-01 10:00,100", "y,2024-03-02,5"],
        ["StartDate,a,mine", "Start Date,Team", "2024-03-01 10:00,x,1", "2024-03-02 10:00,y,2"],
        ["a,ResponseId", "Team,Response ID", "x,R_1a", "a,ResponseId", "Team,Response ID", "y,R_2b"],
        ["V1,a", "ResponseID,Team", "R_1a,x", "R_2b,y"],
    ],
)
@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_further_header_rows_are_not_data(rows, name):
    Path("t.csv").write_text("\n".join(rows))
    book = openpyxl.Workbook()
    for row in csv.reader(rows):
        book.active.append(row)
    book.save("t.xlsx")
    assert read_table(Path(name), ["a"]).texts("a") == ["x", "y"]


@pytest.mark.parametrize(
    "text",
    [
        "a,text\nx,Shall we start?\ny,Yes.",
        "a,Q1\nx,NA\ny,2",
        "a,Q1\nx,refused\ny,2",
        "a,Q1,Q2\nx,Don't know,Don't know\ny,2,3",
        "a,StartDate\nx,soon\ny,2024-03-01",
        "a,Q1\nx,Strongly agree\ny,Agree",
    ],
)
def test_a_first_answer_is_not_taken_for_a_header(text):
    assert table(text, ["a"]).texts("a") == ["x", "y"]


def test_a_repeated_column_stops_only_its_own_use():
    found = table("x,note,Note,y,y\n#NULL!,a,b,1,1\n2,,,3,3\n")
    assert (found.numbers("x"), found.numbers("y")) == ([None, 2], [1, 3])
    with pytest.raises(InputError, match=":1: two columns are called 'note'"):
        found.texts("NOTE")
