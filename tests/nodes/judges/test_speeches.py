from itertools import groupby
from pathlib import Path

import pytest

from folkmoot import InputError, judge, run_study
from folkmoot.models.scripted import Completion

TONE = """\
unit: speech
combine: mean
weight: fresh
dimensions:
  depth:
    question: How deep is it?
    scale: [1, 3]
    levels: {1: "shallow: no reason", 2: Fair., 3: very deep}
    skip_if: Greeting?
    steps: ["Reason?", {unless: "Vague?"}]
  relevant: {question: "About {topic}", scale: [0, 1]}
  fresh: {question: "New?", scale: [0, 1], beside: likest, steps: [{unless: "Same?"}]}
"""


@pytest.fixture
def tone():
    Path("tone.yaml").write_text(TONE)
    return lambda run, **settings: judge(run, judges={"name": "tone.yaml", **settings}, judge_check=False)


def found(run, subject=None, turn=None):
    own = (s for s in run.scores if (s.subject, s.turn) == (subject, turn))
    return {s.dimension: s.label if s.value is None else s.value for s in own}


def test_a_ladder_gives_the_expected_level_and_records_its_source(tone, said, answering):
    answering(lambda speech, question: {"Reason?": 0.8, "Vague?": 0.5, "Same?": 0.25}.get(question, 0.1))
    run = tone(said(("Ana", "Shut it."), ("Ben", "Open it.")))
    assert found(run, "Ana", 1) == {"depth": 2.2, "relevant": 0.1, "fresh": "does not apply", "overall": 0.35}
    assert found(run, "Ben", 2)["overall"] == pytest.approx(0.35 * 0.75)
    depth, relevant, *_ = (score for score in run.scores if score.turn == 1)
    assert (depth.label, depth.reason) == ("fair", "Reason? Yes (80% yes). Vague? Yes (50% yes).")
    assert relevant.reason.startswith("About Close the street?")
    assert run.judgings[0].read_from == ["probabilities"]


def test_plain_answers_give_whole_codes_with_means_and_shares(tone, said, answering):
    yes = {"Hello.": "Greeting?", "Because.": "Reason?"}
    answering(lambda speech, question: yes.get(speech) == question)
    run = tone(said(("Ana", "Hello."), ("Ben", "Because."), ("Ana", "No."), ("Ben", "Because.")))
    assert [s.label for s in run.scores if s.turn and s.dimension == "depth"][:3] == [
        "does not apply",
        "very deep",
        "shallow",
    ]
    whole = found(run)
    assert [whole[f"depth{level}"] for level in ("", ".shallow", ".fair", ".very_deep")] == [
        2.3333,
        0.3333,
        0,
        0.6667,
    ]
    assert (found(run, "Ana")["depth"], found(run, "Ben")["depth.very_deep"]) == (1, 1)
    assert run.judgings[0].read_from == ["plain answers"] and not any(s.missing for s in run.scores)


def test_a_server_that_refuses_probabilities_gives_plain_answers(tone, said, server):
    server.reject = ("logprobs",)
    server.reply = lambda request: "**No**, it is not."
    assert found(tone(said(("Ana", "Shut it."))))["depth"] == 1


@pytest.mark.parametrize("reply", ["Nobody can say.", Completion(None, refusal="I cannot.")])
def test_no_answer_is_never_a_no(tone, said, server, reply):
    server.reply = lambda request: reply if request.text.count("Vague?") else "No"
    run = tone(said(("Ana", "Shut it.")))
    assert (found(run)["depth"], found(run)["overall"], found(run)["relevant"]) == (None, None, 0)


def test_a_speechs_questions_follow_each_other_and_share_all_but_their_end(said, server):
    run = said(*((("Ana", "Ben")[n % 2], f"Point {n} stands.") for n in range(8)))
    judge(run, judges="speech_dqi", judge_check=False)
    calls = sorted(server.requests, key=server.requests.index)
    starts = [request.text.partition('stands."')[0] for request in calls]
    assert len(set(starts)) == 8 and len(list(groupby(starts))) < len(calls) / 4
    assert max(len(request.text) - len(start) for request, start in zip(calls, starts, strict=True)) < 130


@pytest.mark.parametrize("name", ["speech_dqi", "stance"])
def test_a_speech_longer_than_the_context_is_read_to_the_last_word(said, server, name):
    server.context, text = 2500, " ".join(f"long{k}" for k in range(3500))
    server.reply = lambda request: None if request.schema else "No"
    run = judge(said(("Ana", text)), judges=name, judge_check=False, themes=["trade", "safety"])
    answered = {
        word
        for r in server.requests
        if len(r.prompt) // 4 <= 2500
        for word in r.text.replace('"', " ").split()
    }
    assert answered >= set(text.split()) and not any(s.missing for s in run.scores if s.subject)


def test_pasted_turns_earn_nothing_even_if_the_model_sees_no_repeat(said, answering):
    answering(lambda speech, question: False)
    pair = [("Ana", "Cars bring a lot of trade to our shops."), ("Ben", "Children need clean air at school.")]
    once, pasted = (found(judge(said(*pair * n), judges="speech_dqi", judge_check=False)) for n in (1, 5))
    assert pasted["overall"] == pytest.approx(once["overall"] / 5, abs=1e-3) and once["overall"] > 0


def test_dimensions_that_fail_the_check_or_are_not_wanted_are_not_asked(competent, said):
    competent.blind_to = ["respect_groups"]
    run = judge(said(("Ana", "Shut it.")), judges="speech_dqi")
    assert "respect_groups" in run.judgings[0].note and "respect_groups" not in found(run)
    assert "overall" in found(run) and not any("disparage a group?" in r.text for r in competent.others)
    run = judge(run, judges={"name": "speech_dqi", "dimensions": "refers_to_others"})
    assert list(found(run)) == ["refers_to_others"]
    with pytest.raises(InputError, match="Did you mean 'justification'"):
        judge(run, judges={"name": "speech_dqi", "dimensions": "justifcation"})


def test_a_study_compares_its_means(town):
    scenario = town | {"judges": ["speech_dqi"], "judge_check": False, "rounds": 1}
    results = run_study({"scenario": scenario, "factors": {"conviction": [20, 80]}, "replicates": 2})
    assert results.runs["speech_dqi.overall"].between(0, 1).all()
