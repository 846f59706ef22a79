"""A rubric: the questions that a judge answers, and the contrast pairs that show whether it can."""

import re
from collections.abc import Container
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from folkmoot.records.base import Form, fault
from folkmoot.records.document import Document
from folkmoot.records.short_form import ShortForm

MAX_DIMENSIONS = 20
_SPOKEN = re.compile(r"\s*([A-Z])\s*:\s*(\S.*)", re.IGNORECASE)
_SPAN = re.compile(r"\s*([-+−]?\d+)\s*(?:to|\.\.|-|–|,)\s*([-+−]?\d+)\s*")


def _span(value: Any) -> Any:
    if isinstance(value, str) and (span := _SPAN.fullmatch(value)):
        return [end.replace("−", "-") for end in span.groups()]
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise fault("give the lowest and the highest score, such as [0, 3].")
    return value


def _dialogue(value: Any) -> Any:
    """Lines of `A: text`. Text without a letter is A's, or goes on from the line before."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    if not isinstance(value, str):
        raise fault("give text. For a dialogue, write `|` and then a line of `A: ...` for each turn.")
    turns: list[tuple[str, str]] = []
    for line in filter(str.strip, value.splitlines()):
        if spoken := _SPOKEN.fullmatch(line):
            turns.append((spoken[1].upper(), spoken[2]))
        else:
            letter, before = turns.pop() if turns else ("A", "")
            turns.append((letter, f"{before} {line.strip()}".strip()))
    return turns


Dialogue = Annotated[list[tuple[str, str]], BeforeValidator(_dialogue), Field(min_length=1)]


class Pair(Form):
    """Two short transcripts, of which one plainly deserves more. Where one speaker is scored, it is A."""

    higher: Dialogue
    lower: Dialogue
    topic: str = ""
    goal: str = ""  # A's, for a rubric that is `private`
    secret: str = ""

    @model_validator(mode="after")
    def _differ(self) -> Self:
        if self.higher == self.lower:
            raise fault("`higher` and `lower` are the same.", "lower")
        for side in ("higher", "lower"):
            if all(letter != "A" for letter, _ in getattr(self, side)):
                raise fault("one of the speakers must be A, who is the one scored.", side)
        return self


class Step(ShortForm):
    """A yes-or-no question about a speech. It is written as the question alone, or as `unless: QUESTION`."""

    SHORT_FOR = {str: "question"}

    question: str = ""
    unless: str = ""  # the step is taken on a no

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if bool(self.question) == bool(self.unless):
            raise fault("a step is one question, or `unless:` and one question.")
        return self


class Dimension(Form):
    question: str = Field(min_length=1)
    scale: Annotated[tuple[int, int], BeforeValidator(_span)]
    levels: dict[int, str] = {}  # score: what it stands for
    parts: Literal["mean", "lowest", "highest", "last"] = "mean"  # over the parts of a long transcript
    needs: Literal["goal", "secret"] | None = None  # it does not apply to a speaker who has none
    pairs: list[Pair] = []

    # Where the unit is a speech.
    steps: list[Step] = Field(default=[], max_length=10)  # the score is how many are taken, from the first
    skip_if: str = ""  # a yes-or-no question: on a yes, it does not apply
    beside: Literal["previous", "likest"] | None = None  # the earlier speech that is shown with it

    @model_validator(mode="after")
    def _within_scale(self) -> Self:
        low, high = self.scale
        if low >= high:
            raise fault("give the lowest score first, and then a higher one.", "scale")
        for level in self.levels:
            if not low <= level <= high:
                raise fault(f"the level {level} is outside the scale, {low} to {high}.", "levels", str(level))
        return self


class Rubric(Form):
    name: str = Field(min_length=1)
    unit: Literal["discussion", "speaker", "speech"] = "discussion"
    instructions: str = ""
    private: bool = False  # whether the judge sees the situation, and roles, goals, secrets and knowledge
    dimensions: dict[str, Dimension] = Field(min_length=1, max_length=MAX_DIMENSIONS)
    combine: Literal["none", "sum", "mean"] = "none"
    weight: str = ""  # a dimension that multiplies a speech's `overall`, and is no part of the mean

    @property
    def total(self) -> str | None:
        """What the dimensions are called together."""
        return {"sum": "total", "mean": "overall"}.get(self.combine)

    def only(self, names: Container[str]) -> Rubric:
        kept = {name: dimension for name, dimension in self.dimensions.items() if name in names}
        return self.model_copy(update={"dimensions": kept})

    @classmethod
    def read(cls, path: Path) -> Rubric:
        document = Document.read(path)
        document.data.setdefault(document.key("name"), path.stem)
        return document.validate(cls)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        by_speech = self.unit == "speech"
        for name, each in self.dimensions.items():
            if not by_speech and (each.steps or each.skip_if or each.beside):
                raise fault("`steps`, `skip_if` and `beside` need `unit: speech`.", "dimensions", name)
            if each.needs and not (self.private and self.unit == "speaker"):
                raise fault(
                    "`needs` is for `unit: speaker` with `private: true`.", "dimensions", name, "needs"
                )
            if by_speech and each.scale[1] - each.scale[0] != max(len(each.steps), 1):
                raise fault(
                    "a speech is scored by yes-or-no questions. Give `steps`, one for each point above the "
                    "lowest, or `scale: [0, 1]` if the `question` is itself one.",
                    *("dimensions", name, "scale"),
                )
        if by_speech and (self.private or self.combine == "sum"):
            raise fault("`unit: speech` takes neither `private` nor `combine: sum`.", "unit")
        if self.weight and not (by_speech and self.total and self.weight in self.dimensions):
            raise fault("`weight` names a dimension, with `unit: speech` and `combine: mean`.", "weight")
        if self.total and self.total in self.dimensions:
            raise fault(f"`combine` already gives '{self.total}'. Rename this.", "dimensions", self.total)
        return self
