"""A persona: one participant's card."""

import unicodedata
from operator import not_
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from folkmoot.records.base import Choice, Many, Names, fault
from folkmoot.records.short_form import ShortForm

AGENT = "agent:"  # how an agent's name begins, where it stands in place of a model's
TOOL_CALLS = 3  # a turn


def _per_cent(value: Any) -> Any:
    if isinstance(value, str):
        return value.strip().removesuffix("%")
    if isinstance(value, float) and 0 < value < 1:
        raise fault(f"give a whole number of per cent, such as {round(value * 100)}, not {value}.")
    return value


def tidy_name(name: str) -> str:
    """A name on one line, with single spaces and composed accents."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


Percent = Annotated[int, Field(ge=0, le=100), BeforeValidator(_per_cent)]
Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(tidy_name)]


class Persona(ShortForm):
    SHORT_FOR = {str: "name"}

    name: Name
    role: str = ""
    position: str = ""
    conviction: Percent | None = None

    # The rich identity, which `identity: role` leaves out.
    age: int | None = Field(default=None, ge=0, le=150)
    gender: str = ""
    pronouns: str = ""
    place: str = ""
    background: str = ""
    values: str = ""

    # Conditions, in free text.
    personality: str = ""
    tone: str = ""
    manner: str = ""

    # Private: never in another's prompt.
    goal: str = ""
    secret: str = ""
    knows: Many[str] = []
    briefing: Many[str] = []
    answers: dict[str, int | str] = Field(default={}, exclude_if=not_)  # known earlier ones

    model: str | None = None
    reasoning: Names[Choice] | None = None  # None: as the scenario says
    human: bool = False

    # Objects from Python, and in a record their names. They are stored only where they are set, so that
    # a scenario without them has the fingerprint that it always had.
    agent: Any = Field(default=None, exclude_if=lambda agent: agent is None)
    tools: Many[Any] = Field(default=[], exclude_if=not_)
    max_tool_calls: int = Field(default=TOOL_CALLS, ge=1, le=50, exclude_if=lambda most: most == TOOL_CALLS)

    @model_validator(mode="after")
    def _played_in_one_way(self) -> Self:
        if self.agent is not None and (self.human or self.model or self.tools):
            raise fault("an agent brings its own model and tools, and is no person. Drop one.", "agent")
        if self.human and self.tools:
            raise fault("tools are for a model, and a person plays this persona.", "tools")
        return self
