"""Set `speech_dqi` beside the experts who coded the Europolis speeches, and beside length alone.

    python benchmarks/europolis.py DATA --judge-model local:small --out runs/europolis

DATA holds europolis_dqi.csv, and for the last table debates/town and gpt4_dialogues. The questions were
tuned on 100 of the speeches, which are coded too but left out of the figures. It resumes.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import bootstrap, spearmanr

from folkmoot import judge, load, read_transcript
from folkmoot.cli.tables import print_table
from folkmoot.config.scenarios import changes_from
from folkmoot.runner.coding import fit_table
from folkmoot.runner.rows import code_table

TUNED_ON = 100
EXPERTS = {
    "justification": lambda table: table.justification,
    "common_good": lambda table: table.common_good == 2,
    "respect_groups": lambda table: table.respect,
    "refers_to_others": lambda table: table.interactivity > 0,
}


def rho(first, second):
    return spearmanr(first, second).statistic


def beside_the_experts(data, out, settings):
    judges = [{"name": "speech_dqi", "dimensions": list(EXPERTS)}]
    changes = changes_from({"judges": judges, **settings})
    coded = code_table(data / "europolis_dqi.csv", "text", out / "coded.csv", changes)
    table = pd.read_csv(out / "coded.csv")
    table = table[[any(not score.missing for score in row.values()) for row in coded.scores]]
    print(f"Coded: {len(table)} of {len(coded.scores)} speeches.")
    table = table.drop(random.Random(0).sample(range(len(coded.scores)), TUNED_ON), errors="ignore")
    rows, means = [], []
    for name, codes in EXPERTS.items():
        if (judged := table.get(f"speech_dqi.{name}")) is None:
            rows.append([name, "failed the check", *[""] * 5])
            continue
        experts, length = codes(table).astype(float), table.text.str.split().str.len()
        both = experts.notna() & judged.notna()
        columns = [column[both].to_numpy() for column in (experts, judged, length)]
        means.append([rho(columns[0], each) for each in columns[1:]])
        gain = bootstrap(
            columns,
            lambda e, j, n: rho(e, j) - rho(e, n),
            paired=True,
            n_resamples=1000,
            method="percentile",
            rng=0,
        ).confidence_interval
        counts = (both.sum(), judged.isna().sum(), experts.isna().sum())
        rows.append(
            [
                name,
                *(f"{each:.2f}" for each in means[-1]),
                f"{gain.low:+.2f} to {gain.high:+.2f}",
                *map(str, counts),
            ]
        )
    rows.append(["mean", *(f"{each:.2f}" for each in np.mean(means, axis=0)), *[""] * 4])
    names = [
        "dimension",
        "judge",
        "length",
        "gain, 95%",
        "n",
        "not applying or missing",
        "uncoded by experts",
    ]
    print_table("Spearman's correlation with the experts", names, rows)
    print(f"{coded.verdicts[0].judging.note} {coded.usage.calls:,} calls.")


def as_features(out):
    """`benchmarks/check_stats.py` fits the same folds without them."""
    names = ("justification", "common_good", "respect", "interactivity")
    found = {
        name: fit_table(out / "coded.csv", "text", name, judge="speech_dqi")[1].macro_f1 for name in names
    }
    rows = [[name, f"{value:.3f}"] for name, value in (found | {"mean": np.mean([*found.values()])}).items()]
    print_table("`fit` with the judge's scores", ["dimension", "macro-F1"], rows)


def whole_debates(data, out, settings):
    town = load(data / "debates" / "town")
    two = [turn for turn in town.turns if turn.kind == "speech"][:2]
    pasted = [turn.model_copy(update={"id": number}) for number, turn in enumerate(two * 5, 1)]
    debates = {
        "town": town,
        "loop": read_transcript(data / "gpt4_dialogues" / "iteration3_energy.txt"),
        "pasted": town.model_copy(update={"turns": pasted, "scores": [], "judgings": [], "decision": None}),
    }
    found = {}
    for name, debate in debates.items():
        run = judge(debate, judges=["speech_dqi"], out=out / name, **settings)
        own = (each for each in run.scores if each.judge == "speech_dqi" and not each.subject)
        found[name] = {each.dimension: each.value for each in own if "." not in each.dimension}
    print(pd.DataFrame(found).round(2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--judge-model", default="local:small")
    parser.add_argument("--no-judge-check", dest="judge_check", action="store_false")
    parser.add_argument("--max-calls", type=int, help="Stop early, and report on what is coded.")
    parser.add_argument("--out", type=Path, default=Path("runs/europolis"))
    parser.add_argument("--only", choices=["experts", "fit", "debates"])
    given = parser.parse_args()
    chosen = {"judge_model": given.judge_model, "judge_check": given.judge_check}
    if given.only in (None, "experts"):
        beside_the_experts(given.data, given.out, chosen | {"max_calls": given.max_calls})
    if given.only in (None, "fit"):
        as_features(given.out)
    if given.only in (None, "debates"):
        whole_debates(given.data, given.out, chosen)
