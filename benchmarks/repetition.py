"""Do the measures find the repetition that Cornelje (2024) found in GPT-4's dialogues, and spare people?

    python benchmarks/repetition.py DATA    # the folder that holds gpt4_dialogues/ and europolis_dqi.csv

The author found repeated points in all eleven dialogues and a loop in iteration3_energy.
"""

import csv
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from folkmoot.memory.embedder import Embedder
from folkmoot.nodes.judges.measures import measure
from folkmoot.records.turn import PublicTurn

SHOWN = ("repeated_points", "most_repeated", "loops", "formulaic_openings", "reaches_back")
HUMAN_SPEECHES = 200


def measured(name: str, said: Iterable[tuple[str, str]]) -> dict[str, float]:
    turns = [
        PublicTurn(place + 1, place // 2 + 1, speaker, "speech", " ".join(text.split()))
        for place, (speaker, text) in enumerate(said)
    ]
    scores = measure(turns, [], {}, Embedder())
    found = {each.dimension: each.value for each in scores if each.subject is None and each.value is not None}
    print(f"{name:26}", *(f"{key} {found[key]:.2f} " for key in SHOWN if key in found))
    return found


def main(data: Path) -> bool:
    dialogues = {}
    for file in sorted((data / "gpt4_dialogues").glob("*.txt")):
        _, *pieces = re.split(r"(Agent ?\d):", file.read_text(encoding="utf-8"))
        dialogues[file.stem] = measured(file.stem, zip(pieces[::2], pieces[1::2], strict=True))
    with (data / "europolis_dqi.csv").open(encoding="utf-8") as table:
        speeches = [row["text"] for row in csv.DictReader(table)][:HUMAN_SPEECHES]
    people = measured("Europolis (people)", ((f"P{place % 2}", text) for place, text in enumerate(speeches)))
    repeating = [each for each in dialogues.values() if each["repeated_points"] >= 0.1]
    checks = {
        "a tenth of the points are repeats in all eleven dialogues": len(repeating) == 11,
        "iteration3_energy has a loop": dialogues["iteration3_energy"]["loops"] > 0,
        "the dialogue that converged has none": dialogues["iteration1_minimum_wage"]["loops"] == 0,
        "people repeat under a twentieth, with no loop": people["repeated_points"] < 0.05
        and not people["loops"],
    }
    for claim, held in checks.items():
        print("ok  " if held else "MISS", claim)
    return all(checks.values())


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
