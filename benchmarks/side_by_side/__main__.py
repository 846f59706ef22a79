"""Folkmoot beside AutoGen AgentChat, on the same work and the same server.

    python benchmarks/side_by_side [ROW ...]

Each side runs as a process of its own, against a fresh server. AgentChat is installed apart, on first use.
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

HERE = Path(__file__).parent
PEER = ["autogen-agentchat==0.7.5", "autogen-ext[openai]==0.7.5"]
PEER_HOME = HERE.parents[1] / "build" / "agentchat"


@dataclass(frozen=True)
class Work:
    server: str = "timed"
    rounds: int = 5
    runs: int = 1
    select: bool = False  # `responsive` against their selector
    memory: bool = False
    model: str = "scripted"  # whose name tells the server which rule its cache follows
    study: bool = False  # the 2×2 preset, against four chats in a row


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
        "35 turns, memory on",
        Work(memory=True),
        {"uncached input tokens": 2, "billed input": None, "calls": 1, "seconds": None},
    ),
    "openai": (
        "35 turns, OpenAI's cache",
        Work("instant", memory=True, model="gpt-6-luna"),
        {"billed input": 2},
    ),
    "anthropic": (
        "35 turns, Anthropic's cache",
        Work("instant", memory=True, model="claude"),
        {"billed input": None},
    ),
    "llama": (
        "35 turns on llama.cpp, memory off",
        Work("llama.cpp"),
        {"seconds": 1.5, "output tokens": None},
    ),
    "llama-memory": ("35 turns on llama.cpp, memory on", Work("llama.cpp", memory=True), {"seconds": None}),
    "responsive": (
        "35 turns, `responsive` against the selector",
        Work(memory=True, select=True),
        {"calls": 2, "uncached input tokens": 2, "seconds": None},
    ),
    "long": ("350 turns, memory on", Work("instant", rounds=50, memory=True), {"input tokens": 5}),
    "many": ("200 runs at once, memory off", _MANY, {"turns a second": 1}),
    "many-memory": ("200 runs at once, memory on", replace(_MANY, memory=True), {"turns a second": None}),
    "study": ("The 2×2 study, against four chats in a row", Work(runs=4, study=True), {"seconds": 3}),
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
def measure(python: Path, script: str, work: Work) -> dict[str, float]:
    with SERVERS[work.server]() as (url, totals), tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none"}
        orders = json.dumps(asdict(work) | briefs())
        started = time.perf_counter()
        done = subprocess.run(
            [python, HERE / script],
            input=orders,
            env=environment,
            cwd=folder,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        whole, side = time.perf_counter() - started, json.loads(done.stdout)
    if side["turns"] != (due := 7 * work.rounds * work.runs):
        sys.exit(f"{script} took {side['turns']} turns, not {due}.")
    return {
        "seconds": side["seconds"],  # imports aside
        "turns a second": side["turns"] / whole,  # the whole process, start-up and all
        "calls": totals["calls"],
        "input tokens": totals["input_tokens"],
        "uncached input tokens": totals["input_tokens"] - totals["cached_tokens"],
        # In tokens at the plain price: a read from the cache costs a tenth, and a write a quarter more.
        "billed input": totals["input_tokens"]
        - 0.9 * totals["cached_tokens"]
        + 0.25 * totals["cache_write_tokens"],
        "output tokens": totals["output_tokens"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    chosen = parser.parse_args().rows or ROWS
    if unknown := set(chosen) - set(ROWS):
        parser.error(f"no row {min(unknown)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Work | Figure | Folkmoot | AgentChat | Times better | Target |\n|---|---|--:|--:|--:|---|")
    for title, work, targets in map(ROWS.__getitem__, chosen):
        ours = measure(Path(sys.executable), "with_folkmoot.py", work)
        theirs = measure(peer_python(), "with_agentchat.py", replace(work, memory=False))
        for figure, target in targets.items():
            ratio = (theirs[figure] / ours[figure]) ** (-1 if figure == "turns a second" else 1)
            verdict = "" if target is None else f"{target:g}: {'met' if ratio >= target else 'missed'}"
            both = (f"{side[figure]:,.{1 if figure == 'seconds' else 0}f}" for side in (ours, theirs))
            print(f"| {title} | {figure} | {' | '.join(both)} | {ratio:.2f} | {verdict} |", flush=True)
            title = ""


main()
