import gc
import os
import re
import subprocess
import sys

import pytest
from hypothesis import settings

os.environ.setdefault("FOLKMOOT_THREADS", "1")  # the tests run side by side, a core each
gc.set_threshold(50_000)  # as the command line has it

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # all that was imported stays, and need not be looked through again


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """No test writes into the checkout, or reaches a provider with the developer's key."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if (
            name.startswith(
                ("OPENAI_", "AZURE_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "LANGSMITH_", "LANGCHAIN_")
            )
            or name == "FOLKMOOT_MODEL"
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("FOLKMOOT_CHECKS", f"{tmp_path}-checks")


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run a command in this process, which saves importing everything again."""
    from folkmoot.cli.app import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["folkmoot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return subprocess.CompletedProcess(arguments, stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def server():
    """A scripted server. Set its `reply`, or any of its faults, at any time."""
    from folkmoot import ScriptedServer

    with ScriptedServer() as running:
        yield running


@pytest.fixture
def town(server):
    """A small scenario on the scripted server, with nothing switched on."""
    return {
        "topic": "Should the town centre close to cars?",
        "personas": [
            {"name": "Ana Ruiz", "role": "shop owner", "position": "It would cost me customers."},
            {"name": "Ben Okafor", "role": "parent", "position": "Children need safe streets."},
            {"name": "Mei Tanaka", "role": "bus planner", "position": "Only with better buses."},
        ],
        "rounds": 2,
        "memory": False,
        "judges": [],
        "model": server.model,
    }


@pytest.fixture
def competent(server):
    """Make the server order the bundled contrast pairs. Other requests go to `competent.reply`, if set."""
    from types import SimpleNamespace

    from folkmoot.nodes.judges.qualifying import bundled
    from folkmoot.presets.catalogue import FOLDER

    sides = {}  # a pair's side as a prompt shows it: its dimension, and whether it is the higher
    for path in (FOLDER / "rubrics").glob("*.yaml"):
        for name, dimension in bundled(path.stem).dimensions.items():
            for pair in dimension.pairs:
                for high, turns in enumerate((pair.lower, pair.higher)):
                    lines = (f"[{n}] Speaker {who}: {text}" for n, (who, text) in enumerate(turns, 1))
                    sides[turns[-1][1] if bundled(path.stem).unit == "speech" else "\n".join(lines)] = (
                        name,
                        dimension,
                        high,
                    )
    judge = SimpleNamespace(reply=None, checks=[], others=[], blind_to=())

    def reply(request):
        shown = re.search(r'(?s)The transcript:\n(.*?)\nEnd of|The speech: "(.*?)"\n\n', request.text)
        if not (side := shown and sides.get(shown[1] or shown[2])):
            judge.others.append(request)
            return judge.reply(request) if judge.reply else None
        judge.checks.append(request)
        name, dimension, high = side
        high = high and name not in judge.blind_to
        if not request.schema:
            if dimension.skip_if and request.text.endswith(dimension.skip_if):
                return "No"
            inverted = any(step.unless and request.text.endswith(step.unless) for step in dimension.steps)
            return "Yes" if high != inverted else "No"
        answer = {"reason": "It is plain.", "turns": [1]}
        answer["form"] = "proposal" if high and name == "form" else "general argument"
        answer["reception"], answer["novelty"], answer["criticism"] = (
            ("answered", "repeat", "repaired") if high else ("not answered", "new", "none")
        )
        return {
            key: answer
            | {
                "score": dimension.scale[high]
                if key == name
                else field["properties"].get("score", {}).get("minimum")
            }
            for key, field in request.schema["properties"].items()
        }

    server.reply = reply
    return judge


@pytest.fixture
def reviewed(server):
    """Script the speeches, in order. `answers(question, speech)` may overrule a sound speech's review."""
    sound = {"gives_reason", "on_topic", "answers_question"}

    def script(speeches=(), answers=lambda question, speech: None, summary="They differ on deliveries."):
        from itertools import cycle

        lines = cycle(speeches or [None])

        def reply(request):
            if "You are the moderator" in request.text:
                return summary
            if "You moderate" not in request.text:
                return None if request.schema else next(lines)
            last = request.text.partition("\n\nYou moderate")[0].rpartition("\n")[2].partition(": ")[2]
            found = {question: answers(question, last) for question in request.schema["properties"]}
            return {q: "yes" if (q in sound if yes is None else yes) else "no" for q, yes in found.items()}

        server.reply = reply

    return script
