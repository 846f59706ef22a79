"""America in One Room (Fishkin, Siu, Diamond and Bradburn 2021) as an assembly.

python benchmarks/america_in_one_room.py DATA
    All tables and items on the scripted server, killed twice. Fails if work is lost or paid for twice.
python benchmarks/america_in_one_room.py DATA --model local:small --out DIR
    Four tables and the immigration items, beside the real later answers. The same command resumes.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import folkmoot
from folkmoot.stats.opinions import Opinions

HELD_OUT = ["4", "13", "19", "20"]  # the smallest after 8 and 12, on which the ways of asking were tried
NO_CHANGE = 0.81  # the published data's own mean distance


def scenario(data: Path) -> dict[str, Any]:
    return {
        "topic": "What should the United States do about immigration?",
        "situation": "Citizens meet in small groups. "
        "Everyone keeps each turn to two or three short sentences.",
        "population": {"file": str(data / "delegates.csv"), "id": "ID"},
        "tables": "GROUP",
        "questionnaire": {
            "items": str(data / "items.csv"),
            "ends": ["strongly oppose", "strongly favor"],
            "missing": [-8, 77, 98],
            "known": "{item}",
            "real": "T2{item}",
            "by": "PARTYBEFORE",
        },
        "rounds": 1,
        "sampling": {"max_tokens": 120},
    }


def killed_twice(data: Path) -> None:
    with TemporaryDirectory() as folder, folkmoot.ScriptedServer(keep_requests=False) as server:
        (file := Path(folder, "poll.yaml")).write_text(json.dumps(scenario(data)))
        command = [
            Path(sys.executable).with_name("folkmoot"),
            "run",
            file,
            "--model",
            server.model,
            "--out",
            Path(folder, "run"),
        ]
        began = time.perf_counter()
        for calls in (2000, 9000):
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                while server.totals["calls"] < calls and process.poll() is None:
                    time.sleep(0.02)
                process.kill()
            assert process.returncode, "it ended before it could be killed"
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        run = folkmoot.load(Path(folder, "run"))
        assert isinstance(run, folkmoot.Run)
        realism, again = run.realism(), server.totals["calls"] - run.usage.calls
        print(f"{len(run.tables)} tables, {len(realism)} items, {len(run.responses):,} answers.")
        print(f"{run.usage.calls:,} calls, {again} made again, {time.perf_counter() - began:.0f} s.")
        print(*Opinions(run).verdicts())
        assert (len(run.tables), len(realism), round(realism.baseline.mean(), 2)) == (20, 48, NO_CHANGE)
        assert again <= 2 * 16, "more than the calls in flight were made again"


def beside_the_people(data: Path, model: str, tables: list[str], out: Path) -> None:
    changes: dict[str, Any] = {"population.where": {"GROUP": tables}, "questionnaire.only": "Q2*"}
    run = folkmoot.deliberate(scenario(data), model=model, out=out, **changes)
    realism = run.realism().set_index("item")
    realism.loc["mean"] = realism.mean()
    print(realism.round(2).to_string(), *Opinions(run).verdicts(), run.usage, sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with delegates.csv and items.csv")
    parser.add_argument("--model")
    parser.add_argument("--tables", nargs="+", default=HELD_OUT)
    parser.add_argument("--out", type=Path, default=Path("runs/america"))
    given = parser.parse_args()
    if given.model:
        beside_the_people(given.data.resolve(), given.model, given.tables, given.out)
    else:
        killed_twice(given.data.resolve())
