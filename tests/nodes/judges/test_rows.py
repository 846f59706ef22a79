import csv
from pathlib import Path

import pytest

TABLE = (
    "id;Speech;justification\n1;Shut it, because of noise.;2\n2;;\n3;Thank you.;0\n4;=1+1;0\n5;Thank you.;0\n"
)


@pytest.fixture
def code(cli, server):
    Path("speeches.csv").write_text(TABLE)

    def run(*more, judge="speech_dqi", out="coded.csv", check=False):
        flags = [
            "--judge",
            judge,
            "--judge-model",
            server.model,
            "--out",
            out,
            *["--no-judge-check"] * (not check),
        ]
        return cli("code", "speeches.csv", "--text", "speech", *flags, *more)

    return run


def rows():
    with Path("coded.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_the_table_comes_back_with_a_column_a_dimension(code, answering, server):
    answering(lambda speech, question: ("thanks" if "Thank" in speech else "reason for") in question)
    done = code()
    assert done.returncode == 0 and "plain answers" in done.stdout
    assert [row["speech_dqi.justification"] for row in rows()] == ["1.0", "", "NA", "1.0", "NA"]
    assert [row["justification"] for row in rows()] == ["2", "", "0", "0", "0"] and rows()[3][
        "Speech"
    ] == "'=1+1"
    assert len(rows()[0]) == 3 + 8 and len({request.text for request in server.requests}) == len(
        server.requests
    )


def test_rows_are_coded_together_at_one_call_each(code, server):
    server.latency = 0.2
    assert code(judge="dqi").returncode == 0
    assert len(server.requests) == server.most_in_flight == 3 and rows()[0]["dqi.total"]


def test_it_goes_on_after_a_cap_and_pays_only_for_new_rows(code, server):
    assert code("--set", "max_calls=1", judge="dqi").returncode == 1
    assert 0 < sum(bool(row["dqi.total"]) for row in rows()) < 4
    Path("speeches.csv").write_text(TABLE.replace("1;Shut", "0;New.;1\n1;Shut"))
    assert code(judge="dqi").returncode == 0
    assert len(server.requests) == 4 and sum(bool(row["dqi.total"]) for row in rows()) == 5


def test_a_function_or_stance_codes_too(code, answering):
    Path("own.py").write_text("def size(case):\n    return {'letters': len(case.turns[0].text)}\n")
    assert code(judge="own.py:size").returncode == 0 and rows()[2]["size.letters"] == "10.0"
    answering(lambda speech, question: "Shut" in speech and "Close it" in question)
    assert "needs --topic" in code(judge="stance").stderr
    assert code("--topic", "Close it", judge="stance").returncode == 0
    assert [row["stance.position"] for row in rows()][:3] == ["1.0", "", "-1.0"]


def test_scores_numbers_and_a_first_question_are_all_kept(code):
    Path("speeches.csv").write_text("speech\nWhy close it?\n-1\nNo.\n")
    code(judge="dqi")
    whole = rows()
    assert [row["speech"] for row in whole] == ["Why close it?", "-1", "No."]
    assert code("--set", "seed=5", "--set", "max_calls=4", judge="dqi").returncode == 1 and rows() == whole


def test_nothing_of_the_users_is_overwritten(code, server):
    assert code(judge="dqi", out="speeches.csv").returncode == 2 and not server.requests
    code(judge="dqi")
    Path("coded.csv").write_text(edited := Path("coded.csv").read_text() + "6,Mine.\n")
    assert "not as this command left it" in code(judge="dqi").stderr
    assert (Path("coded.csv").read_text(), Path("speeches.csv").read_text()) == (edited, TABLE)


def test_a_model_that_fails_the_check_codes_nothing(code, answering):
    answering(lambda speech, question: False)
    done = code(check=True)
    assert done.returncode == 1 and "failed the check" in done.stderr and not Path("coded.csv").exists()
