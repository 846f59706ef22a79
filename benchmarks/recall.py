"""Is a fact from round 1 in the prompt near the end of a long run, when a paraphrase calls for it?

    python benchmarks/recall.py DATA    # the folder that holds europolis_dqi.csv

The deliberation graph runs with its defaults, and the scripted server replays real speeches. Fifty facts are
hidden within the seven speeches of round 1. After 349 turns come the cues, each followed by the turn whose
prompt is read. A cue is a whole turn, or one sentence of a real speech. The facts and cues are
model-written. Recall's settings were chosen on the first two sets, and none on the fresh one.
"""

import csv
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from folkmoot import ScriptedServer, deliberate
from folkmoot.records.text import estimate_tokens, sentences
from folkmoot.testing.script import Request

NAMES = ["Ana", "Ben", "Chloe", "Dev", "Elif", "Femi", "Gus"]
POSITION = "I want a fair and workable immigration policy for Europe."
BEFORE = 349  # turns
# Where the cue stands in its speech, and the share of facts that must come back.
PLACES = {"as a turn": (None, 0.9), "ending a speech": (1.0, 0.8), "within a speech": (0.5, 0.7)}


def read_facts() -> dict[str, list[tuple[str, str]]]:
    facts = defaultdict(list)
    with Path(__file__).with_name("recall_facts.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            facts[row["set"]].append((row["fact"], row["cue"]))
    return facts


def script(speeches: list[str], facts: list[tuple[str, str]], position: float | None) -> list[str]:
    chance, said = random.Random(0), speeches[:BEFORE]
    for seat in range(len(NAMES)):
        parts = sentences(said[seat])
        for fact, _ in facts[seat :: len(NAMES)]:
            parts.insert(chance.randint(0, len(parts)), fact)
        said[seat] = " ".join(parts)
    for number, (_, cue) in enumerate(facts):
        around = [] if position is None else sentences(speeches[BEFORE + number])
        around.insert(round((position or 0) * len(around)), cue)
        said += [" ".join(around), "I see."]
    return said


def prompts_for(said: list[str]) -> list[str]:
    """The prompt of each turn of a run in which these are the speeches."""
    prompts: list[str] = []

    def reply(request: Request) -> str:
        prompts.append(request.text)
        return said[len(prompts) - 1] if len(prompts) <= len(said) else "I see."

    scenario = {
        "topic": "What should Europe do about immigration?",
        "personas": [{"name": name, "position": POSITION} for name in NAMES],
        "rounds": -(-len(said) // len(NAMES)),
        "judges": [],
    }
    with ScriptedServer(reply, keep_requests=False) as server, tempfile.TemporaryDirectory() as scratch:
        run = deliberate(scenario, model=server.model, out=Path(scratch, "run"))
    if len(prompts) != len(run.turns) or run.turns[BEFORE].sees_from <= len(NAMES):
        sys.exit("The run did not make one call a turn, or round 1 is still in the window.")
    return prompts


def main(data: Path) -> bool:
    with (data / "europolis_dqi.csv").open(encoding="utf-8") as file:
        speeches = [row["text"] for row in csv.DictReader(file) if 80 <= estimate_tokens(row["text"]) <= 260]
    passed = True
    for name, facts in read_facts().items():
        for where, (position, target) in PLACES.items():
            prompts = prompts_for(script(speeches, facts, position))
            after_cues = prompts[BEFORE + 1 :: 2]
            hits = sum(fact in prompt for (fact, _), prompt in zip(facts, after_cues, strict=False))
            print(
                f"{name}, cue {where}: {hits} of {len(facts)} in the prompt (target {target:.0%})", flush=True
            )
            passed &= hits / len(facts) >= target
    return passed


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
