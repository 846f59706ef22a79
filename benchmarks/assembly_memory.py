"""Peak memory and time of assemblies of ten to a table, on the scripted server. Linux only."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from folkmoot import ScriptedServer

ITEMS = {f"q{number}": f"Proposal {number} should go ahead." for number in range(10)}

with TemporaryDirectory() as folder, ScriptedServer(keep_requests=False) as server:
    for people in map(int, sys.argv[1:] or (100, 1000)):
        rows = (
            f"{18 + n % 70},{'AB'[n % 2]}," + ",".join(str(n * k % 11) for k in range(10))
            for n in range(people)
        )
        Path(folder, "people.csv").write_text("\n".join([",".join(["age", "party", *ITEMS]), *rows]))
        scenario = {
            "topic": "Which proposals should go ahead?",
            "population": "people.csv",
            "tables": {"size": 10, "balance": "party"},
            "questionnaire": {"items": ITEMS, "known": "{item}"},
            "rounds": 2,
            "model": server.model,
        }
        Path(folder, "poll.yaml").write_text(json.dumps(scenario))
        command = [Path(sys.executable).with_name("folkmoot"), "run", "poll.yaml"]
        began = time.perf_counter()
        _, status, used = os.wait4(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL).pid, 0)
        assert status == 0
        print(
            f"{people:,} people: {used.ru_maxrss / 1024:.0f} MB, {time.perf_counter() - began:.0f} s",
            flush=True,
        )
