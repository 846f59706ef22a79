"""Worse never replaces better, and nothing that was paid for is lost."""

import json
import tempfile
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from folkmoot import InputError, deliberate, import_transcript, judge, load, read_journal, reflect, report
from folkmoot.records.journal import PACKED_FILE
from folkmoot.testing.script import Completion, Raw

VOTE = {"decision": "majority", "options": ["Close it", "Keep it open"]}


def flat(request):
    return request.schema and {
        name: {"reason": "Fine.", "turns": [1], "score": 2} for name in request.schema["properties"]
    }


def behind_the_name(name, server, reply):
    def answer(request):
        content = reply(request) or server.default(request)
        message = {
            "role": "assistant",
            "content": content if isinstance(content, str) else json.dumps(content),
        }
        return Raw({"model": name, "choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})

    return answer


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--no-judge-check", "--set", "judges.dqi.samples=2", "--set", "max_calls=7"], "max_calls"),
        ([], "failed the check"),
    ],
)
def test_judging_again_with_less_to_show_keeps_the_scores_and_fails(server, town, cli, flags, why):
    server.reply = flat
    before = deliberate(town, judges="dqi", judge_check=False, out="run")
    done = cli("judge", "run", *flags)
    assert done.returncode == 1 and "the earlier scores stay" in done.stderr and why in done.stderr
    assert (
        load("run").scores == before.scores and load("run").judgings[0].made_by == before.judgings[0].made_by
    )
    assert "the earlier scores stay" in Path("run/report.html").read_text(encoding="utf-8")
    assert cli("judge", "run", "--no-judge-check").returncode == 0
    assert load("run").judgings == before.judgings


def test_a_rated_reflection_does_not_give_way_to_an_unrated_one(server, town):
    before = reflect(deliberate(town), "Ana Ruiz", turns=1, judge_check=False)
    assert before.reflections[0].mean is not None
    assert [each.ratings for each in reflect(before, "Ana Ruiz", turns=1).reflections] == [
        before.reflections[0].ratings
    ]


@pytest.mark.parametrize("check", [True, False])
def test_a_moment_of_empty_replies_bars_no_judge(competent, server, town, check):
    run, answering = deliberate(town), server.reply
    server.reply = lambda request: Completion("")
    [judging] = judge(run, judges="dqi", judge_check=check).judgings
    assert judging.check != "failed" and "empty replies" in judging.shortfall
    server.reply = answering
    assert judge(run, judges="dqi", judge_check=check).scores[-1].value is not None


def test_another_model_behind_the_name_is_checked_anew(competent, server, town):
    run, other, answering = deliberate(town), deliberate(town, seed=1), server.reply
    server.reply = behind_the_name("weak", server, flat)
    assert judge(run, judges="dqi").judgings[0].check == "failed"
    calls = len(server.requests)
    assert judge(run, judges="dqi").judgings[0].check == "failed"
    assert len(server.requests) == calls + 1  # the verdict is remembered, once the model has given its name

    server.reply = behind_the_name("strong", server, answering)
    [judging] = judge(run, judges="dqi").judgings
    assert (judging.check, judging.served) == ("passed", "strong")

    server.reply = behind_the_name("weaker", server, flat)
    assert (judge(other, judges="dqi").scores, load(other.folder).judgings[0].check) == ([], "failed")


def test_a_cap_in_the_midst_of_a_simultaneous_move_keeps_the_turns_that_are_paid_for(server, town):
    town |= {"personas": [f"Person {n}" for n in range(40)], "moderator": "simultaneous", "rounds": 1}
    server.latency = 0.05
    capped = deliberate(town, max_cost=0.0001)
    assert capped.ended_by == "max_cost" and 0 < len(capped.turns) == capped.usage.calls < 40
    whole = deliberate(town)
    assert whole.usage.calls == len(server.requests) == 40
    assert whole.turns == deliberate(town, out="uncapped").turns


def test_a_run_that_a_cap_left_without_a_turn_is_not_complete(town):
    run = deliberate(town, reasoning=["bdi"], max_calls=1)
    assert (run.status, run.turns) == ("incomplete", []) and "max_calls" in run.error


def test_an_extension_sets_aside_what_was_found_and_says_so(server, town, cli, caplog):
    Path("town.yaml").write_text(yaml.safe_dump(town))
    judge(deliberate(town, out="run"), judges="dqi", judge_check=False)
    reflect("run", "Ana Ruiz", turns=1, judge_check=False)
    short = load("run")
    said = "had 6 turns: the scores by dqi and the reflection with Ana Ruiz"
    assert said in cli("run", "town.yaml", "--set", "rounds=3", "--out", "run").stdout
    assert said in Path("run/report.html").read_text(encoding="utf-8")
    longer = load("run")
    assert (longer.scores, longer.reflections) == ([], [])
    assert [(each.scores, each.reflections) for each in longer.earlier] == [(short.scores, short.reflections)]
    assert deliberate(town, rounds=3, out="run") == longer and said in caplog.text


