import asyncio
import re
import subprocess
import sys
from itertools import product
from math import prod
from statistics import fmean

import pytest
from scipy.stats import binom

from folkmoot.models.errors import CallFailed, ModelUnusable
from folkmoot.models.scripted import Failure, ScriptedServer
from folkmoot.nodes.judges.check import LUCK, has_enough_pairs, luck_of
from folkmoot.nodes.judges.qualifying import bundled
from folkmoot.runner.deliberating import adeliberate, deliberate
from folkmoot.runner.judging import judge

RUBRICS = ["dqi", "speech_dqi", "social", "stance", "discourse", "reflection"]
CALLS = 50  # in a check of dqi that goes well: five dimensions of five pairs


@pytest.mark.parametrize("name", RUBRICS)
def test_a_judge_that_ignores_the_text_passes_less_than_once_in_a_thousand(name):
    rubric = bundled(name)
    sides = [str(s) for each in rubric.dimensions.values() for p in each.pairs for s in (p.higher, p.lower)]
    assert has_enough_pairs(rubric) and len(set(sides)) == len(sides)
    outcomes = []  # for each dimension: the pairs that it gets right where it is kept, with their chances
    for each in rubric.dimensions.values():
        scale, pairs = range(each.scale[0], each.scale[1] + 1), len(each.pairs)
        one = 0.5 if rubric.unit == "speech" else fmean(a > b for a in scale for b in scale)
        kept = {right: binom.pmf(right, pairs, one) for right in range(pairs - pairs // 5, pairs + 1)}
        outcomes.append([*kept.items(), (0, 1 - sum(kept.values()))])
    passing = (
        prod(chance for _, chance in outcome)
        for outcome in product(*outcomes)
        if luck_of(rubric, dict(zip(rubric.dimensions, (right for right, _ in outcome), strict=True))) < LUCK
    )
    assert 0 < sum(passing) < 0.001


@pytest.mark.parametrize("name", ["dqi", "speech_dqi", "stance"])
def test_length_alone_keeps_no_dimension(name):
    for each in bundled(name).dimensions.values():
        longer = [len(str(pair.higher)) > len(str(pair.lower)) for pair in each.pairs]
        assert len(longer) // 5 < min(longer.count(True), longer.count(False)), each.question


@pytest.mark.parametrize("name", ["dqi", "speech_dqi", "social", "stance", "discourse"])
def test_the_check_is_in_the_prompts_that_judge(competent, town, name):
    town["personas"][0]["goal"] = "Keep it open."
    run = deliberate(town, judges=name, themes=["trade", "safety"])
    assert [(each.check, each.unfit) for each in run.judgings] == [("passed", {})]

    def openings(requests):
        """Of the task that follows the transcript or the speech."""
        tasks = (re.split(r'End of the transcript.|"\n\n', each.text)[-1].strip() for each in requests)
        return {re.sub(r"Speaker .'s .*\s+", "", task)[:25] for task in tasks}

    assert openings(competent.checks) - openings(competent.others) <= {"Does the speaker ask some"}


def test_a_model_keeps_the_dimensions_that_it_can_judge(competent, town):
    competent.blind_to = ("respect", "interactivity")
    run = deliberate(town, judges="dqi")
    [judging] = run.judgings
    assert (judging.check, set(judging.unfit)) == ("passed", set(competent.blind_to))
    assert {s.dimension for s in run.scores if s.missing} == {*competent.blind_to, "total"}
    assert "failed the check on respect: it gave 0 to the higher" in run.scores[2].reason


def test_one_dimension_of_few_pairs_could_be_luck(competent, town):
    competent.blind_to = [*bundled("dqi").dimensions][1:]
    run = deliberate(town, judges="dqi")
    assert (run.scores, run.judgings[0].check) == ([], "failed") and "luck" in run.judgings[0].note


def test_a_model_that_fails_gives_no_scores_and_stops_early(server, town):
    server.reply = lambda request: (
        request.schema
        and {name: {"reason": "Fine.", "turns": [1], "score": 2} for name in request.schema["properties"]}
    )
    run = deliberate(town, judges=["dqi"])
    [judging] = run.judgings
    assert (run.status, run.scores, judging.check) == ("complete", [], "failed")
    assert "on respect it gave 2" in judging.note and "--judge-model" in judging.note
    assert run.usage.calls == 6 + 5 * 4  # two pairs settle a dimension

    run = judge(run, judge_check=False)
    assert [each.check for each in run.judgings] == ["skipped"]
    assert run.scores[-1].value == 10


def test_many_runs_pay_for_one_check(competent, town):
    async def study():
        return await asyncio.gather(*(adeliberate(town, judges="dqi", seed=seed) for seed in range(4)))

    runs = [*asyncio.run(study()), deliberate(town, judges="dqi", seed=9)]
    assert len(competent.checks) == CALLS
    assert {run.judgings[0].check for run in runs} == {"passed"}
    assert sorted(run.usage.calls for run in runs) == [7, 7, 7, 7, 7 + CALLS]


def test_several_processes_pay_for_one_check(competent, town):
    code = f"import sys, folkmoot; folkmoot.deliberate({town!r}, judges='dqi', rounds=1, out=sys.argv[1])"
    processes = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(competent.checks) == CALLS


def test_another_server_model_or_template_is_checked_anew(competent, server, town):
    run = deliberate(town, judges="dqi")
    judge(run, judge_model="openai:other")
    judge(run, prompts={"judges/setting": "Be fair."})
    assert len(competent.checks) == 3 * CALLS
    with ScriptedServer():
        assert deliberate(town, judges="dqi", seed=1).judgings[0].check == "failed"


def test_a_failing_server_is_not_remembered_as_a_failing_judge(competent, server, town):
    run, answering = deliberate(town), server.reply
    server.reply = lambda request: Failure(401, "Incorrect API key")
    with pytest.raises((CallFailed, ModelUnusable)):
        judge(run, judges="dqi")
    server.reply = answering
    assert judge(run, judges="dqi").judgings[0].check == "passed"


@pytest.mark.parametrize("calls", [6, 9, 6 + CALLS])
def test_a_cap_gives_missing_scores_and_no_verdict_on_the_model(competent, town, calls):
    run = deliberate(town, judges="dqi", max_calls=calls)
    assert run.status == "complete" and run.usage.calls == calls
    assert len(run.scores) == 6 and all(s.value is None and "max_calls" in s.reason for s in run.scores)
    assert judge(run).scores[-1].value is not None
    assert len(competent.checks) == CALLS


def test_one_slip_is_forgiven(competent, server, town):
    answering, slip = server.reply, bundled("dqi").dimensions["respect"].pairs[1].higher[0][1]
    server.reply = lambda request: "I would rather not." if slip in request.text else answering(request)
    assert deliberate(town, judges="dqi").scores[-1].value is not None


def test_a_cache_that_cannot_be_written_is_no_obstacle(competent, town, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FOLKMOOT_CHECKS", str(tmp_path / "file" / "checks"))
    assert deliberate(town, judges="dqi").judgings[0].check == "passed"
