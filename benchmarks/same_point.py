"""Can the moderator's model tell the same point from a different one?

    python benchmarks/same_point.py same_point.csv OUT [--model local:small] [--tune]

The table has the columns topic, first, second and same_point. Each pair is a conversation of two turns, and
the second is reviewed as under `no_repeats`. The first 60 rows are for tuning, and the last 140 for the
report. The same command resumes.
"""

import argparse
import asyncio
import csv
from pathlib import Path

from sklearn.metrics import roc_auc_score

from folkmoot.config.scenarios import set_up
from folkmoot.engine.context import Engine, RunContext
from folkmoot.memory.embedder import Embedder
from folkmoot.nodes.review import YES, review_of
from folkmoot.nodes.table import Move
from folkmoot.nodes.turns import contexts_of
from folkmoot.records.journal import Journal
from folkmoot.records.turn import Turn

TUNING, HELD_OUT = 60, 140


async def likelihoods(pairs: list[dict[str, str]], model: str, journal: Journal) -> list[float]:
    found, context = [], RunContext()
    for pair in pairs:
        given = {"topic": pair["topic"], "personas": ["Ana", "Ben"], "rules": ["no_repeats"], "model": model}
        engine = Engine(set_up(given).scenario, context, journal)
        first = Turn(id=1, round=1, speaker="Ana", text=pair["first"])
        [turn] = contexts_of(engine, [first], Move(speakers=["Ben"]))
        found.append((await review_of(turn, pair["second"]))["same_point"])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", default="local:small")
    parser.add_argument("--tune", action="store_true")
    given = parser.parse_args()

    with given.table.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    pairs = sorted(rows[:TUNING] if given.tune else rows[-HELD_OUT:], key=lambda pair: pair["topic"])
    same = [pair["same_point"] == "1" for pair in pairs]
    given.out.mkdir(parents=True, exist_ok=True)
    asked = asyncio.run(likelihoods(pairs, given.model, Journal(given.out)))
    first, second = (Embedder().vectors([pair[key] for pair in pairs]) for key in ("first", "second"))

    print(f"| {len(pairs)} pairs | AUC | Same points found | Different ones flagged |\n|---|--:|--:|--:|")
    for name, scores, bar in (("The model", asked, YES), ("Cosine", (first * second).sum(axis=1), 0.75)):
        flagged = [
            [s >= bar for s, each in zip(scores, same, strict=True) if each == kind] for kind in (1, 0)
        ]
        shares = " | ".join(f"{sum(each) / len(each):.0%}" for each in flagged)
        print(f"| {name} | {roc_auc_score(same, scores):.2f} | {shares} |")


if __name__ == "__main__":
    main()
