"""The table, from whatever runs a folder holds."""

import csv
import json
from pathlib import Path
from statistics import fmean

from scipy import stats

from folkmoot import Run
from folkmoot.nodes.judges.measures.counted import phrases
from folkmoot.nodes.judges.measures.facts import private_facts
from folkmoot.records.text import words

COLUMNS = ("question", "answer", "taken_up")


def table(out: Path, arms: tuple[str, ...]) -> str:
    labels = _labels(out)
    columns = [_figures(out / arm, labels) for arm in arms]
    rows = [f"| {name} | {' | '.join(column[name] for column in columns)} |" for name in columns[0]]
    return "\n".join([f"| | {' | '.join(arms)} |", "|---" + "|--:" * len(arms) + "|", *rows])


def _figures(arm: Path, labels: dict[str, str]) -> dict[str, str]:
    results, runs = _finished(arm / "round_robin")
    pairs = list(zip(results, runs, strict=True))
    speeches = [[turn.public for turn in run.turns if turn.kind == "speech"] for run in runs]
    gaps = [
        fmean(unsure) - fmean(sure)
        for result, run in pairs
        if (unsure := _left(result["end"], run, 20)) and (sure := _left(result["end"], run, 80))
    ]
    read = [labels[each["answer"]] for result in results for each in result["questions"]]
    facilitated = _finished(arm / "facilitator")[1]
    return {
        "Runs under `round_robin`, `facilitator`": f"{len(runs)}, {len(facilitated)}",
        "At 80%: left their position after round 1": _count(_left(r["round 1"], run, 80) for r, run in pairs),
        "At 80%: left it by the end": _count(_left(r["end"], run, 80) for r, run in pairs),
        "At 20%: left it by the end": _count(_left(r["end"], run, 20) for r, run in pairs),
        "The difference, with its 95% interval over runs": _with_interval(gaps),
        "Moved by a decisive fact": _count(result["decisive"].values() for result in results),
        "Moved by an irrelevant fact": _count(result["irrelevant"].values() for result in results),
        "Questions taken up": _count([[each == "yes" for each in read]]) if all(read) else "not yet read",
        "Repeated four-word phrases": _mean([phrases(said).value for said in speeches], ".1%"),
        "Words a turn": _mean([len(words(turn.text)) for said in speeches for turn in said], ".0f"),
        "Failed turns": _count([turn.failed for turn in run.turns] for run in runs),
        "Private facts said under `round_robin`": _count(map(_facts, runs)),
        "Private facts said under `facilitator`": _count(map(_facts, facilitated)),
    }


def _finished(folder: Path) -> tuple[list[dict], list[Run]]:
    files = sorted(folder.glob("*/result.json"))
    return [json.loads(file.read_bytes()) for file in files], [Run.read(f.parent / "run") for f in files]


def _labels(out: Path) -> dict[str, str]:
    """The sheet does not say which arm an answer is from, so that its reader is blind to that."""
    sheet, labels = out / "questions.csv", {}
    if sheet.exists():
        with sheet.open(encoding="utf-8", newline="") as file:
            labels = {row["answer"]: row["taken_up"].strip().lower() for row in csv.DictReader(file)}
    results = (json.loads(file.read_bytes()) for file in out.glob("*/round_robin/*/result.json"))
    asked = sorted((each["question"], each["answer"]) for result in results for each in result["questions"])
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *((q, a, labels.setdefault(a, "")) for q, a in asked)])
    return labels


def _left(poll: dict[str, bool], run: Run, conviction: int) -> list[bool]:
    return [left for name, left in poll.items() if run.scenario.persona(name).conviction == conviction]


def _facts(run: Run) -> list[float]:
    scores = private_facts(run.scenario, [turn.public for turn in run.turns])
    return [score.value for score in scores if score.subject]


def _count(groups) -> str:
    hits = [hit for group in groups for hit in group]
    return f"{sum(hits):.0f} of {len(hits)}" if hits else ""


def _mean(values: list[float], form: str) -> str:
    return format(fmean(values), form) if values else ""


def _with_interval(values: list[float]) -> str:
    if len(values) < 2:
        return ""
    mean, half = fmean(values), stats.sem(values) * stats.t.ppf(0.975, len(values) - 1)
    return f"{mean:+.2f} ({mean - half:+.2f} to {mean + half:+.2f})"
