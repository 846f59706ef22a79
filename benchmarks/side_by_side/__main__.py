"""Folkmoot beside AutoGen AgentChat, on the same work and the same server.

    python benchmarks/side_by_side [ROW ...]

Each side runs as a process of its own, against a fresh server, and is timed from its start to its end.
AgentChat is installed apart, on first use.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
import venv
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from servers import Served, llama_cpp, simulated

from folkmoot.config.scenarios import Change, set_up
from folkmoot.engine.context import Engine, RunContext
from folkmoot.engine.participants import ModelParticipant
from folkmoot.engine.turn_context import TurnContext
from folkmoot.records.journal import Journal
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario

HERE = Path(__file__).parent
PEER = ["autogen-agentchat==0.7.5", "autogen-ext[openai]==0.7.5"]
PEER_HOME = HERE.parents[1] / "build" / "agentchat"


@dataclass(frozen=True)
class Work:
    server: str = "timed"
    rounds: int = 5
    runs: int = 1
    select: bool = False  # `responsive` against their selector
    window: int = Scenario.model_fields["window"].default  # which the preset narrows
    judges: tuple[str, ...] = ()  # AgentChat has none
    peers: int = 1  # AgentChat's processes
    model: str = "scripted"  # whose name tells the server which rule its cache follows
    study: bool = False  # the 2×2 preset, against four chats in a row

    @property
    def turns(self) -> int:
        return 7 * self.rounds * self.runs


SERVERS: dict[str, Callable[[], Served]] = {
    "timed": lambda: simulated(latency=0.08, input_latency=0.00002, output_latency=0.002),
    "instant": simulated,
    "200 ms": lambda: simulated(latency=0.2),
    "llama.cpp": llama_cpp,
}
_MANY = Work("200 ms", runs=200)
# Name: the title, the work, and for each figure how many times better than the peer it should be.
ROWS: dict[str, tuple[str, Work, dict[str, float | None]]] = {
    "default": (
        "35 turns",
        Work(),
        {"uncached input tokens": 3, "billed input": None, "calls": None, "seconds": None},
    ),
    "openai": ("35 turns, OpenAI's cache", Work("instant", model="gpt-6-luna"), {"billed input": 2}),
    "anthropic": ("35 turns, Anthropic's cache", Work("instant", model="claude"), {"billed input": None}),
    "llama": (
        "35 turns on llama.cpp",
        Work("llama.cpp"),
        {"seconds": 2, "seconds of reading": None, "seconds of writing": None, "output tokens": None},
    ),
    "responsive": (
        "35 turns, `responsive` against the selector",
        Work(select=True),
        {"calls": 2, "uncached input tokens": None, "seconds": None},
    ),
    "long": ("350 turns", Work("instant", rounds=50), {"input tokens": 6}),
    "many": ("200 runs at once", _MANY, {"turns a second": 1.2}),
    "many-peers": ("The same, AgentChat in two processes", replace(_MANY, peers=2), {"turns a second": None}),
    "many-recalling": (
        "The same, with a window of 700",
        replace(_MANY, window=700),
        {"turns a second": None},
    ),
    "many-judged": (
        "The same, judged by `measures`",
        replace(_MANY, judges=("measures",)),
        {"turns a second": None},
    ),
    "study": ("The 2×2 study, against four chats in a row", Work(runs=4, study=True), {"seconds": None}),
}


@cache
def peer_python() -> Path:
    python = PEER_HOME / "bin" / "python"
    if not (done := PEER_HOME / "installed").exists():
        print("Installing AgentChat apart...", file=sys.stderr)
        venv.create(PEER_HOME, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEER], check=True)
        done.touch()
    return python


def briefs() -> dict[str, Any]:
    """The topic, and as each agent's system message that persona's first prompt in Folkmoot."""
    setup = set_up("ai-art", Change("model", "openai:scripted", ""))
    engine, agents = Engine(setup.scenario, RunContext(), Journal()), []
    for persona in setup.scenario.cast:
        participant = ModelParticipant(engine, [], persona.name, "")
        task = TurnContext(participant, round=1, last_round=setup.scenario.rounds).task("persona/speak", {})
        card = "\n\n".join(message["content"] for message in participant.messages(task))
        agents.append({"name": persona.name.replace(" ", "_"), "role": persona.role, "card": card})
    return {"topic": setup.scenario.topic, "agents": agents}


@cache
def ours(work: Work) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        figures, _ = measure(
            [[sys.executable, HERE / "with_folkmoot.py", json.dumps(asdict(work))]], work, folder
        )
        turns = [turn for file in Path(folder).rglob("run.json") for turn in Run.read(file.parent).turns]
    check_turns("Folkmoot", len(turns), work)
    recalls = sum(any(each.kind != "question" for each in turn.recalled) for turn in turns)
    return figures | {"recalls a turn": recalls / len(turns)}


@cache
def theirs(work: Work) -> dict[str, float]:
    share = json.dumps(asdict(replace(work, runs=work.runs // work.peers)) | briefs())
    figures, printed = measure([[peer_python(), HERE / "with_agentchat.py", share]] * work.peers, work, HERE)
    check_turns("AgentChat", sum(map(int, printed)), work)
    return figures


def check_turns(side: str, taken: int, work: Work) -> None:
    if taken != work.turns:
        sys.exit(f"{side} took {taken} turns, not {work.turns}.")


def measure(
    commands: list[list[Any]], work: Work, folder: str | Path
) -> tuple[dict[str, float], list[bytes]]:
    """The figures of commands that run at once, and what each printed."""
    with SERVERS[work.server]() as (url, served):
        environment = os.environ | {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none"}
        started = time.perf_counter()
        sides = [
            subprocess.Popen(each, env=environment, cwd=folder, stdout=subprocess.PIPE) for each in commands
        ]
        printed = [side.communicate()[0] for side in sides]
        seconds, totals = time.perf_counter() - started, Counter(served)
    if any(side.returncode for side in sides):
        sys.exit(f"{commands[0][1]} failed.")
    read, cached = totals["input_tokens"], totals["cached_tokens"]
    return {
        "seconds": seconds,
        "seconds of reading": totals["reading_ms"] / 1000,
        "seconds of writing": totals["writing_ms"] / 1000,
        "turns a second": work.turns / seconds,
        "calls": totals["calls"],
        "input tokens": read,
        "uncached input tokens": read - cached,
        # In tokens at the plain price: a read from the cache costs a tenth, and a write a quarter more.
        "billed input": read - 0.9 * cached + 0.25 * totals["cache_write_tokens"],
        "output tokens": totals["output_tokens"],
    }, printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    chosen = parser.parse_args().rows or ROWS
    if unknown := set(chosen) - set(ROWS):
        parser.error(f"no row {min(unknown)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for side in (ours, theirs):  # so that neither pays for reading its code from the disk, or compiling it
        side(Work("instant", rounds=1, runs=2))
    print("| Work | Recalls a turn | Figure | Folkmoot | AgentChat | Times better | Target |")
    print("|---|--:|---|--:|--:|--:|---|")
    for title, work, targets in map(ROWS.__getitem__, chosen):
        # Each side is measured once for work that differs only on the other side.
        sides = ours(replace(work, peers=1)), theirs(replace(work, window=0, judges=()))
        row = f"{title} | {sides[0]['recalls a turn']:.2f}"
        for figure, target in targets.items():
            ratio = (sides[1][figure] / sides[0][figure]) ** (-1 if figure == "turns a second" else 1)
            verdict = "" if target is None else f"{target:g}: {'met' if ratio >= target else 'missed'}"
            both = (f"{side[figure]:,.{1 if figure.startswith('seconds') else 0}f}" for side in sides)
            print(f"| {row} | {figure} | {' | '.join(both)} | {ratio:.2f} | {verdict} |", flush=True)
            row = "|"


main()
