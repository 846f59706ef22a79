"""Time `folkmoot report`, with Python's start and every import, on runs made by the scripted server.

    python benchmarks/reports.py

Exits with 1 if 35 turns take two seconds, or a study of 1,000 runs twenty seconds or 5 MB.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import folkmoot
from folkmoot.records.study import RUNS, StudyRecord

COMMAND = [sys.executable, "-c", "from folkmoot.cli.app import main; main()", "report"]


def timed(name: str, folder: Path) -> tuple[float, float]:
    """The median seconds of three builds, and the megabytes."""
    times = []
    for _ in range(3):
        start, before = time.perf_counter(), os.times()
        subprocess.run([*COMMAND, folder], check=True, stdout=subprocess.DEVNULL)
        after = os.times()
        used = after.children_user + after.children_system - before.children_user - before.children_system
        times.append((time.perf_counter() - start, used))
    (seconds, used), size = sorted(times)[1], (folder / "report.html").stat().st_size / 1e6
    print(f"{name}: {seconds:.2f} s ({used:.2f} s of CPU), {size:.2f} MB")
    return seconds, size


def replicate(folder: Path, replicates: int) -> None:
    """Copy the runs of a study, with noise in their scores, until it has this many replicates."""
    record, random = StudyRecord.read(folder), Random(1)
    for slot, run in list(record.read_runs(folder)):
        whole = [
            (score, score.value) for score in run.scores if score.value is not None and not score.subject
        ]
        for number in range(2, replicates + 1):
            for score, value in whole:
                score.value = value + random.gauss(0, 1)
            record.slots.append(slot.model_copy(update={"run": f"{slot.run}-{number}", "replicate": number}))
            run.save(folder / RUNS / record.slots[-1].run)
    record.replicates = replicates
    record.save(folder)


def main() -> int:
    with tempfile.TemporaryDirectory() as temporary, folkmoot.ScriptedServer(words=120) as server:
        folder = Path(temporary)
        settings = {"model": server.model, "judges": ["measures", "dqi", "stance"], "judge_check": False}
        folkmoot.deliberate("ai-art", out=folder / "run", **settings)
        folkmoot.run_study("structure-certainty", replicates=1, out=folder / "study", **settings)
        replicate(folder / "study", 250)
        run_seconds, _ = timed("A run of 35 turns", folder / "run")
        study_seconds, size = timed("A study of 1,000 runs of 35 turns", folder / "study")
    return int(run_seconds >= 2 or study_seconds >= 20 or size >= 5)


if __name__ == "__main__":
    sys.exit(main())
