import asyncio
import json
from itertools import count
from pathlib import Path

import pytest

from folkmoot import FolkmootError, InputError, Score, arun_study, load, run_study
from folkmoot.records.outcome import scores_of_the_whole
from folkmoot.testing.script import Failure

VOTE = {"decision": "majority", "options": ["Close it", "Keep it open"], "answer": "Close it"}


def test_a_study_gives_a_table_frames_and_comparisons(study, server, rows_in):
    result = run_study(study, **VOTE)
    rows = rows_in(result.folder)
    assert [(row["scenario"], row["replicate"], row["conviction"]) for row in rows] == [
        ("town", replicate, level) for replicate in "12" for level in ("20", "70")
    ]
    assert {(row["status"], row["simulated"], row["words"]) for row in rows} == {("complete", "True", "180")}
    truth = [run.decision.correct for _, run in result.read_runs()]
    assert list(result.runs["decision.correct"]) == truth
    assert result.turns.groupby("conviction").size().to_dict() == {"20": 12, "70": 12}
    assert (result.comparison.pair, result.comparison.clusters) == ("replicate", 2)
    assert result.record.usage.calls == server.totals["calls"] == 36
    assert load(result.folder).runs.equals(result.runs)
    assert list(result.folder.rglob("report.html")) == [result.folder / "report.html"]
    assert "decision.correct" in result._repr_html_()


def test_speakers_scores_are_averaged_unless_one_is_missing():
    def score(dimension, subject, value, **more):
        return Score(judge="j", dimension=dimension, subject=subject, value=value, reason="", **more)

    scores = [score("goal", "A", 2), score("goal", "B", 5), score("goal", "B", 9, turn=3)]
    scores += [score("secret", "A", 0), score("secret", "B", None)]
    scores += [score("words", "A", 1), score("words", None, 7), score("words", None, 3, round=1)]
    assert scores_of_the_whole(scores) == {"j.goal": 3.5, "j.secret": None, "j.words": 7}


def test_only_what_is_new_is_run(study, server):
    first = run_study(study)
    for changes, runs in (({}, 4), ({"replicates": 3}, 6), ({"factors": {"conviction": [5, 70, 20]}}, 8)):
        assert run_study(study | changes).folder == first.folder
        assert server.totals["calls"] == runs * 6


def test_more_rounds_are_new_runs_where_speakers_knew_the_length(study, server, caplog):
    run_study(study)
    run_study(study, rounds=3)
    assert server.totals["calls"] == 4 * 6 + 4 * 9
    assert "4 runs of another length" in caplog.text


def test_more_rounds_extend_the_runs(study, server):
    study |= {"guidance": False}
    before = run_study(study).turns
    after = run_study(study, rounds=3).turns
    assert list(after[after["id"] <= 6]["text"]) == list(before["text"])
    assert server.totals["calls"] == 4 * 9


def test_scores_of_a_shorter_transcript_leave_the_table(study):
    study |= {"judge_check": False, "replicates": 1}
    assert "stance.shifted" in run_study(study, judges=["stance"]).runs
    assert set(run_study(study, judges=["dqi"], rounds=3).scores["judge"]) == {"dqi"}


def test_runs_that_await_more_rounds_do_not_pass_for_complete(study):
    run_study(study := study | {"guidance": False})
    partly = run_study(study, rounds=3, max_calls=24 + 4, concurrency=1)
    assert partly.count("complete") == 1
    assert load(partly.folder).runs.equals(partly.runs)


def test_the_scores_of_an_earlier_judge_stay_out_of_the_table(study):
    study |= {"judges": ["dqi"], "judge_check": False, "replicates": 1}
    run_study(study, judge_model="openai:first")
    again, fresh = (run_study(study, judge_model="openai:second", out=out) for out in (None, "fresh"))
    assert again.folder == Path("runs/study")
    assert list(again.runs["dqi.total"]) == list(fresh.runs["dqi.total"])
    assert again.scores.equals(fresh.scores)
    assert "openai:first" not in (again.folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": "openai:other"}, "different model"),
        ({"topic": "Trams?", "replicates": 5}, "different topic"),
        ({"factors": {"closing": [True, False]}}, "different factors"),
        ({"factors": {"conviction": [1, 2]}}, "different scenarios or levels"),
    ],
)
def test_a_folder_never_mixes_studies(study, server, changes, message):
    folder = run_study(study).folder
    before = {path: path.read_bytes() for path in folder.rglob("*.*") if path.is_file()}
    with pytest.raises(InputError, match=message):
        run_study(study | changes, out=folder)
    assert run_study(study | changes | {"replicates": 1}).folder == Path("runs/study-2")
    assert before == {path: path.read_bytes() for path in folder.rglob("*.*") if path.is_file()}


def test_conditions_share_a_cast_which_is_counted_once(study, server):
    names = count()

    def cast(request):
        people = ({"role": "nurse", "name": f"Kim {next(names)}", "position": "Yes."} for _ in range(2))
        return {"stakeholders": list(people)} if request.schema else None

    server.reply = cast
    for _ in range(2):
        result = run_study(study, personas=2)
        assert result.record.usage.calls == server.totals["calls"] == 2 + 4 * 4
    casts = result.turns.groupby(["replicate", "conviction"])["speaker"].agg(frozenset)
    assert casts[1]["20"] == casts[1]["70"] != casts[2]["20"] == casts[2]["70"]


