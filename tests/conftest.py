import os
import subprocess
import sys

import pytest
from hypothesis import settings

os.environ.setdefault("FOLKMOOT_THREADS", "1")  # the tests run side by side, a core each

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolated(tmp_path, tmp_path_factory, monkeypatch):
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
    monkeypatch.setenv("FOLKMOOT_CHECKS", str(tmp_path_factory.mktemp("checks")))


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

    marks = {}
    for path in (FOLDER / "rubrics").glob("*.yaml"):
        for name, dimension in bundled(path.stem).dimensions.items():
            for pair in dimension.pairs:
                for turns, score in zip((pair.lower, pair.higher), dimension.scale, strict=True):
                    shown = "\n".join(
                        f"[{n}] Speaker {who}: {text}" for n, (who, text) in enumerate(turns, 1)
                    )
                    marks[shown] = {name: {"reason": "It is plain.", "turns": [1], "score": score}}
    judge = SimpleNamespace(reply=None, checks=[], others=[])

    def reply(request):
        mark = marks.get(request.text.partition("The transcript:\n")[2].partition("\nEnd of")[0])
        (judge.checks if mark else judge.others).append(request)
        return mark or (judge.reply(request) if judge.reply else None)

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
