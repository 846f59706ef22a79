"""Comparing the conditions in a user's table."""

from collections.abc import Sequence

import pandas as pd

from folkmoot.records.errors import InputError
from folkmoot.records.tables import Table
from folkmoot.stats.columns import levels, named
from folkmoot.stats.compare import compare
from folkmoot.stats.comparison import Comparison

LIKELY_CLUSTERS = ("scenario", "transcript", "run", "episode", "replicate")


def compare_table(
    table: Table, score: str, by: str, control: Sequence[str] | None = None, pair: str | None = None
) -> Comparison:
    score, factors, pair = table.column(score), named(table, by), table.column(pair) if pair else None
    scores = table.numbers(score)
    if all(value is None for value in scores):
        raise InputError(f"{table.path}: there are no scores under '{score}'.")
    frame = pd.DataFrame({name: levels(table, name) for name in [*factors, pair] if name} | {score: scores})
    known = {level for name in factors for level in frame[name]}
    control = [part for asked in control or [] for part in ([asked] if asked in known else asked.split(","))]
    comparison = compare(frame, score, factors, control, pair)
    if not pair and (cluster := _likely_cluster(table, [score, *factors])):
        comparison.notes.insert(1, f"Rows share a {cluster}. If that relates them, add --pair {cluster}.")
    return comparison


def _likely_cluster(table: Table, in_use: Sequence[str]) -> str | None:
    candidates = (name for name in map(table.find, LIKELY_CLUSTERS) if name and name not in in_use)
    return next((name for name in candidates if 1 < len(set(table.texts(name))) < len(table.rows)), None)