def test_a_failed_run_is_counted_and_tried_again(study, server, cli, study_file, rows_in):
    server.reply = lambda request: Failure() if "70%" in request.text and "Ruiz: " in request.text else None
    failed = cli("study", study_file, "--out", "out")
    assert failed.returncode == 1 and "2 runs failed" in failed.stderr and "had an error" in failed.stdout
    assert [(row["status"], row["words"]) for row in rows_in("out")] == [
        ("complete", "180"),
        ("failed", ""),
    ] * 2
    server.reply = None
    assert cli("study", study_file, "--out", "out").returncode == 0
    assert server.totals["calls"] == 24
    assert json.loads(Path("out/study.json").read_text())["status"] == "complete"


def test_a_damaged_record_fails_its_run_alone_until_it_is_rebuilt(study, server):
    result = run_study(study)
    (result.folder / "runs" / result.record.slots[0].run / "run.json").write_text("{")
    assert list(load(result.folder).runs["status"]) == ["failed", "complete", "complete", "complete"]
    assert run_study(study).runs.equals(result.runs) and server.totals["calls"] == 24


def test_a_bad_key_stops_the_study_at_once(study, server, rows_in):
    server.reply = lambda request: Failure(401, "Incorrect API key provided.", "invalid_api_key")
    with pytest.raises(FolkmootError, match="refused the key"):
        run_study(study, replicates=5, concurrency=4, out="out")
    assert len(server.requests) <= 4
    assert {row["status"] for row in rows_in("out")} == {"unfinished"}
    server.reply = None
    assert run_study(study, out="out").record.status == "complete"


def test_a_server_that_never_answers_stops_the_study(study, server):
    server.fail = 1
    with pytest.raises(FolkmootError, match="20 runs failed without any answer"):
        run_study(study, replicates=20, concurrency=2)


def test_a_cap_on_calls_holds_across_sittings_and_can_be_raised(study, server):
    for cap, calls in ((10, 10), (10, 10), (17, 17)):
        result = run_study(study, max_calls=cap)
        assert "max_calls" in result.record.error and not result.count("failed")
        assert result.record.usage.calls == server.totals["calls"] == calls
    assert run_study(study, max_calls=24).record.status == "complete"
    assert server.totals["calls"] == 24


def test_a_cap_on_cost_stops_at_the_first_call_past_it(study, server):
    whole = run_study(study, out="whole").record.usage.cost
    spent = run_study(study, max_cost=whole / 3, concurrency=1).record.usage.cost
    assert whole / 3 <= spent < whole / 3 + whole / 12


def test_calls_in_flight_reach_the_limit_and_keep_to_it(study, server):
    server.latency = 0.2
    run_study(study, replicates=14, turns=1, concurrency=24)
    assert server.most_in_flight == 24


def test_a_rate_limit_fails_no_run(study, server):
    server.latency, server.capacity = 0.01, 3
    assert run_study(study, replicates=6, turns=3).record.status == "complete"


def test_cancelling_saves_what_there_is(study, server):
    async def cancelled():
        task = asyncio.create_task(arun_study(study, out="out", concurrency=1))
        while server.totals["calls"] < 9:
            await asyncio.sleep(0.005)
        task.cancel()
        await asyncio.wait([task])

    server.latency = 0.02
    asyncio.run(cancelled())
    assert (load("out").record.error, load("out").count("failed")) == ("Interrupted.", 0)
    assert run_study(study, out="out").record.usage.calls == 24


def test_a_level_is_no_formula_and_no_path(study, rows_in):
    result = run_study(study | {"factors": {"topic": ["=1+1", "../../Ünï/ç?"]}, "replicates": 1})
    assert [row["topic"] for row in rows_in(result.folder)] == ["'=1+1", "../../Ünï/ç?"]
    assert len(list(result.folder.glob("runs/*/run.json"))) == 2


def test_a_dry_run_shows_the_prompts_and_the_calls_and_leaves_no_trace(study_file, server, cli):
    flags = ("--set", "factors.reasoning=[[], [bdi]]", "--set", "memory=true", "--set", "max_calls=30")
    shown = cli("study", study_file, "--dry-run", *flags).stdout
    assert "4 conditions × 2 replicates = 8 runs" in shown
    assert "+   You are 70% sure" in shown and "-   You are 20% sure" in shown
    assert "Estimate: 72 calls" in shown and "stop early, at its max_calls of 30" in shown
    assert not server.requests and not Path("runs").exists()


def test_a_dry_run_counts_only_what_is_left(study_file, cli):
    cli("study", study_file, "--set", "max_calls=15")
    shown = cli("study", study_file, "--dry-run", "--set", "replicates=3", "--set", "max_calls=36").stdout
    assert "Estimate: 21 calls" in shown and "stop early" not in shown


@pytest.mark.parametrize(
    ("address", "cost"), [("http://127.0.0.1:9/v1", "unknown"), ("http://127.0.0.1:11434", "$0.0000")]
)
def test_a_dry_run_prices_the_server_that_would_be_called(study_file, cli, monkeypatch, address, cost):
    monkeypatch.delenv("FOLKMOOT_PRICE")
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_API_BASE", address)
    assert f"cost {cost}." in cli("study", study_file, "--dry-run", "--model", "openai:gpt-4o").stdout
