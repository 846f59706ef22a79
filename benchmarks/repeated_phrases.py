"""The share of four-word phrases that an earlier speech already held, by policy and enforcement.

    python benchmarks/repeated_phrases.py OUT [--model local:tiny] [--seeds 10]

The same command again resumes. Every arm states the rule `no_repeats`. A first draft is set against the
turns that were heard before it, as its final turn is.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean

from scipy import stats

from folkmoot import Run, deliberate
from folkmoot.config.scenarios import set_up
from folkmoot.nodes.repetition import repeated_phrases
from folkmoot.records.text import words

ARMS = list(product(("round_robin", "facilitator"), (False, True)))


def measure(run: Run) -> dict[str, float]:
    speeches = [turn for turn in run.turns if turn.kind == "speech"]
    heard = [turn.public for turn in speeches]
    drafts = [
        next(
            repeated_phrases(
                [*heard[:place], replace(turn.public, text=turn.first_draft or turn.text)], place
            )
        )
        for place, turn in enumerate(speeches)
    ]
    return {
        "first drafts": mean(drafts),
        "final turns": mean(repeated_phrases(heard)),
        "words a turn": mean(len(words(turn.text)) for turn in speeches),
        "calls": run.usage.calls,
    }


def with_interval(values: list[float]) -> str:
    half = stats.sem(values) * stats.t.ppf(0.975, len(values) - 1)
    return f"{mean(values):.2f} ± {half:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", default="local:tiny")
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()

    art = set_up("ai-art").scenario
    scenario = {
        "topic": art.topic,
        "personas": [persona.model_dump() for persona in art.cast[:3]],
        "rounds": 3,
        "memory": False,
        "rules": ["no_repeats"],
        "sampling": {"max_tokens": 50},
        "judges": [],
        "model": arguments.model,
    }
    found = {arm: [] for arm in ARMS}
    for seed, (moderator, enforce) in product(range(1, arguments.seeds + 1), ARMS):
        out = arguments.out / f"{moderator}-{'enforced' if enforce else 'stated'}-{seed}"
        run = deliberate(scenario, moderator=moderator, enforce=enforce, seed=seed, out=out)
        found[moderator, enforce].append(measure(run))

    control = [each["final turns"] for each in found[ARMS[0]]]
    print(f"Means over {arguments.seeds} seeds, with 95% intervals. The difference is paired by seed.\n")
    print("| moderator | enforce |", " | ".join(found[ARMS[0]][0]), "| final turns, against the first row |")
    print("|---" * 7 + "|")
    for (moderator, enforce), runs in found.items():
        cells = [with_interval([each[name] for each in runs]) for name in runs[0]]
        change = [each["final turns"] - base for each, base in zip(runs, control, strict=True)]
        print(f"| {moderator} | {enforce} |", " | ".join(cells), f"| {with_interval(change)} |")


if __name__ == "__main__":
    main()
