"""Does a study of the size that `power` gives find the effect as often as it says? Exits with 1 on a miss.

python benchmarks/power.py [--trials N] [--only CASE ...]

Each trial draws a pilot, sizes a study by it, draws that study afresh, and runs the study's own comparison.
"""

import argparse
import sys
from itertools import product
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from folkmoot.records.outcome import Outcome
from folkmoot.records.study import Slot, StudyRecord
from folkmoot.stats.power import units_needed
from folkmoot.stats.results import StudyResults

POWER, SCORE = 0.8, "judge.score"


class Case(NamedTuple):
    pilot: int  # replicates of one scenario, or else scenarios
    effect: float
    replicates: int = 0  # of each of several scenarios
    levels: int = 2  # only the second differs from the control
    share: float | None = None  # of yes, in the control
    effect_in_pilot: bool = True


CASES = {
    "one scenario": Case(5, 1),
    "one scenario, four levels": Case(8, 1.2, levels=4),
    "several scenarios": Case(5, 1, replicates=3),
    "yes/no": Case(12, 0.3, share=0.4),
    "yes/no, rare, no effect in the pilot": Case(20, 0.3, share=0.1, effect_in_pilot=False),
    "yes/no, several scenarios": Case(8, 0.25, replicates=3, share=0.4),
}


def study(case: Case, units: int, effect: float, random: np.random.Generator) -> StudyResults:
    """Units differ in their level and, if they are scenarios, in how they respond."""
    scenarios, replicates = (units, case.replicates) if case.replicates else (1, units)
    of_unit = random.uniform(-1, 1, units)
    response = random.uniform(-1, 1, units) * bool(case.replicates)
    slots, outcomes = [], {}
    for scenario, replicate, level in product(range(scenarios), range(replicates), range(case.levels)):
        unit = scenario if case.replicates else replicate
        gain = effect * (level == 1) * (1 + response[unit] * (1 if case.share is None else 0.3))
        if case.share is None:
            value = 2 * of_unit[unit] + gain + random.normal()
        else:
            value = float(random.random() < case.share * (1 + of_unit[unit] / 2) + gain)
        name = f"{scenario}-{replicate}-{level}"
        slots.append(Slot(run=name, scenario=str(scenario), replicate=replicate, levels={"arm": str(level)}))
        outcomes[name] = Outcome(status="complete", scores={SCORE: value})
    design = {"scenarios": [*map(str, range(scenarios))], "factors": {"arm": [*map(str, range(case.levels))]}}
    record = StudyRecord(name="", version="", replicates=replicates, primary=[SCORE], slots=slots, **design)
    return StudyResults(Path(), record, outcomes)


def simulate(case: Case, trials: int) -> tuple[float, float]:
    """The share of studies that found the effect, and their median size."""
    random, found, sizes = np.random.default_rng(42), 0, []
    while len(sizes) < trials:
        pilot = study(case, case.pilot, case.effect * case.effect_in_pilot, random)
        if pilot.runs[SCORE].nunique() > 1:  # `power` refuses any other
            contrast = pilot.comparison.outcomes[0].contrasts[0]
            sizes.append(units_needed(pilot, SCORE, contrast, case.effect, POWER))
            found += study(case, sizes[-1], case.effect, random).comparison.outcomes[0].contrasts[0].detected
    return found / trials, median(sizes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    arguments, missed = parser.parse_args(), False
    for name in arguments.only:
        share, size = simulate(CASES[name], arguments.trials)
        missed |= abs(share - POWER) > 0.03 + 2 * (POWER * (1 - POWER) / arguments.trials) ** 0.5
        print(f"{name}: found in {share:.1%}, at a median size of {size:g}", flush=True)
    sys.exit(missed)
