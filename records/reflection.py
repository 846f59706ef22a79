"""A reflection with one speaker, after a deliberation."""

from typing import Literal

from folkmoot.records.base import Record
from folkmoot.records.score import Score


class Finding(Record):
    """One entry in the map of a deliberation."""

    kind: Literal["value", "tension", "contention", "consensus"]
    summary: str
    values: list[str] = []
    turns: list[int]


class Exchange(Record):
    question: str
    answer: str | None = None
    satisfied: bool = False


class Reflection(Record):
    speaker: str
    model: str
    rater: str | None  # the model that played the speaker; None for the real person
    max_exchanges: int
    seed: int
    values: dict[str, str]  # name: definition, in the order shown
    map: list[Finding] = []
    exchanges: list[Exchange] = []
    ratings: list[Score] = []
    self_rated: bool = False
    note: str = ""
