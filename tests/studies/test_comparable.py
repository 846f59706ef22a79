"""A study's table holds only comparable runs, and never takes a failure for behaviour."""

import json
import shutil
import sys
from pathlib import Path
from random import Random

import pytest

from folkmoot import InputError, judge, load, report, run_study
from folkmoot.testing.script import Completion, Raw

RELEASED = Path(__file__).parents[1] / "release/format_1/study"
RUBRIC = "dimensions:\n  clear: {question: 'Is it clear?', scale: 1-%d}\n"
THREE = {"factors": {"conviction": [20, 70, 90]}}


@pytest.fixture
def rated(study, server):
    """Its judge gives the top of whatever the scale is."""

    def top(request):
        if request.schema:
            scale = 10 if '"maximum": 10' in json.dumps(request.schema) else 5
            return {"clear": {"reason": "So.", "turns": [1], "score": scale}}
        return None

    server.reply = top
    Path("clarity.yaml").write_text(RUBRIC % 5)
    return study | {"judges": ["clarity.yaml"], "judge_check": False, "rounds": 1}


def test_a_changed_rubric_judges_the_old_runs_again(rated, server):
    assert set(run_study(rated).runs["clarity.clear"]) == {5}
    Path("clarity.yaml").write_text(RUBRIC % 10)
    result = run_study(rated | THREE)
    assert list(result.runs["clarity.clear"]) == [10] * 6
    assert server.totals["calls"] == 6 * 3 + 4 + 6
    assert run_study(rated | THREE).record.usage.calls == server.totals["calls"] == 28


def test_scores_that_await_the_new_rubric_stay_in_their_runs_and_out_of_the_table(rated, server):
    run_study(rated)
    Path("clarity.yaml").write_text(RUBRIC % 10)
    result = run_study(rated, max_calls=17, concurrency=1)
    for seen in (result, load(result.folder)):
        assert list(seen.runs["clarity.clear"].dropna()) == list(seen.scores["value"]) == [10]
    assert sorted(run.scores[0].value for _, run in result.read_runs()) == [5, 5, 5, 10]


@pytest.mark.parametrize("named", [True, False])
def test_a_run_that_is_judged_by_hand_with_another_rubric_is_left_out(rated, named):
    result = run_study(rated, judges=["clarity.yaml"] * named)
    folders = sorted(result.folder.glob("runs/*"))
    for scale, some in ((5, folders), (10, folders[:1])):
        Path("clarity.yaml").write_text(RUBRIC % scale)
        for folder in some:
            judge(folder, judges="clarity.yaml", judge_check=False)
    seen = load(result.folder)
    assert list(seen.runs["clarity.clear"].dropna()) == list(seen.scores["value"]) == [5] * 3
    assert "of another rubric" in report(result.folder).page.read_text(encoding="utf-8")


def test_changed_code_of_a_judge_is_noticed(study, study_file, cli, rows_in):
    for value in (1, 2):
        Path("own.py").write_text(f"def own(case):\n    return {{'x': {value}}}\n")
        flags = ("--set", "judges=[own.py:own]", "--set", f"replicates={value}", "--out", "out")
        assert cli("study", study_file, *flags).returncode == 0
    assert [float(row["own.x"]) for row in rows_in("out")] == [2] * 4

    def own(case):
        return {"x": 3}

    run_study(study, judges=[own], out="python")

    def own(case):
        return {"x": 4}

    assert list(run_study(study, judges=[own], out="python").runs["own.x"]) == [4] * 4


def test_a_changed_template_of_the_judges_is_noticed(rated, server, monkeypatch):
    from folkmoot.prompts.templates import BUNDLED

    before = run_study(rated).record.judges
    monkeypatch.setitem(BUNDLED, "judges/scale", BUNDLED["judges/scale"] + "{# reworded #}")
    after = run_study(rated)
    assert after.record.judges != before
    assert {run.judgings[0].made_by for _, run in after.read_runs()} == set(after.record.judges["clarity"])


@pytest.mark.parametrize(
    "keys", [{"rules": ["final_position"], "closing": True}, {"moderator": "facilitator"}]
)
def test_an_extended_pilot_ends_as_a_new_study_would(study, server, keys):
    study |= keys | {"replicates": 1, "guidance": False}
    pilot = run_study(study, out="out")
    turns, paid = pilot.turns, pilot.record.usage.calls
    longer, fresh = (run_study(study | THREE, rounds=7, out=out) for out in ("out", "fresh"))
    assert longer.turns.equals(fresh.turns)
    assert longer.record.usage.calls < paid + fresh.record.usage.calls
    calls = server.totals["calls"]
    assert run_study(study, out="out").turns.equals(turns) and server.totals["calls"] == calls


def test_a_study_of_the_release_reports_and_takes_no_new_runs(server, caplog):
    shutil.copytree(RELEASED, "runs/study")
    scenario = next(load("runs/study").read_runs())[1].scenario
    keys = scenario.model_dump(exclude={"conviction", "order", "seed", "version"}, exclude_defaults=True)
    study = {"scenario": keys, "factors": {"conviction": [20, 70]}}
    before = load("runs/study").runs

    with pytest.raises(InputError, match="2 runs made with the prompts of another version"):
        run_study(study, replicates=2, out="runs/study")
    assert load("runs/study").runs.equals(before) and not server.requests

    same = run_study(study)
    assert same.folder == Path("runs/study") and same.runs["dqi.total"].equals(before["dqi.total"])
    assert not server.requests

    assert run_study(study, replicates=2).folder == Path("runs/study-2")
    assert "another version's prompts" in caplog.text


