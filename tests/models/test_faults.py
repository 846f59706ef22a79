"""What servers do to a call. The errors are worded as those servers word them."""

import asyncio
import logging
import os
import socket
import traceback
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from pydantic import create_model

from folkmoot.models import sending
from folkmoot.models.errors import CallFailed, ContextFull, ModelUnusable
from folkmoot.models.scripted import Completion, Failure, Raw, ScriptedServer
from folkmoot.records.journal import read_journal

Score = create_model("Score", score=(int, ...))


@pytest.mark.parametrize(
    ("failure", "error", "advice"),
    [
        (Failure(401, "Incorrect API key provided"), ModelUnusable, "Check OPENAI_API_KEY"),
        (Failure(404, "The model `x` does not exist.", "model_not_found"), ModelUnusable, "model's name"),
        (Failure(400, "x is not a valid model ID"), ModelUnusable, "model's name"),
        (Failure(429, "You exceeded your quota", "insufficient_quota"), ModelUnusable, "Add credit"),
        (Failure(402, "Payment required"), ModelUnusable, "Add credit"),
        (Raw({"error": "Unexpected endpoint or method. Returning 200 anyway"}), ModelUnusable, "/v1"),
        (Raw("", 307, {"Location": "/v1/totals"}), ModelUnusable, "HTTP 307"),
        (Failure(400, "Too long.", "context_length_exceeded"), ContextFull, "window"),
        (Failure(400, "This model's maximum context length is 4096 tokens."), ContextFull, "window"),
        (Failure(400, "request (351 tokens) exceeds the available context size"), ContextFull, "window"),
        (Raw({"error": "The model is loaded with context length of only 4096"}, 400), ContextFull, "window"),
        (Failure(429, "Rate limit.", retry_after=3600), CallFailed, "rate limit"),
    ],
)
def test_what_no_retry_can_mend_fails_at_once_in_one_line(run, failure, error, advice):
    with ScriptedServer(lambda request: failure) as server, pytest.raises(error, match=advice) as raised:
        run().say()
    assert len(server.requests) == 1
    assert "\n" not in str(raised.value)


