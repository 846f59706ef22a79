"""Replies that go wrong, from the server to the stored turn."""

import json
from pathlib import Path

import pytest

from folkmoot import deliberate, report
from folkmoot.models.scripted import Completion, Failure, Raw

CASES = json.loads(Path(__file__).with_name("reply_cases.json").read_text("utf-8"))
SPEECH = "The pool should stay open."
SECRET = "I own shares in the heating firm."


@pytest.fixture
def play(server):
    """Ana's first turn, or else the whole run, where `reply` answers her."""

    def run(reply, **changes):
        server.reply = lambda request: reply(request) if "You are Ana Ruiz" in request.text else None
        personas = [{"name": "Ana Ruiz", "secret": SECRET}, "Ben Okafor", "Mei Tanaka", "Tom Price"]
        scenario = {
            "topic": "Open the pool?",
            "personas": personas,
            "turns": 1,
            "memory": False,
            "judges": [],
        }
        return deliberate(scenario | {"model": server.model}, **changes)

    return run


def replaying(case):
    def reply(request):
        choice = case.get("with_more_tokens" if request.body["max_tokens"] > 1000 else "", case["choice"])
        usage = {"prompt_tokens": 900, "completion_tokens": 20}
        return Raw({"choices": [{"index": 0, "finish_reason": "stop", **choice}], "usage": usage})

    return reply


def in_order(*replies):
    left = iter(replies)
    return lambda request: next(left)


@pytest.mark.parametrize(
    "name",
    [
        "cut_mid_thought",
        "harmony_no_tokens",
        "lmstudio_marker",
        "thought_final_answer",
        "eos",
        "commentary",
        "glm_box",
    ],
)
def test_only_the_speech_is_spoken(play, name):
    [turn] = play(replaying(CASES[name])).turns
    assert (turn.text, turn.truncated) == (SPEECH, False)
    assert "shares" not in turn.model_dump_json()


@pytest.mark.parametrize("name", ["json_in_reasoning", "harmony_constrain", "zero_width_choice"])
def test_the_ballot_is_read(play, name):
    assert play(replaying(CASES[name]), **CASES[name]["scenario"]).decision.ballots[0].choice == "Open it"


@pytest.mark.parametrize(
    "text",
    [
        *(CASES[name]["choice"]["message"]["content"] for name in ("addresses_by_colon", "quotes_another")),
        "Let me answer each of you.\n\nBen: you are right about heat.\n\nMei: Your figures are old.",
        "Two things.\n\nPrice: It is too high.\n\nTime: It is too short.",
        'As an AI researcher, I swim. Ben said "As an AI, I cannot" in jest.',
    ],
)
def test_addressing_and_quoting_are_kept_at_the_first_try(play, text):
    run = play(lambda request: text)
    assert (run.turns[0].text, run.turns[0].mended, run.usage.calls) == (text, [], 1)


@pytest.mark.parametrize(
    ("name", "why"), [("ai_helper", "AI assistant"), ("finish_error", "provider failed")]
)
def test_what_is_no_turn_is_asked_for_again_and_never_kept(play, name, why):
    bad = replaying(CASES[name])
    [turn] = play(bad).turns
    assert (turn.kind, turn.text) == ("pass", "") and why in turn.failures["speech"]

    replies = iter([bad, lambda request: SPEECH])
    [turn] = play(lambda request: next(replies)(request), seed=1).turns
    assert turn.text == SPEECH
    assert [each.text[:8] for each in turn.mended] == ["As an AI"] * (name == "ai_helper")


def test_a_persona_who_is_an_assistant_may_say_so(play):
    run = play(
        lambda request: "As an AI, I count lengths.", **{"personas.0.role": "the council's AI assistant"}
    )
    assert run.turns[0].kind == "speech"


def test_where_it_is_unclear_it_is_asked_again_and_nothing_goes_unrecorded(play, server):
    unclear = "I object.\nBen Okafor: The grant covers it."
    [turn] = play(in_order(unclear, SPEECH)).turns
    assert (turn.text, turn.mended[0].text) == (SPEECH, unclear)
    assert '"Ben Okafor:" reads as if' in server.requests[-1].text

    run = play(lambda request: unclear, seed=1)
    assert (run.turns[0].text, run.turns[0].mended[-1].text) == (
        "I object.",
        "Ben Okafor: The grant covers it.",
    )
    assert "grant covers" in report(run).page.read_text()
    assert "grant covers" not in report(run, public=True).page.read_text()


