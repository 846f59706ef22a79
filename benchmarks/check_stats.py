"""Check the statistics against published figures, other libraries and simulation. Exits with 1 on a miss.

python benchmarks/check_stats.py DATA_FOLDER [--only tables agreement fit simulation people] [--trials N]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import krippendorff
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import cohen_kappa_score, f1_score
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm

from folkmoot.stats.compare import compare
from folkmoot.stats.comparison import ALPHA, Comparison
from folkmoot.stats.study import compare_study

Checks = Iterator[tuple[bool, str]]

GOALS = "sotopia/human_goal_ratings.csv"
PUBLISHED = {"mistral-instruct": 2.89, "SR": 3.32, "BC": 3.55, "BC+SR": 4.29}


def folkmoot(*arguments: object) -> Any:
    command = [sys.executable, "-c", "from folkmoot.cli.app import main; main()", *map(str, arguments)]
    return json.loads(subprocess.run([*command, "--json"], check=True, stdout=subprocess.PIPE).stdout)


def same(name: str, ours: Any, theirs: Any) -> tuple[bool, str]:
    gap = np.abs(np.subtract(ours, theirs)).max()
    return gap < 1e-8, f"{name}: {np.round(ours, 3)}, off by {gap:.0e}"


def tables(data: Path) -> Checks:
    groups = folkmoot("compare", data / GOALS, "--score", "goal", "--by", "condition")["groups"]
    means = {group["level"]: group["mean"] for group in groups}
    for level, published in PUBLISHED.items():
        yield round(means[level], 2) == published, f"mean of {level}: {means[level]:.3f} ({published})"

    path = data / "reflection_ratings.csv"
    frame = pd.read_csv(path)
    score = "privacy"
    arguments = ("compare", path, "--score", score, "--by", "generator,mode")
    ours = folkmoot(*arguments)
    anova = anova_lm(ols(f"{score} ~ generator * mode", frame).fit(), typ=2)[:-1]
    yield same(f"{score}, Type II F", [effect["f"] for effect in ours["effects"]], anova["F"])
    yield same(f"{score}, Type II p", [effect["p"] for effect in ours["effects"]], anova["PR(>F)"])
    adjusted = ols(f"{score} ~ generator + mode", frame).fit().params["mode[T.single_turn]"]
    yield same(f"{score}, adjusted difference", ours["contrasts"][-1]["difference"], adjusted)
    ours = folkmoot(*arguments, "--pair", "transcript")
    scored = frame.dropna(subset=score)
    repeated = AnovaRM(scored, score, "transcript", ["generator", "mode"], aggregate_func="mean").fit()
    yield same(f"{score}, paired F", [e["f"] for e in ours["effects"]], repeated.anova_table["F Value"])


def agreement(data: Path) -> Checks:
    ours = folkmoot("agree", data / GOALS, "--columns", "rater_a,rater_b")
    a, b = pd.read_csv(data / GOALS)[["rater_a", "rater_b"]].to_numpy().T
    for weights in (None, "linear", "quadratic"):
        name = f"kappa_{weights}" if weights else "kappa"
        yield same(name, ours[name], cohen_kappa_score(a, b, weights=weights))
    for level in ("nominal", "ordinal", "interval"):
        name = f"alpha_{level}"
        yield same(name, ours[name], krippendorff.alpha([a, b], level_of_measurement=level))
    yield same("macro_f1", ours["macro_f1"], f1_score(a, b, average="macro"))
    yield same("pearson", ours["pearson"], stats.pearsonr(a, b).statistic)
    yield same("spearman", ours["spearman"], stats.spearmanr(a, b).statistic)


def fit(data: Path) -> Checks:
    scores = []
    for label in ("justification", "common_good", "respect", "interactivity"):
        start, cpu = time.perf_counter(), os.times().children_user
        ours = folkmoot("fit", data / "europolis_dqi.csv", "--text", "text", "--label", label)
        took, cpu = time.perf_counter() - start, os.times().children_user - cpu
        scores.append(ours["macro_f1"])
        quality = f"macro-F1 {ours['macro_f1']:.3f}, kappa {ours['kappa']:.3f}"
        yield took < 60, f"{label}: {quality}, {took:.0f} s ({cpu:.0f} s of CPU)"
    yield np.mean(scores) >= 0.5, f"mean macro-F1: {np.mean(scores):.3f} (0.50)"


def study(
    random: np.random.Generator, scenarios: int, replicates: int, *levels: int, gaps: float = 0
) -> pd.DataFrame:
    """No effect on average, though each of several scenarios responds in its own way, most of all to `a`."""
    shape = (scenarios, replicates, *levels)
    by_replicate, by_condition, by_a = (0, 1), (0, *range(2, len(shape))), (0, 2)
    scores = random.normal(size=shape)
    for axes in [by_replicate, by_condition, by_a] if scenarios > 1 else [by_replicate]:
        scores += random.normal(size=[size if axis in axes else 1 for axis, size in enumerate(shape)])
    scores[random.random(shape) < gaps] = np.nan
    columns = ["scenario", "replicate", *"abc"[: len(levels)]]
    return pd.DataFrame(
        dict(zip(columns, np.indices(shape).reshape(len(shape), -1), strict=True), y=scores.ravel())
    )


def analysed(frame: pd.DataFrame, score: str = "y") -> Comparison:
    frame = frame.rename(columns={"y": score})
    return compare_study(frame, [score], [name for name in "abc" if name in frame]).outcomes[0]


def announces(comparison: Comparison) -> bool:
    return any(claim.detected for claim in comparison.claims)


def simulation(trials: int) -> Checks:
    random = np.random.default_rng(0)

    def ratings() -> bool:
        frame = study(random, 1, 10, 2, 2)
        return announces(analysed(frame.assign(y=frame["y"].round().clip(0, 3))))

    def unpaired() -> bool:
        cell = np.repeat(np.arange(6), [4, 20, 8, 12, 20, 5])
        scores = random.normal(0, 20 / np.bincount(cell)[cell])  # the smallest cells vary most
        return announces(compare(pd.DataFrame({"a": cell // 2, "b": cell % 2, "y": scores}), "y", ["a", "b"]))

    def many_outcomes() -> bool:
        frame = study(random, 6, 2, 2).assign(**{name: study(random, 6, 2, 2)["y"] for name in "stuvwx"})
        findings = compare_study(frame, list("stuvwxy"), ["a"]).findings
        return not findings[0].startswith("No detectable")

    def yes_no(scenarios: int, replicates: int, *levels: int, rare: float = 0, ties: float = 0) -> bool:
        frame = study(random, scenarios, replicates, *levels)
        tied = (frame["a"] == 1) & (random.random(len(frame)) < ties)
        frame["y"] = (frame["y"] > rare).mask(tied, 0.5).astype(float)
        return announces(analysed(frame, "decision.correct"))

    def unpaired_yes_no() -> bool:
        frame = pd.DataFrame({"a": np.repeat([0, 1], [6, 30]), "y": 1.0 * (random.random(36) < 0.2)})
        return announces(compare(frame, "y", "a"))

    nulls: dict[str, Callable[[], bool]] = {
        "2×2, one scenario, 10 replicates": lambda: announces(analysed(study(random, 1, 10, 2, 2))),
        "the same, as ratings from 0 to 3": ratings,
        "2×2, 5 scenarios that differ": lambda: announces(analysed(study(random, 5, 10, 2, 2))),
        "8 levels, 10 scenarios that differ": lambda: announces(analysed(study(random, 10, 2, 8))),
        "3×3, 8 scenarios, 30% missing": lambda: announces(analysed(study(random, 8, 2, 3, 3, gaps=0.3))),
        "3×2, unpaired, unequal cells and variances": unpaired,
        "7 outcomes, none primary": many_outcomes,
        "yes/no, 5 pairs": lambda: yes_no(1, 5, 2),
        "yes/no, 30 pairs, ties on one side": lambda: yes_no(1, 30, 2, ties=0.4),
        "yes/no, 2×2, 10 replicates, yes is rare": lambda: yes_no(1, 10, 2, 2, rare=1.2),
        "yes/no, 8 scenarios that differ, 3 replicates": lambda: yes_no(8, 3, 2),
        "yes/no, 5 scenarios that differ, 10 replicates": lambda: yes_no(5, 10, 2),
        "yes/no, unpaired, 6 against 30": unpaired_yes_no,
    }
    limit = stats.binom.ppf(0.995, trials, ALPHA) / trials  # what a true 5% gives by chance
    for name, trial in nulls.items():
        rate = np.mean([trial() for _ in range(trials)])
        yield rate <= limit, f"false alarms, {name}: {rate:.1%} of {trials:,} (at most {limit:.1%})"

    def planted() -> bool:
        frame = study(random, 12, 5, 2, 2)
        return analysed(frame.assign(y=frame["y"] + 3 * frame["a"] * frame["b"])).effects[-1].detected

    rate = np.mean([planted() for _ in range(trials // 5)])
    yield rate >= 0.8, f"an interaction of 3 residual SDs, 12 scenarios that differ: found in {rate:.1%}"


def speeches(
    random: np.random.Generator,
    conditions: int = 4,
    runs: int = 10,
    codes: int = 25,
    *,
    effect: float = 0,
    noise: float = 0.4,
    yes_no: bool = False,
) -> pd.DataFrame:
    """Runs of 6 to 18 speeches, which are longer in odd conditions. The judge favours length; people do not.

    People code `codes` speeches of each condition, from 0 to 3. `effect` is a true gain in the odd ones.
    """
    run = np.repeat(np.arange(conditions * runs), random.integers(6, 19, conditions * runs))
    condition, replicate = np.divmod(run, runs)

    def varying(of_runs: float) -> Any:
        return random.normal(0, of_runs, conditions * runs)[run] + random.normal(size=len(run))

    quality = varying(0.3)
    truth = 1.0 * (quality > 0.5) if yes_no else (1.5 + 0.8 * quality).round().clip(0, 3)
    truth += effect * (condition % 2)
    length = 2 * (condition % 2) + varying(0.5)
    judge = truth + (0.15 if yes_no else 0.3) * length + noise * random.normal(size=len(run))
    frame = pd.DataFrame({"a": condition, "run": run, "replicate": replicate, "judge": judge})
    drawn = pd.Series(random.random(len(run))).groupby(condition).rank() <= codes
    return frame.assign(people=np.where(drawn, truth, np.nan))


def people(trials: int) -> Checks:
    random = np.random.default_rng(0)
    limit = stats.binom.ppf(0.995, trials, ALPHA) / trials
    designs: dict[str, tuple[str, dict[str, Any]]] = {
        "4 conditions × 10 runs, 25 codes in each": ("run", {}),
        "the same, paired by replicate": ("replicate", {}),
        "4 × 40 runs, 10 codes in each": ("run", {"runs": 40, "codes": 10}),
        "2 × 5 runs, 10 codes in each, paired": ("replicate", {"conditions": 2, "runs": 5, "codes": 10}),
        "2 × 20 runs, 10 codes, a poor judge": (
            "run",
            {"conditions": 2, "runs": 20, "codes": 10, "noise": 1},
        ),
        "2 × 20 runs, 10 codes of yes or no": (
            "run",
            {"conditions": 2, "runs": 20, "codes": 10, "yes_no": True},
        ),
    }
    for name, (pair, design) in designs.items():
        frames = [speeches(random, **design) for _ in range(trials)]
        results = [compare(frame, "judge", "a", pair=pair, people="people") for frame in frames]
        plain = np.mean([announces(compare(frame, "judge", "a", pair=pair)) for frame in frames[::10]])
        rate = np.mean([announces(result) for result in results])
        line = f"{rate:.1%} of {trials:,} (at most {limit:.1%}), uncorrected {plain:.0%}"
        yield rate <= limit < plain, f"false alarms, {name}: {line}"
        mean = stats.norm.sf(0.5, scale=np.hypot(1, 0.3)) if design.get("yes_no") else 1.5
        for what, truth, intervals in (
            ("difference", 0, [result.contrasts[0].interval for result in results]),
            ("mean", mean, [result.groups[1].interval for result in results]),
        ):
            held = np.mean([bool(span and span[0] <= truth <= span[1]) for span in intervals])
            yield held >= 1 - limit, f"  the interval of a {what} holds the truth in {held:.1%}"

    for name, noise, least_gain in (("good", 0.3, 0.1), ("useless", 10, -0.1)):
        frames = [speeches(random, 2, 20, 50, effect=0.4, noise=noise) for _ in range(trials // 2)]
        both = np.mean([announces(compare(f, "judge", "a", pair="run", people="people")) for f in frames])
        alone = np.mean([announces(compare(f, "people", "a", pair="run")) for f in frames])
        yield (
            both - alone > least_gain,
            f"power with a {name} judge: {both:.1%}, by 100 codes alone {alone:.1%}",
        )


def main() -> int:
    parts = ["tables", "agreement", "fit", "simulation", "people"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--trials", type=int, default=1000)
    asked = parser.parse_args()
    checks = [check(asked.data) for check in (tables, agreement, fit)]
    checks += [simulation(asked.trials), people(asked.trials)]
    misses = 0
    for part, results in zip(parts, checks, strict=True):
        for passed, line in results if part in asked.only else ():
            print("ok  " if passed else "MISS", line, flush=True)
            misses += not passed
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
