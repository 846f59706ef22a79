import asyncio
import gc
import os
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import pytest
from langchain_core.language_models import FakeListChatModel
from pydantic import BaseModel, Field

from folkmoot.models.caller import Reply
from folkmoot.models.errors import BudgetSpent, CallFailed, CapReached, ModelUnusable, NoAnswer
from folkmoot.models.limits import Limits
from folkmoot.models.scripted import Completion, Failure, ScriptedServer
from folkmoot.records.base import derive_seed
from folkmoot.records.errors import InputError
from folkmoot.records.journal import read_journal
from folkmoot.records.usage import Usage


class Vote(BaseModel):
    choice: Literal["a", "b"]
    confidence: int = Field(ge=0, le=3)


def test_settings_reach_the_server_and_the_call_is_journalled(run, tmp_path):
    sampling = {"temperature": 0.2, "top_p": 0.9, "top_k": 5, "min_p": 0.1, "max_tokens": 77}
    sampling |= {"frequency_penalty": 0.3, "presence_penalty": 0.4, "repeat_penalty": 1.1}
    with ScriptedServer(lambda request: "Ana: Hello.") as server:
        assert run(tmp_path).say(**sampling) == Reply("Hello.")
    [request], [call] = server.requests, read_journal(tmp_path)
    assert request.body.items() >= (sampling | {"repetition_penalty": 1.1}).items()
    assert request.seed == call.seed == derive_seed(42, "turn/1")
    assert (call.reply, call.model, call.request["messages"]) == ("Ana: Hello.", "scripted", request.messages)
    assert call.usage.cost == (server.totals["input_tokens"] + 4 * server.totals["output_tokens"]) / 1e6
    assert not any(word in call.model_dump_json() for word in (server.key, "127.0.0.1"))


def test_resuming_needs_no_server_whatever_was_learnt_of_it(run, tmp_path, in_order):
    script = in_order("", "Yes.", "?", {"choice": "a", "confidence": 1})
    with ScriptedServer(script, reject=["seed", "response_format"], system_role=False):
        first = run(tmp_path)
        answers = first.say(), first.ask(Vote)
    again = run(tmp_path, max_calls=1)
    assert (again.say(), again.ask(Vote)) == answers
    assert again.caller.usage == first.caller.usage
    assert again.caller.usage.calls == 4


def test_asking_again_names_the_fault(run, in_order):
    def not_a(vote):
        if vote.choice == "a":
            raise ValueError("a was withdrawn")

    replies = [
        {"choice": "b", "confidence": 9},
        {"choice": "a", "confidence": 1},
        {"choice": "b)", "confidence": 2},
    ]
    with ScriptedServer(in_order(*replies), alternate=True, thinking=True) as server:
        assert run().ask(Vote, not_a) == Vote(choice="b", confidence=2)
    first, second, third = server.requests
    assert '"choice": "a" or "b"' in first.text
    assert second.text.startswith(first.text)
    assert "confidence is 9, which is out of range" in second.text
    assert "a was withdrawn" in third.text
    assert len({first.seed, second.seed, third.seed}) == 3


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ({"choice": "a", "confidence": 4}, "out of range"),
        ("I would rather not.", "unreadable"),
        ('<think>{"choice": "a", "confidence": 1}</think>', "empty"),
        (Completion(None), "empty"),
        (Completion('{"choice": "a", "confidence": 1', "length"), "cut off"),
        (Completion("<think>Hm, so", "length"), "thinking"),
        (Completion("", "content_filter"), "refused"),
        (Completion(None, refusal="I cannot help."), "refused"),
        (Failure(400, "The prompt triggered the content management policy.", "content_filter"), "refused"),
    ],
)
def test_no_answer_gives_its_reason(run, reply, reason):
    with ScriptedServer(lambda request: reply) as server, pytest.raises(NoAnswer, match=reason):
        run().ask(Vote)
    assert len(server.requests) == 3


def test_a_cut_off_reply_is_trimmed_and_marked(run, in_order):
    cut = [Completion(text, "length") for text in ("One. And th", "One, two\nBen: I th")]
    with ScriptedServer(in_order(*cut)):
        assert run().say() == Reply("One.", truncated=True)
        assert run().say() == Reply("One, two", truncated=False)


@pytest.mark.parametrize("thinking", ["<think>Hm, so", ""])
def test_a_reasoning_model_gets_room_to_think_from_then_on(run, thinking):
    def reason(request):
        return "Yes." if request.body["max_tokens"] > 1000 else Completion(thinking, "length")

    with ScriptedServer(reason) as server:
        assert [run().say(), run().say()] == [Reply("Yes.")] * 2
    assert len(server.requests) == 3


def test_a_hostile_server_still_gives_clean_turns(run):
    with ScriptedServer():
        clean = run().say_together(100)
    with ScriptedServer(alternate=True, fail=0.2, thinking=True, prefix="**Ana Ruiz:** ") as server:
        assert run().say_together(100) == clean
    assert 110 < len(server.requests) < 140
    assert len({reply.text for reply in clean}) == 100


