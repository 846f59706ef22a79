"""Folkmoot's side, through the public functions, with journals, records and reports on disk."""

import json
import sys
import time

import folkmoot

work = json.load(sys.stdin)
settings = {"model": f"openai:{work['model']}", "judges": [], "rounds": work["rounds"]}

if work["study"] or work["runs"] == 1:
    # These rows leave start-up aside. A small run on a server of its own loads what the real one needs.
    with folkmoot.ScriptedServer():
        warm_up = {"scenario": "energy", "factors": {"memory": [False, True]}, "rounds": 2}
        folkmoot.run_study(warm_up, model="openai:scripted", out="warm-up")

memory = {"memory": work.get("memory", False), "window": 6000}  # the default, which ai-art narrows
started = time.perf_counter()
if work["study"]:
    done = folkmoot.run_study("structure-certainty", replicates=1, primary=[], **settings)
elif work["runs"] > 1:
    study = {"scenario": "ai-art", "replicates": work["runs"], **memory}
    done = folkmoot.run_study(study, concurrency=work["runs"], workers=2, **settings)
else:
    moderator = "responsive" if work["select"] else "round_robin"
    done = folkmoot.deliberate("ai-art", moderator=moderator, **memory, **settings)
seconds = time.perf_counter() - started
print(json.dumps({"turns": len(done.turns), "seconds": seconds}))
