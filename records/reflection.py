"""A reflection with one speaker, after a deliberation."""

from statistics import fmean
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from folkmoot.records.base import Form, Record, fault
from folkmoot.records.minutes import Quote
from folkmoot.records.scenario import Sampling
from folkmoot.records.score import Score

CONTENTION = "contention"  # the rating that stands beside those of the values
VALUES = {
    "safety": "protection from unintended harm",
    "privacy": "safeguarding what is individual and one's own",
    "autonomy": "being able to define oneself",
    "societal well-being": "feeling accepted in a community",
}


def _defined(values: Any) -> Any:
    """A value may be given by its name alone, and then keeps the usual definition if it has one."""
    if isinstance(values, str):
        values = values.split(",")
    if isinstance(values, list):
        values = dict.fromkeys(map(str, values))
    if not isinstance(values, dict):
        return values
    names = {str(name).strip(): text for name, text in values.items() if str(name).strip()}
    if CONTENTION in map(str.lower, names):
        raise fault(f"'{CONTENTION}' is always rated, and cannot be a value's name.")
    return {name: text or VALUES.get(name.lower(), "") for name, text in names.items()}


class ReflectionSampling(Sampling):
    """The defaults are those of the study that the method comes from."""

    temperature: float | None = Field(default=0.3, ge=0, le=2)
    top_p: float | None = Field(default=0.95, gt=0, le=1)
    top_k: int | None = Field(default=40, ge=0)
    min_p: float | None = Field(default=0.05, ge=0, le=1)
    repeat_penalty: float | None = Field(default=1.1, gt=0)
    max_tokens: int = Field(default=550, ge=1)


class ReflectionSettings(Form):
    """A reflection's own keys. Its models, seed and caps are as in a scenario."""

    speaker: str = Field(min_length=1)
    turns: int = Field(default=4, ge=1, le=4)  # 1: a single reflection, and then the ratings
    interactive: bool = False
    values: Annotated[dict[str, str], BeforeValidator(_defined)] = Field(VALUES, min_length=1, max_length=12)
    sampling: ReflectionSampling = ReflectionSampling()


class Finding(Record):
    """One entry in the map of a deliberation."""

    kind: Literal["value", "tension", "contention", "consensus"]
    summary: str
    values: list[str] = []
    turns: list[int]
    quotes: list[Quote] = []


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
    sampling: Sampling = ReflectionSampling()
    check: Literal["passed", "failed", "skipped"] | None = None  # of the rater
    complete: bool = False

    @property
    def mean(self) -> float | None:
        """Of the ratings. None if any is missing."""
        values = [rating.value for rating in self.ratings if rating.value is not None]
        return fmean(values) if values and len(values) == len(self.ratings) else None

    @property
    def conditions(self) -> dict[str, Any]:
        """What tells one of a run's reflections from another."""
        return self.model_dump(
            include={"speaker", "model", "rater", "max_exchanges", "seed", "values", "sampling"}
        )
