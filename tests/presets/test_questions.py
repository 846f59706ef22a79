import json
from pathlib import Path

import pytest

from folkmoot.config.scenarios import set_up
from folkmoot.presets.catalogue import open_scenarios
from folkmoot.records.errors import InputError

COLOURS = ["Red", "Green", "Blue"]


def read(name, content, selection=""):
    text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
    Path(name).write_text(text, "utf-8")
    return [set_up(each).scenario for each in open_scenarios(name + selection)]


def rows(options, *answers):
    return [{"question": "Which?", "choices": options, "answer": answer} for answer in answers]


LABELLED = [{"label": label, "text": text} for label, text in zip("123", COLOURS, strict=True)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.csv", "id,question,A,B,C,answer\n7,Grass?,Red,Green,Blue,B"),
        ("q.CSV", "Quiz\n\nQuestion;Option C;Option A;Option B;Correct Answer\nGrass?;Blue;Red;Green;(b)"),
        ("q.csv", "question,A,B,C,D,answer\nGrass?,Red,Green,Blue,,green."),
        ("q.tsv", "question\toptions\tanswer\nGrass?\tRed | Green | Blue\tGreen"),
        ("q.csv", 'question,choices,answer\nGrass?,"[""Red"", ""Green"", ""Blue""]",B'),
        ("q.csv", "question,choices,answer\nGrass?,\"['Red' 'Green'\n 'Blue']\",B"),
        (
            "q.csv",
            "question,choices,answerKey\nGrass?,\"{'text': array(['Red', 'Green', 'Blue'],\n dtype=object), "
            "'label': array(['A', 'B', 'C'], dtype=object)}\",B",
        ),
        ("q.csv", "questionID,AnswerKey,question\nx,B,Grass? (A) Red (B) Green (C) Blue"),
        ("q.jsonl", [{"question": {"stem": "Grass?", "choices": LABELLED}, "answerKey": "2"}]),
        (
            "q.jsonl",
            [{"question": "Grass?", "options": dict(zip("ABC", COLOURS, strict=True)), "label": "B"}],
        ),
        ("q.json", json.dumps([{"question": "Grass?", "options": COLOURS, "answer": "Green"}], indent=2)),
    ],
)
def test_every_layout_gives_the_same_question(name, content):
    [scenario] = read(name, content)
    assert (scenario.topic[:6], scenario.options, scenario.answer) == ("Grass?", COLOURS, "Green")


def test_a_file_without_a_header_keeps_its_first_row():
    found = read("q.csv", 'Two and two?,1,2,3,4,D\n"One, and one?",2,3,4,5,A\n')
    assert [(each.topic, each.answer) for each in found] == [("Two and two?", "4"), ("One, and one?", "2")]


def test_an_empty_column_moves_no_letter():
    assert read("q.csv", "question,A,B,C,D,answer\nGrass?,Red,,Green,Blue,C")[0].answer == "Green"


@pytest.mark.parametrize(
    ("content", "answers"),
    [
        (rows(COLOURS, 1, 0), ["Green", "Red"]),
        (rows(COLOURS, "1.0", 3), ["Red", "Blue"]),
        (rows([2, 1, 9], 1, 9), ["1", "9"]),
        (rows([2, 4, 9], 2, 0), ["9", "2"]),
        (rows(["B", "A"], "A") + rows(COLOURS, "C"), ["B", "Blue"]),
        (rows(["C", "C++", "Go"], "C++"), ["C++"]),
        (rows(["Aa", "AA", "aa"], "AA"), ["(B) AA"]),
        (rows(["Tea", "Milk", "Both A and B"], "C"), ["(C) Both A and B"]),
        (rows(None, "2 * 9 = <<2*9=18>>18\n#### 18", 0, True, "Oslo"), ["18", "0", "True", "Oslo"]),
    ],
)
def test_the_whole_file_settles_what_an_answer_means(content, answers):
    assert [each.answer for each in read("q.json" + "l" * (len(content) == 1), content)] == answers


def test_a_selection_is_read_in_the_light_of_the_rest():
    assert [each.answer for each in read("q.jsonl", rows(COLOURS, 0, 1, 2), "#2-3")] == ["Green", "Blue"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "q.jsonl",
            rows(COLOURS, 1, 2),
            r"row 1: .*'Green' \(counting from 0\) or 'Red' \(counting from 1\)",
        ),
        ("q.jsonl", rows(COLOURS, 0, 3, 1), "row 3: the answer could be"),
        ("q.jsonl", rows(COLOURS, "A", "Pink"), "row 2: the answer 'Pink' is not one option"),
        ("q.jsonl", rows(None, ["Oslo", "Christiania"]), "is not one option, one number or a few words"),
        ("q.jsonl", rows(None, "First we add. " * 20), "is not one option, one number or a few words"),
        ("q.jsonl", '{"question": "Why?", "answer": 1}\n{"question": ', "q.jsonl:2: this is not sound JSON"),
        ("q.jsonl", "[1]", "row 1: a row needs a `question`"),
        ("q.jsonl", "", "it has 0"),
        ("q.csv", "question,answer\nWhy?,1\nHow?,\n", "q.csv:3: a row needs"),
        ("q.csv", "question,x,y,answer\nWhy?,a,b,A\nHow?,c,d,B\n", "the answers are letters"),
        ("q.csv", "question,options,answer\nWhy?,\"{'x', 'y'}\",A", "q.csv:2: write the options as"),
        ("q.csv", "question,answer,Answer\nWhy?,1,2", "two columns are called"),
        ("q.csv", "name,role\nAna,parent", "no column 'question'"),
    ],
)
def test_what_is_unclear_is_refused_with_its_place(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_a_scenario_in_json_is_still_a_scenario(town):
    assert read("town.json", [town | {"situation": "{a} {b}"}])[0].topic == town["topic"]