def test_a_refused_persona_is_a_failure_in_every_view(study, study_file, server, cli, rows_in):
    refused = Completion(None, finish_reason="content_filter")
    server.reply = lambda r: (
        refused
        if "70%" in r.text and "You are Ben" in r.text
        else " ".join(["Word"] * (20 + r.seed % 9)) + "."
    )
    flags = (
        "--set",
        "judges=[measures]",
        "--set",
        "primary=[measures.floor_inequality]",
        "--set",
        "replicates=4",
    )
    done = cli("study", study_file, *flags, "--out", "out")
    assert [row["failed_turns"] for row in rows_in("out")] == ["0", "2"] * 4
    assert "8 turns failed in 4 runs" in done.stdout
    assert not any("(pass)" in request.text for request in server.requests)

    result = load("out")
    [finding] = result.comparison.findings
    assert "higher with conviction = 70" in finding and "but failed turns could explain this" in finding
    assert all("failed turns" in lead for lead in result.comparison.leads)
    assert set(result.turns[result.turns["failed"]]["kind"]) == {"pass"}
    compared = cli("compare", "out/scores.csv", "--score", "measures.floor_inequality", "--by", "conviction")
    assert "failed turns could explain" in " ".join(compared.stdout.split())

    run = next(Path("out/runs").glob("*_70_*"))
    for folder, public in ((folder, public) for folder in ("out", run) for public in (False, True)):
        page, files = report(folder, public=public, export="md")
        html, texts = page.read_text(encoding="utf-8"), " ".join(f.read_text(encoding="utf-8") for f in files)
        assert "turns failed" in html and "<i>failed" in html and "passes" not in html
        assert ", failed)" in texts and ", pass)" not in texts


def test_a_tie_counts_at_its_expected_value(town, server):
    def vote(request):
        return {"reason": "So.", "choice": Random(request.seed).choice("AB")}

    server.reply = vote
    scenario = town | {"rounds": 0, "decision": "majority", "options": ["A", "B"], "answer": "A"}
    sizes = {"one": town["personas"][:1], "two": town["personas"][:2]}
    factors = {"size": {name: {"personas": cast} for name, cast in sizes.items()}}
    result = run_study(
        {"scenario": scenario, "factors": factors, "replicates": 40, "primary": "decision.correct"}
    )
    runs = result.runs
    tied = runs[runs["decision.tied"] == 1]
    assert len(tied) > 10 and set(tied["size"]) == {"two"}
    assert set(tied["decision.correct"]) == set(tied["decision.support"]) == {0.5}
    assert "no detectable difference" in result.comparison.findings[0]


def test_a_study_judges_again_where_the_check_got_no_answers(competent, server, study):
    answering, study = server.reply, study | {"judges": ["dqi"], "rounds": 1}
    server.reply = lambda request: Completion("") if request.schema else None
    assert run_study(study).runs["dqi.total"].isna().all()
    server.reply = answering
    assert run_study(study).runs["dqi.total"].notna().all()


def test_the_methods_claim_no_test_of_an_outcome_whose_judge_failed(study, server):
    server.reply = lambda r: (
        {name: {"reason": "Fine.", "turns": [1], "score": 2} for name in r.schema["properties"]}
        if r.schema
        else " ".join(["Word"] * (20 + Random(r.text).randrange(17))) + "."
    )
    result = run_study(study, judges=["measures", "dqi"], primary="dqi.total", replicates=3, rounds=1)
    report(result, export="md")
    methods = (result.folder / "export/methods.md").read_text(encoding="utf-8")
    assert "No test could be made of dqi.total" in methods and "failed the check for dqi" in methods
    assert "t-tests" in methods and "Holm" not in methods and "passed a check" not in methods


def caveats(result):
    return " ".join(result.comparison.findings)


def test_a_refused_ballot_is_named_in_the_finding(study, server):
    def reply(request):
        if not request.schema:
            return None
        if "You are Ana" not in request.text and "70% sure" in request.text:
            return Completion(None, finish_reason="content_filter")
        return {"reason": "So.", "choice": "Close" if "You are Ana" in request.text else "Keep"}

    server.reply = reply
    vote = {"decision": "majority", "options": ["Close", "Keep"], "answer": "Close", "rounds": 0}
    result = run_study(study | vote | {"replicates": 7, "primary": ["decision.correct"]})
    assert set(result.runs["failed_steps"]) == {0, 2}
    assert "but failed ballots or other steps could explain this" in caveats(result)
    assert "2 ballots failed" in list(result.read_runs())[-1][1].decision.summary


def test_runs_that_a_cap_cut_short_are_named_in_the_finding(study, town):
    Path("town.yaml").write_text(json.dumps(town | {"max_calls": 6, "judges": ["measures"]}))
    rules = {"plain": {}, "checked": {"rules": ["give_reasons"]}}
    result = run_study(study | {"factors": {"rules": rules}, "primary": ["measures.turns"]})
    assert "but caps could" in caveats(result)


def test_a_change_to_a_module_beside_a_judge_judges_again(study, monkeypatch):
    Path("own.py").write_text("def own(case):\n    import own_helper\n    return {'x': own_helper.X}\n")
    for value in (1, 100):
        Path("own_helper.py").write_text(f"X = {value}")
        monkeypatch.delitem(sys.modules, "own_helper", raising=False)
        assert set(run_study(study, judges=["own.py:own"], out="out").runs["own.x"]) == {value}


def test_another_model_behind_a_speakers_name_is_noted(study, server):
    for name, changes in (("a", {}), ("b", THREE)):
        choice = {"message": {"role": "assistant", "content": "Close it."}, "finish_reason": "stop"}
        server.reply = lambda request, body={"model": name, "choices": [choice]}: Raw(body)
        notes = run_study(study | changes, judges=["measures"]).comparison.notes
        assert any("Different models" in note for note in notes) == (name == "b")
