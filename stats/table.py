"""Comparing the conditions in a user's table."""

from collections.abc import Sequence

import pandas as pd

from folkmoot.records.errors import InputError
from folkmoot.records.outcome import ALONGSIDE, BOOKKEEPING
from folkmoot.records.tables import DataTable
from folkmoot.stats.columns import levels, named
from folkmoot.stats.compare import compare
from folkmoot.stats.comparison import Comparison
from folkmoot.stats.study import unit_of

STUDY_DESIGN = ("scenario", "replicate")
LIKELY_CLUSTERS = ("scenario", "transcript", "run", "episode", "replicate")


def compare_table(
    table: DataTable, score: str, by: str, control: Sequence[str] | None, pair: str | None, people: str | None
) -> Comparison:
    score, factors, pair = table.column(score), named(table, by), table.column(pair) if pair else None
    scores, people = table.numbers(score), table.column(people) if people else None
    if all(value is None for value in scores):
        raise InputError(f"{table.path}: there are no scores under '{score}'.")
    # A study's own table says how its runs are related, so it needs no --pair.
    of_a_study = {*STUDY_DESIGN, *BOOKKEEPING} <= set(table.columns)
    spare = set(table.columns) - {score, *factors, pair}
    alongside = [name for name in ALONGSIDE if of_a_study and name in spare]
    labelled = [*factors, *([pair] if pair else STUDY_DESIGN if of_a_study else [])]
    frame = pd.DataFrame(
        {name: levels(table, name) for name in labelled}
        | {name: table.numbers(name) for name in filter(None, [*alongside, people])}
        | {score: scores}
    )
    if of_a_study and not pair:
        pair = next((name for name in (unit_of(frame), "replicate") if name not in factors), None)
    known = {level for name in factors for level in frame[name]}
    control = [part for asked in control or [] for part in ([asked] if asked in known else asked.split(","))]
    comparison = compare(frame, score, factors, control, pair, people=people, alongside=alongside)
    if not pair and (cluster := _likely_cluster(table, [score, *factors])):
        comparison.notes.insert(1, f"Rows share a {cluster}. If that relates them, add --pair {cluster}.")
    return comparison


def _likely_cluster(table: DataTable, in_use: Sequence[str]) -> str | None:
    candidates = (name for name in table.find_all(LIKELY_CLUSTERS) if name not in in_use)
    return next((name for name in candidates if 1 < len(set(table.texts(name))) < len(table.rows)), None)
