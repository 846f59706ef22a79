import csv
import io
import re
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda

from folkmoot import InputError, deliberate, deliberation_builder, fork, judge, load, report, run_study
from folkmoot.models.scripted import Failure
from folkmoot.nodes import assembling
from folkmoot.records.errors import FolkmootError

CALLS = 12 * 3  # a turn and two answers each


def saying(value):
    return {"q1": value, "reason": "So.", "answer": value}


@pytest.fixture
def poll(server):
    rows = (f"SECRET-ID-{n},{'AB'[n % 2]},SECRET-NOTE,=1+1,{n % 3},{n % 11},{10 - n % 11}" for n in range(12))
    Path("people.csv").write_text("\n".join(["id,party,note,value,table,pre,post", *rows]))
    return {
        "topic": "Should buses be free?",
        "population": {"file": "people.csv", "id": "id"},
        "tables": "table",
        "questionnaire": {
            "items": {"free": {"text": "Make <b>them</b> free.", "known": "pre", "real": "post"}}
        },
        "rounds": 1,
        "judges": [],
        "model": server.model,
    }


def test_tables_run_together_and_apart_and_no_other_column_reaches_a_prompt(poll, server):
    server.latency = 0.05
    server.reply = lambda request: (
        None if request.schema else f"Mark {re.findall(r'- Participant (\d+)', request.text)[0]}."
    )
    heard = []
    run = deliberate(poll, on_turn=heard.append)
    assert (run.status, list(run.tables), len(heard), run.usage.calls) == (
        "complete",
        ["0", "1", "2"],
        12,
        CALLS,
    )
    assert server.most_in_flight > 4
    assert all(len(set(re.findall(r"Mark \d+", each.text))) <= 1 for each in server.requests)
    assert not any("SECRET" in each.text for each in server.requests)
    assert "SECRET" not in run.tables["0"].model_dump_json()
    with (run.folder / "responses.csv").open() as file:
        header, first, *rest = csv.reader(file)
    assert header == [
        "participant",
        "table",
        "wave",
        "item",
        "value",
        "id",
        "party",
        "note",
        "own_value",
        "own_table",
        "pre",
        "post",
    ]
    assert (first[:4], first[8], len(rest)) == (["SECRET-ID-0", "0", "before", "free"], "'=1+1", 23)


def test_other_real_answers_change_the_analysis_and_no_prompt(poll, server):
    first = deliberate(poll, out="run")
    Path("people.csv").write_text(re.sub(r",\d+$", ",5", Path("people.csv").read_text(), flags=re.MULTILINE))
    again = deliberate(poll, out="run")
    assert again.realism().real_spread[0] == 0 < first.realism().real_spread[0]
    deliberate(poll, out="other")
    assert {each.text for each in server.requests[CALLS:]} == {each.text for each in server.requests[:CALLS]}
    assert len(server.requests) == 2 * CALLS


@pytest.mark.parametrize("at_once", [1, 32])
def test_caps_hold_over_all_tables_and_going_on_ends_as_an_unbroken_run(poll, server, monkeypatch, at_once):
    monkeypatch.setattr(assembling, "AT_ONCE", at_once)
    for cap in (3, 12, 17, 33):
        run = deliberate(poll, out="run", max_calls=cap)
        assert (run.status, len(server.requests), "max_calls" in run.error) == ("incomplete", cap, True)
    run = deliberate(poll, out="run")
    assert (run.status, run.usage.calls, len(server.requests)) == ("complete", CALLS, CALLS)
    assert run.responses.equals(deliberate(poll, out="whole").responses)


def test_one_tables_fault_loses_nothing_of_the_others(poll, server):
    server.reply = lambda r: Failure(400) if "You are Participant 5." in r.text and not r.schema else None
    with pytest.raises(FolkmootError):
        deliberate(poll, out="run")
    server.reply = None
    assert deliberate(poll, out="run").usage.calls == server.totals["calls"] == CALLS


def test_it_is_extended_and_judged_again_at_the_cost_of_what_is_new(poll):
    first = deliberate(poll, out="run")
    run = deliberate(poll, out="run", rounds=2)
    assert (run.turn_count, run.usage.calls) == (24, CALLS + 24)
    assert run.tables["1"].earlier[0].answers == first.tables["1"].answers
    judged = deliberate(poll, out="run", rounds=2, judges="measures")
    assert judged.usage == run.usage and all(table.scores for table in judged.tables.values())
    with pytest.raises(InputError, match="different tables"):
        deliberate(poll, out="run", rounds=2, tables=2)


def test_work_on_one_discussion_takes_a_table_and_refuses_the_whole(poll):
    run = deliberate(poll, out="run")
    for work in (judge, lambda whole: fork(whole, at=0), lambda whole: report(whole, whole, out="a.html")):
        with pytest.raises(InputError, match="is an assembly"):
            work("run")
    assert judge(run.tables["1"]).scores and len(fork(run.tables["1"], at=2).turns) == 4