def test_an_extension_into_a_cap_keeps_the_decision_and_can_be_taken_back(server, town):
    town |= VOTE
    short = judge(deliberate(town, out="run"), judges="dqi", judge_check=False)
    capped = deliberate(town, rounds=4, max_calls=12, out="run")
    assert (capped.status, len(capped.turns)) == ("incomplete", 8)
    assert (capped.decision.ballots, capped.decision.after_turn) == (short.decision.ballots, 6)
    assert "after turn 6, before the run went on" in Path("run/report.html").read_text(encoding="utf-8")

    back = deliberate(town, out="run")
    assert (back.status, back.turns, back.decision, back.scores) == (
        "complete",
        short.turns,
        short.decision,
        short.scores,
    )
    assert back.usage.calls == len(server.requests) == 12
    longer = deliberate(town, rounds=4, out="run")
    assert (len(longer.turns), longer.decision.after_turn, longer.usage.calls) == (12, None, 12 + 4 + 3)


@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0, 0.95))
@example(0.75)
def test_a_cut_journal_keeps_what_can_be_read_and_all_the_spending(server, town, share):
    with tempfile.TemporaryDirectory() as out:
        before, file = deliberate(town, out=out), Path(out, PACKED_FILE)
        calls = list(read_journal(out))
        file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])
        kept = list(read_journal(out))
        assert kept == calls[: len(kept)] and (kept or share < 0.5)

        assert deliberate(town, rounds=4, max_calls=8, out=out).usage.calls == 8
        Path(out, "run.json").unlink()  # the journal alone now knows what was spent
        assert sum(call.usage.calls for call in read_journal(out)) == 8
        assert sum(call.usage.cost for call in read_journal(out)) > before.usage.cost
        assert [call.place for call in read_journal(out)][-2:] == ["turn/7/speech", "turn/8/speech"]


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"\xff\xfe\xfd"]
)
def test_a_damaged_record_is_rebuilt_from_the_journal(server, town, damage):
    town |= VOTE | {"judges": ["dqi"], "judge_check": False}
    before, file = deliberate(town, out="run"), Path("run/run.json")
    file.write_bytes(damaged := damage(file.read_bytes()))
    with pytest.raises(InputError, match="rebuilds it from the journal"):
        load("run")
    assert deliberate(town, out="run") == before and len(server.requests) == before.usage.calls
    assert [each.read_bytes() for each in Path("run").glob("run.json.damaged*")] == [damaged]


def test_a_damaged_record_is_never_replaced_by_another_run(server, town):
    deliberate(town, out="run")
    longer = deliberate(town, rounds=3, out="run")
    Path("run/run.json").write_text("{")
    for other in ({"rounds": 3}, {"topic": "Should school start later?"}):
        with pytest.raises(InputError, match="not of this command"):
            deliberate(town | other, out="run")
    deliberate(town, out="run")
    assert deliberate(town, rounds=3, out="run").turns == longer.turns and len(server.requests) == 9


def test_a_damaged_import_is_read_again_and_judged_for_free(server):
    Path("talk.txt").write_text("Ana: Close it.\nBen: Keep it open.\nAna: Why?\nBen: For the vans.\n")
    terms = {"judges": ["dqi"], "judge_model": server.model, "judge_check": False}
    import_transcript("talk.txt", out="talk")
    before = judge("talk", **terms)
    Path("talk/run.json").write_text("{")
    import_transcript("talk.txt", out="talk")
    assert judge("talk", **terms).scores == before.scores and len(server.requests) == before.usage.calls


def test_going_back_works_after_an_extension_that_a_cap_left_no_turn(town):
    before = deliberate(town, out="run")
    for cap in (6, 7):
        deliberate(town, rounds=3, max_calls=cap, out="run")
    assert deliberate(town, out="run").turns == before.turns


def test_a_record_of_a_later_format_is_not_taken_for_damaged(town):
    deliberate(town, out="run")
    Path("run/run.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="Upgrade"):
        deliberate(town, out="run")


def test_the_public_page_follows_the_run(server, town):
    town |= VOTE
    for rounds, choice in ((1, "Close it"), (2, "Keep it open")):
        server.reply = lambda request, choice=choice: request.schema and {"reason": "So.", "choice": choice}
        deliberate(town, rounds=rounds, out="run")
        if rounds == 1:
            page = report("run", public=True).page
        assert f'<p class="said short" dir="auto">{choice}</p>' in page.read_text(encoding="utf-8")
