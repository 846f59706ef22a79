"""Folkmoot's side, through the public functions, with journals, records and reports on disk."""

import json
import sys

import folkmoot

work = json.loads(sys.argv[1])
settings = {"model": f"openai:{work['model']}", "judges": work["judges"], "rounds": work["rounds"]}

if work["study"]:
    folkmoot.run_study("structure-certainty", replicates=1, primary=[], **settings)
elif work["runs"] > 1:
    study = {"scenario": "ai-art", "replicates": work["runs"], "window": work["window"]}
    folkmoot.run_study(study, concurrency=work["runs"], workers=2, **settings)
else:
    moderator = "responsive" if work["select"] else "round_robin"
    folkmoot.deliberate("ai-art", moderator=moderator, window=work["window"], **settings)
