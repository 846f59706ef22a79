"""What judges found, and how they went about it."""

from operator import not_
from typing import Literal

from pydantic import Field

from folkmoot.records.base import Record
from folkmoot.records.minutes import Minute

INAPPLICABLE = "does not apply"  # the label of a score that has nothing to go on, and is not missing


class Score(Record):
    judge: str
    dimension: str
    subject: str | None = None  # a speaker; None for the discussion as a whole
    value: float | None  # None where no valid score was had
    reason: str
    turns: list[int] = []  # the turns that it rests on

    round: int | None = None  # set where it scores one round
    turn: int | None = None  # set where it scores one turn
    sentence: int | None = None  # from 1, where it scores one sentence of that turn
    label: str | None = None  # a category, such as a theme
    spread: float | None = None  # the standard deviation over several samples
    model: str | None = None  # None for a judge that needs no chat model
    scale: tuple[float, float] | None = None

    @property
    def missing(self) -> bool:
        return self.value is None and self.label is None


class Judging(Record):
    """One judge's pass over a run."""

    judge: str
    model: str | None = None
    check: Literal["passed", "failed", "skipped"] | None = None
    unfit: dict[str, str] = {}  # a dimension on which the model failed its check: how
    read_from: list[Literal["probabilities", "plain answers"]] = []  # for yes-or-no questions
    self_judged: bool = False
    parts: int = 1  # more where the transcript was longer than the judge's context
    note: str = ""
    made_by: str | None = None  # a digest of its rubric, templates, code and settings; None from 0.1.0
    served: str | None = None  # the model, as its server named it
    minutes: list[Minute] = Field(default=[], exclude_if=not_)  # of the judge `minutes`
    shortfall: str = ""  # why the latest attempt is not the judge's whole verdict