def test_a_dead_server(run, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{unheard.getsockname()[1]}")
        with pytest.raises(ModelUnusable, match=r"cannot be reached at http://127.*ollama serve"):
            run().say(model="ollama:qwen3")


@pytest.mark.parametrize(
    "fault",
    [
        Failure(500, retry_after=None),
        Failure(429, "Slow down. See our billing page."),
        Failure(503, retry_after="Wed, 21 Oct 2015 07:28:00 GMT"),
        Raw("<html>Bad gateway</html>", 502),
        Raw("<html>Sign in</html>"),
        Raw({"choices": []}),
        Raw({"error": {"code": 502, "message": "Provider returned error"}}),
        Completion("Half of a rep", cut=True),
    ],
)
def test_passing_faults_are_retried_and_then_given_up(run, in_order, fault):
    with ScriptedServer(in_order(fault, fault, "Yes.")) as server:
        patient = run()
        assert patient.say().text == "Yes."
        assert patient.caller.usage.calls == 1
        server.reply = lambda request: fault
        with pytest.raises(CallFailed, match="again"):
            run().say()


def test_retry_after_is_honoured(run, in_order, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(sending.asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    with ScriptedServer(in_order(Failure(429, retry_after=7), Raw("", 429, {"retry-after-ms": "1500"}))):
        run().say()
    assert [wait for wait in waits if wait] == [7, 1.5]


def test_a_server_that_hangs(run, monkeypatch):
    monkeypatch.setenv("FOLKMOOT_TIMEOUT", "0.05")
    with ScriptedServer(latency=600), pytest.raises(CallFailed, match=r"in time.*FOLKMOOT_TIMEOUT"):
        run().say()


@pytest.mark.parametrize("setting", ["seed", "temperature", "response_format", "top_k", "max_tokens"])
@pytest.mark.parametrize("wording", ["named", "422", "unnamed"])
def test_a_refused_setting_is_left_out_from_then_on(run, setting, wording, caplog):
    def refuse(request):
        if setting not in request.body:
            return {"score": 1}
        echo = {"detail": [{"type": "extra_forbidden", "loc": ["body", setting], "input": request.body}]}
        named = Failure(400, f"Unsupported parameter: '{setting}'")
        return {"named": named, "422": Raw(echo, 422), "unnamed": Failure(400, "Bad request")}[wording]

    with ScriptedServer(refuse) as server:
        run().ask(Score, top_k=5)
        tries = len(server.requests)
        run().ask(Score, top_k=5)
    assert len(server.requests) == tries + 1
    assert tries == 2 or wording == "unnamed"
    first, last = server.requests[0].body, server.requests[-1].body
    assert first.keys() - last.keys() == {setting}
    assert last.get("max_tokens", last.get("max_completion_tokens")) == 300
    assert caplog.text.count(f"`{setting}`") == (setting in ("seed", "temperature", "top_k"))


def test_one_refused_schema_does_not_switch_schemas_off(run, in_order):
    with ScriptedServer(in_order(None, Failure(400, "Invalid schema"), {"score": 1})) as server:
        for _ in range(3):
            run().ask(Score)
    assert [bool(request.schema) for request in server.requests] == [True, True, False, True]


def test_a_server_that_rejects_everything(run):
    rejecting = ScriptedServer(lambda request: Failure(400, "This is not a chat model"))
    with rejecting, pytest.raises(ModelUnusable, match="not a chat model"):
        run().say()


@pytest.mark.parametrize("status", [400, 500])
def test_a_template_with_no_system_role(run, status):
    def template(request):
        return Failure(status, "System role not supported") if len(request.messages) > 1 else None

    with ScriptedServer(template) as server:
        run().say()
    assert server.requests[1].messages == [{"role": "user", "content": "A debate on cars.\n\nYour turn."}]


def test_a_prompt_that_is_cut_silently(run):
    choice = {"message": {"content": "Yes."}, "finish_reason": "stop"}
    cut = Raw({"choices": [choice], "usage": {"prompt_tokens": 2048, "completion_tokens": 2}})
    with ScriptedServer(lambda request: cut):
        assert run().say(messages=[{"role": "user", "content": "word " * 2000}]).text == "Yes."
        with pytest.raises(ContextFull, match="only 2,048 tokens"):
            run().say(messages=[{"role": "user", "content": "word " * 3000}])


def test_half_an_emoji_can_be_journalled(run, tmp_path):
    with ScriptedServer(lambda request: Raw({"choices": [{"message": {"content": "Yes.\ud83d"}}]})):
        assert run(tmp_path).say().text == "Yes."


def stream_a_turn(speaking):
    class State(TypedDict):
        text: str

    async def turn(state):
        return {"text": (await speaking.saying()).text}

    async def watch():
        graph = StateGraph(State).add_node(turn).add_edge(START, "turn").compile()
        return [event async for event in graph.astream({"text": ""}, stream_mode=["messages", "values"])]

    return asyncio.run(watch())


def test_a_stream_cut_midway_is_made_again(run, in_order):
    whole = "This sentence is long enough for several chunks."
    with ScriptedServer(in_order(Completion(whole, cut=True), whole), reject=["stream_options"]) as server:
        events = stream_a_turn(run())
    assert server.requests[-1].body["stream"]
    assert sum(mode == "messages" for mode, _ in events) > 3
    assert events[-1] == ("values", {"text": whole})


def test_a_streamed_call_is_journalled_like_any_other(run, tmp_path):
    (streamed := tmp_path / "streamed").mkdir()
    with ScriptedServer():
        run(tmp_path).say()
    with ScriptedServer():
        stream_a_turn(run(streamed))
    assert list(read_journal(streamed)) == list(read_journal(tmp_path))


@pytest.mark.parametrize("status", [400, 401, 500])
def test_no_key_in_an_error_a_log_or_the_journal(run, tmp_path, caplog, status):
    caplog.set_level(logging.DEBUG)
    key = "plain-key-without-a-known-prefix"
    with ScriptedServer(lambda request: Failure(status, f"Bad header {key}")) as server:
        os.environ["OPENAI_API_KEY"] = key
        with pytest.raises((ModelUnusable, CallFailed), match=r"Bad header \*\*\*") as raised:
            run(tmp_path).say()
        server.reply = lambda request: (
            Failure(400, key, "content_filter") if len(server.requests) % 2 else None
        )
        for place in "ab":
            run(tmp_path).say(place)
    shown = "".join(traceback.format_exception(raised.value))
    assert key not in shown + caplog.text + (tmp_path / "journal.jsonl").read_text()


def test_thinking_that_was_asked_for_outlasts_a_temperature(run):
    refusal = Failure(400, "`temperature` may only be set to 1 when thinking is enabled.")
    with ScriptedServer(lambda request: refusal if "temperature" in request.body else None) as server:
        run().say(reasoning="low")
    assert server.requests[-1].body["chat_template_kwargs"] == {"enable_thinking": True}


def test_where_no_effort_is_refused_the_lowest_is_asked_for(run):
    refusal = Failure(
        400, "'reasoning_effort' does not support 'none'. Supported values are 'low' and 'high'."
    )
    with ScriptedServer(
        lambda request: refusal if request.body["reasoning_effort"] == "none" else None
    ) as server:
        run().say()
    assert [request.body["reasoning_effort"] for request in server.requests] == ["none", "low"]


@pytest.mark.parametrize(
    "ending", [{"error": {"code": 502}}, {"finish_reason": "insufficient_system_resource"}]
)
def test_a_reply_that_ends_in_a_fault_is_no_turn(run, in_order, ending):
    with ScriptedServer(
        in_order(Raw({"choices": [{"message": {"content": "We should"}, **ending}]}), "Yes.")
    ):
        assert run().say().text == "Yes."