def test_max_calls_holds_for_concurrent_calls_and_none_is_lost(run, tmp_path):
    with ScriptedServer(latency=0.02) as server:
        with pytest.raises(CapReached) as stopped:
            run(tmp_path, max_calls=5).say_together(12)
        assert stopped.value.cap == "max_calls"
        assert len(server.requests) == len(list(read_journal(tmp_path))) == 5
        run(tmp_path, max_calls=12).say_together(12)
        assert len(server.requests) == 12


def test_one_failed_call_does_not_lose_those_gathered_with_it(run, tmp_path):
    doomed = derive_seed(42, "turn/0")

    def script(request):
        return Failure() if request.seed == doomed else Completion("Yes.", delay=0.2)

    with ScriptedServer(script), pytest.raises(CallFailed):
        run(tmp_path).say_together(4)
    assert len(list(read_journal(tmp_path))) == 3


def test_max_cost_holds_even_without_usage(run):
    with ScriptedServer(lambda request: Completion("Hello there.", usage=False)):
        capped = run(max_cost=1e-6)
        capped.say("1")
        assert capped.caller.usage.output_tokens == 3
        with pytest.raises(CapReached, match="max_cost"):
            capped.say("2")


def test_an_unknown_price_is_no_zero(run):
    with ScriptedServer() as server:
        del os.environ["FOLKMOOT_PRICE"]
        for capped in (run(max_cost=1), run(limits=Limits(max_cost=1))):
            with pytest.raises(InputError, match="price of openai:scripted is unknown"):
                capped.say()
        assert not server.requests
        free = run()
        free.say()
        assert free.caller.usage.cost is None


def test_a_study_shares_one_cap(run):
    limits = Limits(max_calls=10)
    limits.spent = Usage(calls=3)
    with ScriptedServer() as server:
        run(limits=limits).say_together(4)
        results = run(limits=limits).say_together(6, return_exceptions=True)
    assert sum(isinstance(result, BudgetSpent) for result in results) == 3
    assert (len(server.requests), limits.spent.calls) == (7, 10)


def test_the_limit_backs_off_and_recovers(run):
    limits = Limits(concurrency=24)
    with ScriptedServer(capacity=3, latency=0.01) as server:
        run(limits=limits).say_together(60)
        assert limits.allowed < 12
        assert len(server.requests) < 130
        server.capacity = None
        run(limits=limits).say_together(200)
    assert limits.allowed == 24
    assert 3 < server.most_in_flight <= 24


def test_cancelled_calls_give_their_slots_back(run):
    shared = run(limits=Limits(concurrency=2), max_calls=3)

    async def give_up():
        tasks = [asyncio.create_task(shared.saying(str(n))) for n in range(5)]
        while len(server.requests) < 2:
            await asyncio.sleep(0.005)
        for task in tasks:
            task.cancel()

    with ScriptedServer(latency=60) as server:
        asyncio.run(give_up())
        server.latency = 0
        assert len(shared.say_together(3)) == 3


def test_many_event_loops_and_threads(run, caplog, recwarn):
    gc.collect()  # earlier tests leave users' own clients open, as users do
    recwarn.clear()
    caplog.clear()
    warnings.simplefilter("always")
    with ScriptedServer(), ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: run().say_together(3), range(12)))
    gc.collect()
    assert all(reply == replies[0] for reply in replies)
    assert not caplog.records and not [each.message for each in recwarn]


def test_any_langchain_model(run):
    fake = FakeListChatModel(responses=["Ana: Hello.", '{"choice": "A", "confidence": 1}', "Goodbye."])
    own = run(objects={"mine": fake})
    assert own.say(model="mine").text == "Hello."
    assert own.ask(Vote, model="mine").choice == "a"
    assert own.say("turn/2", model="mine").text == "Goodbye."
    assert own.caller.usage.calls == 3


def test_a_users_chat_openai_keeps_its_settings(run, in_order):
    from langchain_openai import ChatOpenAI

    with ScriptedServer(in_order(Failure(503)), reject=["seed"]) as server:
        chat = ChatOpenAI(model="theirs", base_url=server.url, temperature=0.1, max_retries=0)
        own = run(objects={"mine": chat})
        own.ask(Vote, model="mine", top_p=0.5)
        assert server.requests[0].seed is not None
        assert server.requests[-1].schema
        assert server.requests[-1].body.items() >= {"temperature": 0.1, "top_p": 0.5}.items()
        server.reply = lambda request: Failure(401)
        with pytest.raises(ModelUnusable, match="refused the key"):
            own.say(model="mine")


def test_errors_survive_pickling():
    cap = pickle.loads(pickle.dumps(CapReached("max_cost")))
    assert (cap.cap, str(cap)) == ("max_cost", str(CapReached("max_cost")))
    assert str(pickle.loads(pickle.dumps(NoAnswer("empty")))) == "empty"