def test_each_table_can_run_a_graph_of_ones_own(poll):
    builder = deliberation_builder(poll)
    builder.replace_node(
        "close", lambda state: {"turns": [{"speaker": "Host", "kind": "moderator", "text": "Bye."}]}
    )
    assert {table.turns[-1].text for table in deliberate(poll, graph=builder).tables.values()} == {"Bye."}


def test_the_report_has_the_findings_and_the_public_one_nothing_of_the_survey(poll, server, cli):
    server.reply = lambda request: (
        request.schema and saying(int(re.findall(r"answer: (\d+)", request.text)[-1]))
    )
    run = deliberate(poll, out="run", decision="none")
    page = report("run", export="all").page.read_text()
    assert (
        "does no better than assuming that nobody changes" in page
        and "Gap between the groups of party" in page
    )
    assert all(turn.text in page for table in run.tables.values() for turn in table.turns)
    assert "<b>them" not in page
    assert {"realism.csv", "turns.csv", "transcript-3.md", "opinions.svg"} <= {
        f.name for f in Path("run/export").iterdir()
    }
    public, exports = report("run", public=True, export="csv,md,tex")
    assert "Mean answers" in public.read_text()
    for file in (public, *exports):
        assert not re.search("SECRET|[Pp]arty|Realism|people.csv", file.read_text())
    assert "survey's rows" in cli("pack", "run", "--out", "p.zip").stderr


def test_a_study_has_items_as_outcomes_and_an_arm_that_only_reads(poll, server, cli):
    Path("brief.txt").write_text("It would cost a million.")
    server.reply = lambda r: (
        r.schema and saying(2 + 3 * ("a million" in r.text) + ("conversation so far" in r.text))
    )
    study = {
        "scenario": poll | {"briefing": "brief.txt", "tables": 3},
        "factors": {"rounds": [0, 1]},
        "replicates": 2,
    }
    results = run_study(study | {"primary": ["free.talk"]}, out="study")
    found = results.runs.groupby("rounds")[["free.briefing", "free.talk", "free.change", "free.moved"]].mean()
    assert found.to_numpy().tolist() == [[3, 0, 3, 1], [3, 1, 4, 1]]
    assert len(results.responses) == 4 * 12 * 3 and set(results.turns.table) == {"1", "2", "3"}
    seated = (
        results.responses.query("rounds == '1' and wave == 'after'")
        .groupby("replicate")
        .participant.agg(tuple)
    )
    assert seated[1] != seated[2] and set(seated[1]) == set(seated[2])
    page = report("study").page.read_text()
    assert "mean change over the discussion" in page and "3 tables, seated at random" in page
    assert "Mean answers" in next(Path("study/pages").iterdir()).read_text()
    assert "SECRET" not in report("study", public=True).page.read_text()
    calls = len(server.requests)
    assert run_study(study, out="study").count("complete") == 4 and len(server.requests) == calls
    assert load("study").runs["free.talk"].equals(results.runs["free.talk"])

    Path("real.txt").write_text(
        "Ana: Buses cost too much.\nBen: Ana, who pays then?\nAna: Drivers do.\nBen: Fine by me.\n"
    )
    judge("real.txt", out="real")
    rows = list(csv.DictReader(io.StringIO(cli("scores", "study", "real", "study").stdout)))
    assert [row["simulated"] for row in rows] == ["True"] * 12 + ["False"] and rows[-1][
        "measures.floor_inequality"
    ]
    assert cli("scores", "study", "--out", "t.csv").stdout == "12 rows in t.csv\n"
    assert cli("compare", "t.csv", "--score", "free.talk", "--by", "rounds").returncode == 0
    assert "holds no run" in cli("scores", "nowhere").stderr


def test_tables_decide_and_are_judged_after_one_check_and_an_agent_answers_in_words(server, competent):
    agent = RunnableLambda(lambda state: {"messages": [AIMessage("7")]})
    scenario = {
        "topic": "Should buses be free?",
        "personas": [{"name": "Bot", "agent": agent}, *"BCDEF"],
        "tables": 3,
        "questionnaire": {"items": ["Make them free."]},
        "options": ["Yes", "No"],
        "model": server.model,
    }
    run = deliberate(scenario, rounds=1, judges="dqi", decision="majority", poll=True)
    assert all(
        table.decision.ballots and table.judgings[0].check == "passed" for table in run.tables.values()
    )
    assert len({each.text for each in competent.checks}) == len(competent.checks)
    assert list(run.responses.query("participant == 'Bot' and item == 'q1'").value) == [7, 7]
