import asyncio
import subprocess
import sys
from random import Random

import pytest

from folkmoot.models.errors import CallFailed, ModelUnusable
from folkmoot.models.scripted import Failure, ScriptedServer
from folkmoot.nodes.judges.check import needed_of, pairs_of
from folkmoot.nodes.judges.qualifying import bundled
from folkmoot.runner.deliberating import adeliberate, deliberate
from folkmoot.runner.judging import judge

RUBRICS = ["dqi", "social", "stance", "discourse", "reflection"]


@pytest.mark.parametrize("name", RUBRICS)
def test_a_judge_that_ignores_the_text_passes_less_than_once_in_a_thousand(name):
    rubric = bundled(name)
    pairs, needed = pairs_of(rubric), needed_of(rubric)
    assert needed == len(pairs) - 1
    assert len({str(side) for _, pair in pairs for side in (pair.higher, pair.lower)}) == 2 * len(pairs)
    exactly = [1.0]  # the chance of each number of pairs in order
    for dimension, _ in pairs:
        low, high = rubric.dimensions[dimension].scale
        scale = range(low, high + 1)
        chance = sum(one > other for one in scale for other in scale) / len(scale) ** 2
        exactly = [a * (1 - chance) + b * chance for a, b in zip([*exactly, 0], [0, *exactly], strict=True)]
    assert sum(exactly[needed:]) < 0.001


@pytest.mark.parametrize("name", RUBRICS)
def test_length_alone_does_not_pass(name):
    longer = [len(str(pair.higher)) > len(str(pair.lower)) for _, pair in pairs_of(bundled(name))]
    assert 2 <= sum(longer) <= len(longer) - 2


def test_a_model_that_fails_gives_no_scores_and_stops_early(server, town):
    server.reply = lambda request: (
        request.schema
        and {name: {"reason": "Fine.", "turns": [1], "score": 2} for name in request.schema["properties"]}
    )
    run = deliberate(town, judges=["dqi"])
    [judging] = run.judgings
    assert (run.status, run.scores, judging.check) == ("complete", [], "failed")
    assert "9 of 10" in judging.note and "--judge-model" in judging.note
    assert run.usage.calls == 6 + 4  # two pairs settle it

    run = judge(run, judge_check=False)
    assert [each.check for each in run.judgings] == ["skipped"]
    assert run.scores[-1].value == 10


def test_many_runs_pay_for_one_check(competent, town):
    async def study():
        return await asyncio.gather(*(adeliberate(town, judges="dqi", seed=seed) for seed in range(4)))

    runs = [*asyncio.run(study()), deliberate(town, judges="dqi", seed=9)]
    assert len(competent.checks) == 18  # nine pairs are enough
    assert {run.judgings[0].check for run in runs} == {"passed"}
    assert sorted(run.usage.calls for run in runs) == [7, 7, 7, 7, 25]


def test_several_processes_pay_for_one_check(competent, town):
    code = f"import sys, folkmoot; folkmoot.deliberate({town!r}, judges='dqi', rounds=1, out=sys.argv[1])"
    processes = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(competent.checks) == 18


def test_another_server_model_or_template_is_checked_anew(competent, server, town):
    run = deliberate(town, judges="dqi")
    judge(run, judge_model="openai:other")
    judge(run, prompts={"judges/setting": "Be fair."})
    assert len(competent.checks) == 3 * 18
    with ScriptedServer():
        assert deliberate(town, judges="dqi", seed=1).judgings[0].check == "failed"


def test_a_failing_server_is_not_remembered_as_a_failing_judge(competent, server, town):
    run, answering = deliberate(town), server.reply
    server.reply = lambda request: Failure(401, "Incorrect API key")
    with pytest.raises((CallFailed, ModelUnusable)):
        judge(run, judges="dqi")
    server.reply = answering
    assert judge(run, judges="dqi").judgings[0].check == "passed"


@pytest.mark.parametrize("calls", [6, 9, 24])
def test_a_cap_gives_missing_scores_and_no_verdict_on_the_model(competent, town, calls):
    run = deliberate(town, judges="dqi", max_calls=calls)
    assert run.status == "complete" and run.usage.calls == calls
    assert len(run.scores) == 6 and all(s.value is None and "max_calls" in s.reason for s in run.scores)
    assert judge(run).scores[-1].value is not None
    assert len(competent.checks) == 18


def test_one_slip_is_forgiven(competent, server, town):
    answering, slip = server.reply, Random(0).choice(pairs_of(bundled("dqi")))[1].higher[0][1]
    server.reply = lambda request: "I would rather not." if slip in request.text else answering(request)
    assert deliberate(town, judges="dqi").judgings[0].check == "passed"


def test_a_cache_that_cannot_be_written_is_no_obstacle(competent, town, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FOLKMOOT_CHECKS", str(tmp_path / "file" / "checks"))
    assert deliberate(town, judges="dqi").judgings[0].check == "passed"


@pytest.mark.real_model
def test_the_tiny_model_fails(town):
    assert deliberate(town, judges="stance", judge_model="local:tiny").judgings[0].check == "failed"
