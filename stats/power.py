"""How large a study must be to detect an effect, by the spread in a pilot. A study's tests are paired."""

from bisect import bisect_left

import numpy as np
from scipy import stats

from folkmoot.records.errors import InputError, suggest
from folkmoot.records.outcome import TIE_IS_A_SHARE
from folkmoot.records.study import MAX_RUNS
from folkmoot.stats.comparison import ALPHA, Contrast
from folkmoot.stats.design import is_noise
from folkmoot.stats.results import StudyResults
from folkmoot.stats.yes_no import MANY, is_yes_no


def units_needed(pilot: StudyResults, score: str, of: Contrast, effect: float, power: float) -> int:
    """The replicates, or else the scenarios, with which the study finds `effect` with the chance `power`."""
    runs, found = pilot.runs[pilot.runs["status"] != "unfinished"], pilot.comparison
    if not found or score not in pilot.score_names:
        raise InputError(f"The pilot has no score '{score}'. {suggest(score, pilot.score_names)}")
    unit = "replicate" if found.pair == "replicate" else "scenario"
    yes_no = is_yes_no(runs[score].to_numpy(float), with_ties=score == TIE_IS_A_SHARE)
    means = runs.groupby([unit, *pilot.record.factors])[score].mean()
    level, control = (means.xs(name, level=of.factor) for name in (of.level, of.control))
    gaps = (level - control).groupby(level=unit).mean().dropna().to_numpy()
    if len(gaps) < 2 or (not yes_no and is_noise(gaps - gaps.mean(), means.to_numpy())):
        raise InputError(f"The pilot shows no spread in {score} at {of.level}. Give it more {found.pair}s.")
    squares, df, answers = gaps.var() * len(gaps), len(gaps) - 1, 0
    if yes_no:  # the spread follows the share, and one made-up pair allows for what a pilot seldom sees
        answers = round(runs[score].count() / means.count() * control.count() / len(gaps))  # in a mean
        a, b = ((side.mean() * df * answers + 1) / (df * answers + 2) for side in (level, control))
        new = np.clip(b + effect, 0, 1)
        growth = (new * (1 - new) + b * (1 - b)) / (a * (1 - a) + b * (1 - b))
        squares, df = (squares + 0.5 / answers) * growth, df + 1
    variances = squares / stats.chi2.ppf(np.linspace(0.0025, 0.9975, 200), df)  # all that fit the pilot
    family = found.primary if score in found.primary else [score] if found.primary else pilot.score_names
    tests = (len(o.claims) for o in found.outcomes if o.score in family and (o.family or o.score == score))
    alpha = ALPHA / sum(tests)  # Holm's level for the one effect that is there

    def chance(units: int) -> float:
        exact = 0 < answers < MANY  # such a test is close to a t-test that is corrected for continuity
        shift = (abs(effect) - (1 / answers / units if exact else 0)) * np.sqrt(units / variances)
        chances = stats.nct.sf(stats.t.isf(alpha / 2, units - 1), units - 1, shift)
        return 0 if exact and 2 * 0.5**units >= alpha else float(chances.mean())

    if not abs(effect) < (1 if yes_no else np.inf):
        raise InputError(f"Give the effect in the units of {score}. For yes or no, 0.1 is ten points.")
    if (units := bisect_left(range(MAX_RUNS), power, lo=2, key=chance)) == MAX_RUNS:
        raise InputError(f"An effect of {effect:g} would take more than {MAX_RUNS:,} runs to detect.")
    return round(units * runs[unit].nunique() / len(gaps))  # as large a share will again lack a score
