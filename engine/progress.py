"""How far a discussion has got, read from its transcript."""

from collections.abc import Sequence
from dataclasses import dataclass

from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import OFF_THE_FLOOR, Turn


@dataclass(frozen=True)
class Progress:
    floor: list[Turn]  # the participants' turns, closing statements aside
    present: list[str]  # who has not left, in seating order
    left: int  # turns still to take
    size: int

    @classmethod
    def of(cls, scenario: Scenario, turns: Sequence[Turn]) -> Progress:
        floor = [turn for turn in turns if turn.kind not in OFF_THE_FLOOR]
        gone = {turn.speaker for turn in floor if turn.kind == "leave"} if scenario.actions else set()
        present = [persona.name for persona in scenario.cast if persona.name not in gone]
        return cls(floor, present, scenario.turn_limit - len(floor), scenario.size)

    @property
    def taken(self) -> int:
        return len(self.floor)

    @property
    def round(self) -> int:
        """The round of the next turn."""
        return self.round_of(0)

    def round_of(self, ahead: int) -> int:
        return (self.taken + ahead) // self.size + 1
