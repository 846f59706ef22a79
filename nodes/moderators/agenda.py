"""A facilitator's agenda, and which of its phases a round belongs to."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from folkmoot.nodes.table import Table
from folkmoot.records.base import Form, fault
from folkmoot.records.errors import suggest

# Their words are in the template `moderator/phase`.
_BUILT_IN: dict[str, dict[str, Any]] = {
    "opening": {"together": True, "rounds": 1},
    "facts": {},
    "proposals": {},
    "amendments": {},
}


class Phase(Form):
    name: str = Field(min_length=1)
    ask: str = ""  # what each speaker is asked to do
    together: bool = False  # everyone at once, unheard by each other
    rounds: int | None = Field(default=None, ge=1)  # None: an equal share of what the others leave

    @model_validator(mode="before")
    @classmethod
    def _may_be_built_in(cls, data: Any) -> Any:
        data = {"name": data} if isinstance(data, str) else data
        return _BUILT_IN.get(str(data.get("name")), {}) | data if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not self.ask and self.name not in _BUILT_IN:
            raise fault(f"the phase '{self.name}' needs an `ask`. {suggest(self.name, _BUILT_IN)}")
        return self


def _named_apart(phases: list[Phase]) -> list[Phase]:
    if len({phase.name for phase in phases}) < len(phases):
        raise fault("two phases have the same name.")
    return phases


Agenda = Annotated[list[Phase], Field(min_length=1), AfterValidator(_named_apart)]
AGENDA = [Phase(name=name) for name in _BUILT_IN]


def current_phase(table: Table, agenda: list[Phase]) -> Phase:
    """With too few rounds the last phases are left out. An extended run never goes back."""
    flexible = sum(phase.rounds is None for phase in agenda)
    spare = table.rounds - sum(phase.rounds or 0 for phase in agenda)
    reached = next((turn.phase for turn in reversed(table.turns) if turn.phase), None)
    names = [phase.name for phase in agenda]
    earliest = names.index(reached) if reached in names else 0
    last_round = 0
    for place, phase in enumerate(agenda):
        length = phase.rounds or max(-(-spare // flexible), 1)
        if phase.rounds is None:
            spare, flexible = spare - length, flexible - 1
        last_round += length
        if place >= earliest and table.round <= last_round:
            return phase
    return agenda[-1]
