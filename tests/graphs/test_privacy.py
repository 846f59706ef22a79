"""No request holds another persona's private text.

Each persona has a model of its own, so the server knows whom a prompt is for without trusting the prompt.
"""

import re
from itertools import count, cycle, islice
from pathlib import Path
from typing import get_args

import pytest
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.runnables import RunnableLambda
from langchain_openai import ChatOpenAI

from folkmoot import Move, deliberate, fork
from folkmoot.config.plugins import MODERATORS, STRATEGIES
from folkmoot.engine import visibility
from folkmoot.memory.sources import Source
from folkmoot.models.scripted import Completion
from folkmoot.nodes import turns
from folkmoot.records.scenario import DecisionMethod

NAMES = {"ana": "Anastasia Ruiz", "ben": "Benedikt Okafor", "mei": "Meiling Tanaka"}
MARK = re.compile(r"zq\d+x")
SETTINGS = {
    "friends": {"relationship": "friend"},
    "mirrored strangers": {"relationship": "stranger", "perspective": "mirrored", "actions": True},
}


def whispering(table):
    speaker = table.longest_silent()[0]
    return Move(speakers=speaker, nudges={speaker: f"Mention zq{9000 + table.turns_taken}x."})


async def musing(mind):
    return await mind.say("Muse.")


POLICIES = [*MODERATORS.entries, whispering]
DECISIONS = get_args(DecisionMethod)
CASES = list(islice(zip(cycle(POLICIES), cycle(DECISIONS)), max(len(POLICIES), len(DECISIONS))))


def play(server, first=lambda request: None, **changes):
    """The run, and each private mark with its owner and its kind. Every text of every reply is marked."""
    numbers, private = count(), {}

    def marked(text):
        return f"Point zq{next(numbers)}x stands. {text}"

    def fill(value, schema):
        if "enum" in schema:
            return "speech" if "speech" in schema["enum"] else value
        if isinstance(value, dict):
            return {key: fill(item, schema["properties"][key]) for key, item in value.items()}
        if isinstance(value, list):
            return [fill(item, schema["items"]) for item in value]
        return marked(value)[: schema.get("maxLength")] if isinstance(value, str) else value

    def own(owner, kind):
        text = marked("Closing the centre to cars changes the trade of the shops.")
        private[MARK.search(text)[0]] = (owner, kind)
        return text

    personas = []
    for model, name in NAMES.items():
        Path(f"{model}.txt").write_text(own(model, "briefing"))
        card = {kind: own(model, kind) for kind in ("goal", "secret", "knows")}
        personas.append({"name": name, "model": f"openai:{model}", "briefing": f"{model}.txt", **card})
    server.words = 6
    server.reply = lambda request: first(request) or fill(server.default(request), request.schema or {})
    run = deliberate(
        {"topic": "Should the centre close to cars?", "personas": personas, "options": ["Close", "Keep"]},
        ask=lambda _: f"/whisper : {marked('Go on.')}",
        **{
            "model": "openai:moderator",
            "reasoning": [*STRATEGIES.entries, musing],
            "rounds": 2,
            "max_sentences": 1,
            "enforce": True,
            "closing": True,
            "poll": True,
            "stop_on": ["consensus"],
            "judges": [],
        }
        | changes,
    )
    spoken = set(MARK.findall(" ".join(turn.text for turn in run.turns)))
    owners = {name: model for model, name in NAMES.items()}
    for turn in run.turns:
        for kind in ("reasoning", "nudge", "first_draft"):
            for mark in set(MARK.findall(str(getattr(turn, kind)))) - spoken:
                private.setdefault(mark, (owners[turn.speaker], kind))
    return run, private


def sightings(server, private):
    """The kinds of private text that reached their owner, and those that reached anyone else."""
    own, leaked = set(), set()
    for request in server.requests:
        for mark in private.keys() & MARK.findall(str(request.body)):
            owner, kind = private[mark]
            (own if owner == request.model else leaked).add(kind)
    return own, leaked


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(("policy", "decision"), CASES)
def test_private_text_reaches_its_owner_alone(server, policy, decision, setting):
    run, private = play(server, moderator=policy, decision=decision, **SETTINGS[setting])
    own, leaked = sightings(server, private)

    assert run.status == "complete"
    assert run.decision.method == decision
    assert run.turns and not any(turn.failures for turn in run.turns)
    assert not leaked
    assert own >= {"goal", "secret", "knows", "briefing", "reasoning"}
    assert "nudge" in own or policy not in ("human", whispering)
    if run.scenario.relationship == "stranger":
        for request in server.requests:
            seen = {model for model, name in NAMES.items() if name.split()[0] in str(request.body)}
            assert seen <= {request.model}


@pytest.mark.parametrize("kind", ["secret", "reasoning", "briefing"])
def test_the_search_finds_a_leak(server, monkeypatch, kind):
    if kind == "secret":
        monkeypatch.setitem(visibility._KNOWN_OF_OTHERS, None, ("secret",))
    elif kind == "reasoning":
        monkeypatch.setattr(turns, "_carried_over", lambda _, heard, __: [turn.reasoning for turn in heard])
    else:
        monkeypatch.setattr(Source, "known_to", lambda *_: True)
    _, private = play(server, reasoning=["bdi"])
    assert sightings(server, private)[1] == {kind}


def test_agents_tools_and_forks_keep_private_text_private(server):
    """Ana has a tool and an agent plays Ben, before a fork and after it."""
    private = {
        "zq7001x": ("ana", "tool result"),
        "zq7002x": ("ana", "tool call"),
        "zq7003x": ("ben", "agent's tool"),
    }

    def ledger(entry: str):
        return "The ledger says zq7001x."

    async def ben(given):
        own = [
            AIMessage("", tool_calls=[{"name": "t", "args": {}, "id": "1"}]),
            ToolMessage("zq7003x", tool_call_id="1"),
        ]
        return {
            "messages": [
                *own,
                await ChatOpenAI(model="ben").ainvoke([*given["messages"], ("user", "zq7003x")]),
            ]
        }

    def calling(request):
        if request.tools and "looked this up" not in request.text:
            return Completion(None, tool_calls=[("ledger", {"entry": "zq7002x"})])
        return None

    objects = {
        "personas.0.tools": [ledger],
        "personas.1.agent": RunnableLambda(ben),
        "personas.1.model": None,
    }
    run, planted = play(server, calling, reasoning=["bdi"], **objects)
    for _ in range(2):
        own, leaked = sightings(server, private | planted)
        assert not leaked
        assert own >= {"secret", "briefing", "reasoning", "tool result", "tool call", "agent's tool"}
        server.requests.clear()
        fork(run, 3, moderator="simultaneous", edit={2: "Other words."}, **objects)
