"""Questions that each persona is asked in private, and their answers."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from folkmoot.records.base import Form, Many, Names, Record, fault
from folkmoot.records.errors import suggest
from folkmoot.records.short_form import ShortForm
from folkmoot.records.tables import is_missing

MAX_ITEMS = 500
NO_OPINION = "no opinion"
POLL = "poll"  # the item that the scenario's `poll` asks
_NO_ANSWER = re.compile(r"no opinion|(?:don['’]t|do not) know|refused|prefer not to (?:say|answer)")
_POINT = re.compile(r"([+-]?\d{1,9})(?:[.,]0+)?(?:\s*[-–=:.)(]?\s*[^\W\d].*)?")  # "7", or "10 - Very well"

Wave = Literal["before", "briefed", "after"]
WAVES: tuple[Wave, ...] = ("before", "briefed", "after")
Value = int | str  # a point of a scale, or a choice


def _as_scale(scale: Any) -> Any:
    """`1-5`, or every number from the first to the last, stands for those two."""
    if isinstance(scale, str):
        scale = [each.strip() for each in re.sub(r"(?<=\d)\s*(?:[-–]|to)\s*", ",", scale).split(",")]
    if not (scale and isinstance(scale, list) and all(re.fullmatch(r"-?\d{1,9}", str(x)) for x in scale)):
        return scale
    numbers = list(map(int, scale))
    if numbers[2:] and any(after - before != 1 for before, after in pairwise(numbers)):
        raise fault("give only the lowest and the highest number, as in [1, 5].")
    return [numbers[0], numbers[-1]]


Scale = Annotated[list[Value], BeforeValidator(_as_scale)]  # its first and last number, or each point's label


class Item(ShortForm):
    SHORT_FOR = {str: "text"}

    text: str = Field(min_length=1)
    scale: Scale = []
    ends: Names[str] = []
    choices: Many[str] = []
    no_opinion: bool | None = None
    known: str = ""  # the population's column with each person's own earlier answer
    real: str = ""  # and the one with their later answer

    @property
    def numbered(self) -> bool:
        return len(self.scale) == 2 and all(isinstance(end, int) for end in self.scale)

    @property
    def points(self) -> range:
        """Of a scale. Labels count from 1."""
        low, high = map(int, self.scale) if self.numbered else (1, len(self.scale))
        return range(low, high + 1)

    @property
    def labels(self) -> dict[int, str]:
        if self.numbered:
            return dict(zip((self.points[0], self.points[-1]), self.ends, strict=False))
        return dict(enumerate(map(str, self.scale), 1))

    def read(self, cell: str, missing: Iterable[str] = ()) -> Value | None:
        """An answer as a survey's file or a person gives it. Raises ValueError."""
        text = " ".join(cell.casefold().replace("−", "-").split())
        named: dict[str, Value] = {label.casefold(): point for point, label in self.labels.items()}
        named |= {choice.casefold(): choice for choice in self.choices}
        number = _POINT.fullmatch(text)
        if {text, number and number[1]} & set(map(str.casefold, missing)):
            return None
        if text in named:
            return named[text]
        if is_missing(text) or _NO_ANSWER.fullmatch(text):
            return None
        if self.choices:
            raise ValueError(f"'{cell}' is not one of its choices. {suggest(cell, self.choices)}")
        if number and int(number[1]) in self.points:
            return int(number[1])
        raise ValueError(f"'{cell}' is not a whole number from {self.points[0]} to {self.points[-1]}.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.choices and (self.scale or self.ends):
            raise fault("an item has `choices` or a scale, not both.", "choices")
        if self.choices and not 1 < len(set(map(str.casefold, self.choices))) == len(self.choices):
            raise fault("give at least two choices, all different.", "choices")
        _check_scale(self)
        return self


def _check_scale(item: Item) -> None:
    if item.scale and not 2 <= len(item.points) <= 101:
        raise fault("a scale is its lowest and highest number, at most 100 apart, or its labels.", "scale")
    if len(item.ends) not in (0, 2):
        raise fault("give two labels: that of the lowest number, then that of the highest.", "ends")


class Questionnaire(Form):
    """`scale` to `real` apply to each item that does not say otherwise."""

    items: dict[str, Item] = Field(min_length=1, max_length=MAX_ITEMS)
    scale: Scale = [0, 10]
    ends: Names[str] = ["strongly disagree", "strongly agree"]
    no_opinion: bool = False
    known: str = ""  # with {item} for the item's name
    real: str = ""
    missing: Names[str] = []  # what the survey's file has for no answer
    only: Names[str] = []  # names of items, with * for any letters
    waves: Names[Wave] = []
    by: Names[str] = []  # the columns that make the report's groups

    def asked(self) -> dict[str, Item]:
        """The items in use, each complete in itself."""
        found = {}
        for name, item in self.items.items():
            if not self.only or any(fnmatchcase(name.casefold(), each.casefold()) for each in self.only):
                shared: dict[str, Any] = {} if item.choices else {"scale": self.scale, "ends": self.ends}
                shared |= {key: getattr(self, key).replace("{item}", name) for key in ("known", "real")}
                shared["no_opinion"] = self.no_opinion
                unset = {key: to for key, to in shared.items() if getattr(item, key) in (None, "", [])}
                found[name] = item.model_copy(update=unset)
        return found

    def as_put(self) -> dict[str, Item]:
        """The same, without their ties to a survey's columns."""
        return {
            name: item.model_copy(update={"known": "", "real": ""}) for name, item in self.asked().items()
        }

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(texts := data.get("items"), list):
            data = data | {"items": {f"q{number}": text for number, text in enumerate(texts, 1)}}
        if isinstance(data, dict) and isinstance(data.get("missing"), int):
            data = data | {"missing": [data["missing"]]}
        return data

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_scale(Item.model_construct(text="", scale=self.scale or [0], ends=self.ends))
        for wanted in self.only:
            if not any(fnmatchcase(name.casefold(), wanted.casefold()) for name in self.items):
                raise fault(f"no item is called '{wanted}'. {suggest(wanted, self.items)}", "only")
        for key in ("known", "real"):
            if len(self.items) > 1 and "{item}" not in (getattr(self, key) or "{item}"):
                raise fault(f'here `{key}` is a pattern for all items, such as "{{item}}_pre".', key)
        return self


class Answers(Record):
    """One participant's, at one time."""

    participant: str
    wave: Wave
    values: dict[str, Value | None] = {}  # None is "no opinion"
    reasons: dict[str, str] = {}
    failures: dict[str, str] = {}  # an item that has no value: why
