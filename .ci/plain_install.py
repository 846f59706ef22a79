"""Run each command with the `folkmoot` beside this Python, outside the checkout, on the scripted server."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from folkmoot import ScriptedServer

COMMANDS = """
list
init town.yaml
run town.yaml --set rounds=3 --set window=100 --set decision=mediated --out town
fork town --at 3 --out fork
report town --export all
import examples/meeting.txt --anonymise --out meeting
judge meeting
reflect meeting --speaker "Person A"
study structure-certainty --set replicates=2 --set turns=3 --no-judge-check --workers 2 --out study
pack study --out study.zip
run bus-fares
compare examples/ratings.csv --score quality --by moderator,conviction --pair scenario
agree examples/ratings.csv --columns rater_a,rater_b
fit examples/coded_turns.csv --text text --label gives_reason
"""

with tempfile.TemporaryDirectory() as folder, ScriptedServer() as server:
    shutil.copytree(Path(__file__).parents[1] / "examples", Path(folder, "examples"))
    for line in COMMANDS.strip().splitlines():
        command = [Path(sys.executable).with_name("folkmoot"), *shlex.split(line)]
        model = ["--model", server.model] * line.startswith(("run", "study", "reflect"))
        print("folkmoot", line, flush=True)
        subprocess.run([*command, *model], cwd=folder, stdout=subprocess.DEVNULL, check=True)
