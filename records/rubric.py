"""A rubric: the questions that a judge answers, and the contrast pairs that show whether it can."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from folkmoot.records.base import Form, fault
from folkmoot.records.document import Document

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


class Dimension(Form):
    question: str = Field(min_length=1)
    scale: Annotated[tuple[int, int], BeforeValidator(_span)]
    levels: dict[int, str] = {}  # score: what it stands for
    parts: Literal["mean", "lowest", "highest", "last"] = "mean"  # over the parts of a long transcript
    pairs: list[Pair] = []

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
    unit: Literal["discussion", "speaker"] = "discussion"
    instructions: str = ""
    private: bool = False  # whether the judge sees the situation, and roles, goals, secrets and knowledge
    dimensions: dict[str, Dimension] = Field(min_length=1, max_length=MAX_DIMENSIONS)
    combine: Literal["none", "sum", "mean"] = "none"

    @property
    def total(self) -> str | None:
        """What the dimensions are called together."""
        return {"sum": "total", "mean": "overall"}.get(self.combine)

    def only(self, dimension: str) -> "Rubric":
        return self.model_copy(
            update={"dimensions": {dimension: self.dimensions[dimension]}, "combine": "none"}
        )

    @classmethod
    def read(cls, path: Path) -> "Rubric":
        document = Document.read(path)
        if all(str(key).strip().lower() != "name" for key in document.data):
            document.data["name"] = path.stem
        return document.validate(cls)

    @model_validator(mode="after")
    def _total_has_its_name(self) -> Self:
        if self.total in self.dimensions:
            raise fault(
                f"`combine` already gives '{self.total}'. Rename this.", "dimensions", self.total or ""
            )
        return self
