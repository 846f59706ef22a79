"""Is a fact from round 1 recalled near the end of 350 real speeches, when a paraphrase calls for it?

    python benchmarks/recall.py DATA    # the folder that holds europolis_dqi.csv

Fifty facts are hidden within the seven speeches of round 1. Each cue is the last turn, or one sentence
of a real last speech. The facts and cues are model-written. Recall's weights were chosen on the first
set, and the size of its shortlist and its lowest cosine on both.
"""

import asyncio
import csv
import random
import sys
from collections import defaultdict
from pathlib import Path

from folkmoot.memory.embedder import Embedder
from folkmoot.memory.recall import Memory
from folkmoot.records.text import estimate_tokens, sentences
from folkmoot.records.turn import PublicTurn

NAMES = ["Ana", "Ben", "Chloe", "Dev", "Elif", "Femi", "Gus"]
INTEREST = "I want a fair and workable immigration policy for Europe."
# Where the cue stands in the last speech, and the share of facts that must come back.
PLACES = {"as a turn": (None, 0.9), "ending a speech": (1.0, 0.8), "within a speech": (0.5, 0.7)}


def read_facts() -> dict[str, list[tuple[str, str]]]:
    facts = defaultdict(list)
    with Path(__file__).with_name("recall_facts.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            facts[row["set"]].append((row["fact"], row["cue"]))
    return facts


def transcript(speeches: list[str], facts: list[str]) -> list[PublicTurn]:
    chance = random.Random(0)
    turns = []
    for place, speech in enumerate(speeches):
        parts = sentences(speech)
        for fact in facts[place :: len(NAMES)] if place < len(NAMES) else ():
            parts.insert(chance.randint(0, len(parts)), fact)
        number, seat = divmod(place, len(NAMES))
        turns.append(PublicTurn(place + 1, number + 1, NAMES[seat], "speech", " ".join(parts)))
    return turns


async def main(data: Path) -> bool:
    with (data / "europolis_dqi.csv").open(encoding="utf-8") as file:
        speeches = [row["text"] for row in csv.DictReader(file) if 80 <= estimate_tokens(row["text"]) <= 260]
    memory, passed = Memory(Embedder()), True
    for name, facts in read_facts().items():
        turns = transcript(speeches[:348], [fact for fact, _ in facts])
        for where, (position, target) in PLACES.items():
            hits = tokens = 0
            for number, (fact, cue) in enumerate(facts):
                around = [] if position is None else sentences(speeches[348 + number])
                around.insert(round((position or 0) * len(around)), cue)
                last = PublicTurn(349, 50, NAMES[(number + 2) % 7], "speech", " ".join(around))
                speaker = NAMES[(number + 3) % 7]
                recalled = await memory.recall(
                    [*turns, last], speaker=speaker, interest=INTEREST, before_round=50, sees_from=320
                )
                tokens += sum(estimate_tokens(each.text) for each in recalled)
                hits += any(fact in each.text for each in recalled)
            print(
                f"{name}, cue {where}: {hits} of {len(facts)} (target {target:.0%}), "
                f"{tokens / len(facts):.0f} tokens a recall"
            )
            passed &= hits / len(facts) >= target
    return passed


if __name__ == "__main__":
    sys.exit(not asyncio.run(main(Path(sys.argv[1]))))