def test_a_thought_that_the_template_opened_is_never_spoken_however_long(play):
    replies = in_order(
        "Hm.</think>First.",
        Completion(f"Well, {SECRET} So I had better not", "length"),
        f"Hm.</think>{SPEECH}",
    )
    assert play(replies, turns=2, moderator=lambda table: "Ana Ruiz").turns[1].text == SPEECH
    endless = Completion(f"Well, {SECRET} " * 400, "length")
    assert play(lambda request: endless, model="openai:other").turns[0].text == ""


def test_a_model_that_is_seen_not_to_think_is_asked_once_for_a_long_turn(play):
    long = Completion("The pool should stay open all through the winter. And the", "length")
    run = play(lambda request: long, turns=3, moderator=lambda table: "Ana Ruiz")
    assert {(turn.text[-7:], turn.truncated, turn.mended[-1].text) for turn in run.turns} == {
        ("winter.", True, "And the")
    }
    assert run.usage.calls == 3 + 1


def gemini(request):
    roomy = request.body["max_tokens"] > 1000
    choice = {
        "message": {"content": SPEECH if roomy else "The pool sh"},
        "finish_reason": "stop" if roomy else "length",
    }
    return Raw(
        {"choices": [choice], "usage": {"prompt_tokens": 90, "completion_tokens": 4, "total_tokens": 390}}
    )


def spent(request):
    message = "Could not finish the message because max_tokens or model output limit was reached."
    return SPEECH if request.body["max_tokens"] > 1000 else Failure(400, message)


@pytest.mark.parametrize("reply", [gemini, spent])
def test_hidden_thinking_gets_room_and_is_paid_for(play, reply):
    run = play(reply)
    assert (run.turns[0].text, run.usage.calls) == (SPEECH, 2)
    assert run.usage.output_tokens >= 300


@pytest.mark.parametrize(("level", "sent"), [(None, "none"), ("off", "none"), ("High", "high")])
def test_thinking_is_off_unless_asked_for_and_speech_keeps_its_length(play, server, level, sent):
    run = play(
        lambda request: "Swim on. " * min(500, request.body["max_tokens"] // 3), sampling={"reasoning": level}
    )
    body = server.requests[0].body
    assert (body["reasoning_effort"], body["chat_template_kwargs"]) == (
        sent,
        {"enable_thinking": sent == "high"},
    )
    assert (body["max_tokens"] > 300) == run.turns[0].truncated == (sent == "high")
    assert 850 < len(run.turns[0].text) <= 1200


@pytest.mark.parametrize("changes", [{"reasoning": ["mro"]}, {"actions": True}])
def test_a_turn_in_json_is_as_long_as_a_plain_one_and_never_ends_mid_word(play, server, monkeypatch, changes):
    def fill(node):
        if "enum" in node:
            return node["enum"][0]
        if "properties" in node:
            return {name: fill(each) for name, each in node["properties"].items()}
        if "items" in node:
            return [fill(node["items"])] * node["minItems"]
        return (
            ("Swimming strengthens everybody. " * 99)[: node["maxLength"]] if node["type"] == "string" else 1
        )

    monkeypatch.setenv("LMSTUDIO_BASE_URL", server.url)
    [turn] = play(lambda request: fill(request.schema), model="lmstudio:x", **changes).turns
    assert 1150 < len(turn.text) <= 1200 and turn.text.endswith("everybody.") and turn.truncated
    if "reasoning" in changes:
        assert turn.reasoning["mro"]["reason"].split()[-1] in (
            "Swimming…",
            "strengthens…",
            "everybody.…",
            "everybody.",
        )


@pytest.mark.parametrize(
    "message", ["Penalty is not enabled for this model", "Request contains an invalid argument."]
)
def test_penalties_that_are_refused_unnamed_are_left_out(server, message, caplog):
    server.reply = lambda request: Failure(400, message) if "_penalty" in str(request.body.keys()) else None
    assert deliberate("energy", model=server.model, rounds=1, judges=[]).status == "complete"
    assert server.requests[-1].body["temperature"] == 1
    assert "`frequency_penalty`" in caplog.text and "`presence_penalty`" in caplog.text
