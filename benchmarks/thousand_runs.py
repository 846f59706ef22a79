"""A 1,000-run study on the scripted server, with a tenth of the calls failing, killed twice and resumed.

It must end with exactly that many complete records, in flat memory under 1 GB a process, leave no worker
behind, and pay again only for the calls that were in flight at a kill. Exits with 1 on a miss.
"""

import argparse
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from folkmoot import Run, ScriptedServer

MOST_MEGABYTES = 1000
MOST_GROWTH = 1.25  # of a process, from a third of the way through a sitting to its last call
TURNS = 7


def measure(runs: int, workers: list[int], concurrency: int, *, memory: bool = False) -> dict:
    """`workers` has a number for each of the three sittings."""
    with (
        TemporaryDirectory() as temporary,
        ScriptedServer(fail=0.1, latency=0.02, keep_requests=False) as server,
    ):
        folder = Path(temporary)
        study = {"scenario": "ai-art", "factors": {"conviction": [20, 70]}, "replicates": runs // 2}
        study |= {"model": server.model, "turns": TURNS, "memory": memory, "judges": ["measures"] * memory}
        (folder / "study.yaml").write_text(json.dumps(study))
        command = [sys.executable, "-c", "from folkmoot.cli.app import main; main()", "study", "study.yaml"]
        command += ["--out", "out", "--concurrency", str(concurrency), "--workers"]

        started, calls = time.monotonic(), runs * TURNS
        sittings = [
            _sit([*command, str(count)], folder, server, calls, stop)
            for count, stop in zip(workers, (calls // 5, calls * 2 // 5, None), strict=True)
        ]
        complete = sum(Run.read(run).status == "complete" for run in (folder / "out/runs").iterdir())
        figures = {
            "folders": len(list((folder / "out/runs").iterdir())),
            "complete": complete,
            "rows": len((folder / "out/scores.csv").read_text().splitlines()) - 1,
            "calls_recorded": json.loads((folder / "out/study.json").read_text())["usage"]["calls"],
            "calls_repeated": server.totals["calls"] - calls,
            "seconds": round(time.monotonic() - started, 1),
            "sittings": sittings,
        }
    checks = {
        "every run is complete, once": figures["folders"] == complete == figures["rows"] == runs,
        "every call is recorded, once": figures["calls_recorded"] == calls,
        "only calls in flight are repeated": figures["calls_repeated"] <= 2 * concurrency,
        "it was killed twice, and then ended well": [bool(each["exit"]) for each in sittings] == [1, 1, 0],
        "no worker is left": not any(each["orphans"] for each in sittings),
        "memory is under 1 GB": all(each["peak_mb"] < MOST_MEGABYTES for each in sittings),
        "memory is flat": sittings[-1]["growth"] < MOST_GROWTH,
    }
    return figures | {"misses": [check for check, holds in checks.items() if not holds]}


def _sit(command: list[str], folder: Path, server: ScriptedServer, calls: int, kill_at: int | None) -> dict:
    sizes: dict[psutil.Process, list[float]] = {}
    before, peak = server.totals["calls"], 0.0
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        made = server.totals["calls"]
        with suppress(psutil.NoSuchProcess):
            # Looking for children is slow, and they are all there once a call has been made.
            started = made > before and len(sizes) > 1
            for each in list(sizes) if started else (process, *(process.children() if made > before else ())):
                peak = max(peak, megabytes := each.memory_info().rss / 1e6)
                steady = before + (calls - before) / 3 < made < calls
                sizes.setdefault(each, []).extend([megabytes] * (steady and megabytes > 0))
        if kill_at and made >= kill_at:
            process.kill()
        time.sleep(0.02)
    alive = list(sizes)
    deadline = time.monotonic() + 10
    while (alive := [each for each in alive if _lives(each)]) and time.monotonic() < deadline:
        time.sleep(0.05)
    growth = max((max(each) / each[0] for each in sizes.values() if each), default=1)
    return {
        "exit": process.returncode,
        "peak_mb": round(peak),
        "growth": round(growth, 2),
        "orphans": len(alive),
    }


def _lives(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--concurrency", type=int, default=32)
    parser.add_argument("--memory", action="store_true", help="with memory and the measures, as by default")
    given = parser.parse_args()
    result = measure(given.runs, [given.workers] * 3, given.concurrency, memory=given.memory)
    print(json.dumps(result, indent=1))
    sys.exit(bool(result["misses"]))
