"""Check the SOTOPIA reader on the published files: python benchmarks/sotopia.py FOLDER

Every pairing must load. Every tenth is run on the scripted server, and its prompts are searched for the other
character's goal, secret and, between strangers, name.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from folkmoot import Run, ScriptedServer, deliberate
from folkmoot.config.scenarios import set_up
from folkmoot.presets.catalogue import open_scenarios
from folkmoot.prompts.templates import quoted
from folkmoot.testing.script import Request

PAIRINGS = 450
EVERY = 10
MARKUP = ("<p viewer", "<extra_info>", "_hint>")


def leaks(run: Run, requests: list[Request]) -> Iterator[str]:
    for request in requests:
        yield from (f"the markup {mark} is in a prompt" for mark in MARKUP if mark in request.text)
        [me] = [each for each in run.scenario.cast if quoted(each.secret) in request.text]
        [other] = [each for each in run.scenario.cast if each is not me]
        if quoted(other.goal) in request.text and other.goal not in me.goal:
            yield f"{me.name} sees the other's goal"
        if run.scenario.relationship == "stranger" and other.name in request.text:
            yield f"{me.name} sees a stranger's name"


def main(folder: str) -> None:
    documents = open_scenarios(f"sotopia:{folder}")
    names = {set_up(document).name for document in documents}
    misses = [] if len(names) == PAIRINGS else [f"{len(names)} pairings load, not {PAIRINGS}"]
    sample, turns = documents[::EVERY], 0
    with ScriptedServer() as server, tempfile.TemporaryDirectory() as scratch:
        for document in sample:
            server.requests.clear()
            out = Path(scratch, document.name)
            run = deliberate(
                document, model=server.model, reasoning=["emp", "bdi", "mro"], judges=[], out=out
            )
            turns += len(run.turns)
            faults = set(leaks(run, server.requests))
            if run.status != "complete" or any(turn.failures for turn in run.turns):
                faults.add("a step failed")
            misses += [f"{document.name}: {fault}" for fault in faults]
    print(f"{len(names)} pairings load; {len(sample)} ran, with {turns} turns")
    sys.exit("\n".join(f"MISS: {miss}" for miss in misses) or 0)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 2 else sys.exit(__doc__)
