"""Time each command, start-up and all, at a usual size and at ten times it. The scripted server answers.

python benchmarks/commands.py
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from folkmoot import ScriptedServer
from folkmoot.testing.invented import invent_text

FACTORS = "abcdefgh"
# What is timed, its usual size, and the command, in which {n} is the size.
COMMANDS = [
    ("`run`, turns", 35, "run ai-art --set rounds={rounds} --set judges=measures --out run"),
    ("`fork`, with seven new turns", 35, "fork run --at {before} --set judges=[] --out fork"),
    ("`report --export all`, turns", 35, "report run --export all"),
    ("`judge` with `speech_dqi`, turns", 35, "judge run --judges speech_dqi --no-judge-check"),
    ("`minutes`, turns", 35, "minutes run --no-judge-check"),
    ("`import --anonymise`, turns", 300, "import talk.txt --anonymise --out talk"),
    ("`judge` with `measures`, turns", 300, "judge talk"),
    ("`reflect`, turns", 300, "reflect talk --speaker Person_A --no-judge-check"),
    ("`study`, runs of four turns", 20, "study study.yaml --set replicates={half} --out study"),
    ("`report`, runs", 20, "report study"),
    ("`scores`, runs", 20, "scores study"),
    ("`pack`, runs", 20, "pack study --out study.zip"),
    ("`power`, runs", 20, "power study --effect 0.1 --outcome measures.repeated_phrases"),
    ("`compare` by eight factors, rows", 1000, f"compare rows.csv --score score --by {','.join(FACTORS)}"),
    ("`agree`, rows", 1000, "agree rows.csv --columns a,b"),
    ("`fit`, texts", 200, "fit texts.csv --text text --label a"),
    ("`code`, texts", 15, "code few.csv --text text --judge speech_dqi --no-judge-check --out coded.csv"),
]


def write_inputs(folder: Path, times: int) -> None:
    random = Random(times)
    turns = (
        f"{random.choice(['Ana', 'Ben', 'Mei'])}: {invent_text(random, 60)}\n" for _ in range(300 * times)
    )
    (folder / "talk.txt").write_text("".join(turns))
    (folder / "study.yaml").write_text(
        "scenario: ai-art\nfactors: {conviction: [20, 70]}\nturns: 4\njudges: measures"
    )
    for name, size in (("rows", 1000), ("texts", 200), ("few", 15)):
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["text", "score", *FACTORS])
            for _ in range(size * times):
                writer.writerow(
                    [invent_text(random, 60), random.random(), *random.choices("01", k=len(FACTORS))]
                )


def seconds(command: str, size: int, folder: Path) -> float:
    filled = command.format(rounds=size // 7, before=size - 7, half=size // 2)
    words = [word.replace("Person_", "Person ") for word in filled.split()]
    started = time.perf_counter()
    done = subprocess.run(
        [Path(sys.executable).with_name("folkmoot"), *words], cwd=folder, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"folkmoot {filled}\n{done.stderr}")
    return time.perf_counter() - started


with ScriptedServer(words=60, keep_requests=False) as server, tempfile.TemporaryDirectory() as home:
    os.environ["FOLKMOOT_MODEL"] = server.model
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
    folders = {times: Path(home, str(times)) for times in (1, 10)}
    for times, folder in folders.items():
        folder.mkdir()
        write_inputs(folder, times)
    print("| Command | Usual size | Seconds | At ten times |\n|---|--:|--:|--:|")
    for name, size, command in COMMANDS:
        taken = (f"{seconds(command, size * times, folder):.1f}" for times, folder in folders.items())
        print(f"| {name} | {size:,} | {' | '.join(taken)} |", flush=True)
