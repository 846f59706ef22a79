"""People from a survey, and who sits at which table."""

import math
import re
from collections.abc import Sequence
from random import Random
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from folkmoot.records.base import Many, Names, Record, fault
from folkmoot.records.errors import InputError
from folkmoot.records.questionnaire import Value
from folkmoot.records.short_form import ShortForm

MAX_PEOPLE = 5000
MAX_GROUPS = 100  # in a column whose groups are compared
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def _as_cells(values: Any) -> list[str]:
    return [str(each) for each in (values if isinstance(values, list) else [values])]


def _columns_at_commas(card: Any) -> Any:
    return card.split(",") if isinstance(card, str) and "{" not in card else card


class Population(ShortForm):
    SHORT_FOR = {str: "file"}

    file: str = Field(min_length=1)
    id: str = ""
    where: dict[str, Annotated[list[str], BeforeValidator(_as_cells)]] = {}  # a column: the values to keep
    sample: int | None = Field(default=None, ge=1, le=MAX_PEOPLE)
    weight: str = ""
    strata: Names[str] = []
    seed: int | None = None  # of the draw; the scenario's, unless it is given
    # Columns, and sentences with {COLUMN} in them.
    card: Annotated[Many[str], BeforeValidator(_columns_at_commas)] | None = None
    labels: dict[str, dict[str, str]] = {}  # a column: what its codes stand for


class Tables(ShortForm):
    SHORT_FOR = {str: "column", int: "count", float: "count"}

    count: int | None = Field(default=None, ge=1)
    size: int | None = Field(default=None, ge=2)
    column: str = ""
    balance: Names[str] = []

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if sum(map(bool, (self.count, self.size, self.column))) != 1:
            raise fault("give one of `count`, `size` and `column`.")
        if self.column and self.balance:
            raise fault("the column seats everyone, so there is nothing to balance.", "balance")
        return self

    def sizes_for(self, people: int) -> list[int]:
        """Of tables that are dealt at random."""
        count = self.count or math.ceil(people / (self.size or 1))
        return [len(range(first, people, count)) for first in range(count)]

    def seat(self, people: Sequence[Respondent], seed: int) -> dict[str, list[str]]:
        """The names at each table."""
        seated: dict[str, list[str]] = {}
        if self.column:
            spelt: dict[str, str] = {}
            for each in sorted(people, key=lambda each: in_order(each.columns[self.column])):
                cell = each.columns[self.column]
                seated.setdefault(spelt.setdefault(cell.casefold(), cell), []).append(each.name)
            return seated
        random, count = Random(seed), len(self.sizes_for(len(people)))
        dealt = [each.name for each in alike_together(people, self.balance, random)]
        hands = (dealt[first::count] for first in range(count))
        return {str(number): random.sample(hand, len(hand)) for number, hand in enumerate(hands, 1)}


class Respondent(Record):
    """What the analysis knows of the person behind a persona. No prompt is made from it."""

    name: str
    id: str
    weight: float = 1
    columns: dict[str, str] = {}
    real: dict[str, Value] = {}  # their later answers


def check_crowd(size: int) -> None:
    if size > MAX_PEOPLE:
        raise InputError(f"{size:,} personas is past the limit of {MAX_PEOPLE:,} at all tables together.")


def columns_on(card: list[str]) -> list[str]:
    return [column for line in card for column in PLACEHOLDER.findall(line) or [line]]


def alike_together(people: Sequence[Respondent], columns: Sequence[str], random: Random) -> list[Respondent]:
    """Shuffled, then sorted by the columns, so that taking every nth takes a fair part of each kind."""
    coarse_first = sorted(columns, key=lambda column: len({each.columns[column] for each in people}))
    shuffled = random.sample(people, len(people))
    return sorted(shuffled, key=lambda each: [in_order(each.columns[column]) for column in coarse_first])


def in_order(cell: str) -> tuple[float, str]:
    """Numbers by their size, then words."""
    is_number = cell.removeprefix("-").replace(".", "", 1).isdecimal()
    return (float(cell), "") if is_number else (math.inf, cell.casefold())
