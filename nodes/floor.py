"""The state and the context of one persona's turn."""

from dataclasses import dataclass
from typing import Any, TypedDict

from folkmoot.nodes.seat import Seat
from folkmoot.records.persona import Persona
from folkmoot.records.turn import Kind, Recollection


class Draft(TypedDict, total=False):
    """A turn in the making, under the record's own keys."""

    recalled: list[Recollection]
    reasoning: dict[str, Any]
    failures: dict[str, str]
    kind: Kind
    text: str
    truncated: bool
    breaches: list[str]
    first_draft: str
    remaining_breaches: list[str]


@dataclass(frozen=True)
class Floor:
    """Who has the floor, and on what terms. The transcript rides here, so that no checkpoint copies it."""

    seat: Seat
    round: int
    nudge: str | None = None
    final_round: bool = False

    @property
    def me(self) -> Persona:
        assert self.seat.view.me, "the moderator never has the floor"
        return self.seat.view.me

    def task(self, template: str, draft: Draft, **values: Any) -> str:
        """A task for this turn. Its template may include `persona/mind`: what is in the speaker's mind."""
        view, scenario = self.seat.view, self.seat.scenario
        recalled = [
            note.model_copy(update={"speaker": view.label(note.speaker)}) if note.speaker else note
            for note in draft.get("recalled", [])
        ]
        return self.seat.render(
            template,
            me=self.me,
            recalled=recalled,
            reasoning=draft.get("reasoning", {}),
            nudge=self.nudge,
            first=not view.turns,
            final_position=self.final_round and "final_position" in scenario.rules,
            actions=scenario.actions,
            mirrored=scenario.perspective == "mirrored",
            max_sentences=scenario.max_sentences,
            **values,
        )
