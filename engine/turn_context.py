"""The state and the context of one persona's turn."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel
from typing_extensions import TypedDict

from folkmoot.engine.participants import ModelParticipant, Participant
from folkmoot.records.base import Choice
from folkmoot.records.persona import Persona
from folkmoot.records.turn import Kind, Recollection, ToolCall


class Action(BaseModel):
    kind: Literal["speech", "gesture", "action", "pass", "leave"]
    text: str


class Draft(TypedDict, total=False):
    """A turn in the making, under the record's own keys."""

    recalled: list[Recollection]
    tool_calls: list[ToolCall]
    reasoning: dict[str, Any]
    failures: dict[str, str]
    kind: Kind
    text: str
    truncated: bool
    breaches: list[str]
    first_draft: str
    remaining_breaches: list[str]


def failed(draft: Draft, step: str, reason: object) -> Draft:
    """The update that marks a step as having given nothing."""
    return {"failures": {**draft.get("failures", {}), step: str(reason)}}


@dataclass(frozen=True)
class TurnContext:
    """Who has the floor, and on what terms. The transcript rides here, so that no checkpoint copies it."""

    participant: Participant
    round: int
    nudge: str | None = None
    final_round: bool = False
    thoughts: Sequence[dict[str, Any]] = ()  # the reasoning that carries over from their own turns
    step_through: bool = False

    @property
    def me(self) -> Persona:
        assert self.participant.view.me, "the moderator never has the floor"
        return self.participant.view.me

    @property
    def strategies(self) -> dict[str, Choice]:
        return {choice.name: choice for choice in self.participant.scenario.strategies_of(self.me)}

    @property
    def model(self) -> ModelParticipant:
        assert isinstance(self.participant, ModelParticipant), "a person is never asked to reason"
        return self.participant

    @property
    def recalls(self) -> bool:
        return self.participant.scenario.memory and not self.me.human

    async def recall(self, interest: str) -> list[Recollection]:
        participant = self.participant
        return await (await participant.engine.memory()).recall(
            participant.view.turns,
            speaker=str(participant.name),
            interest=interest,
            before_round=self.round,
            sees_from=participant.sees_from,
            nudge=self.nudge or "",
        )

    def last_found(self, strategy: str) -> Any:
        """A copy of what the strategy last found for this speaker, or None."""
        return deepcopy(
            next((found[strategy] for found in reversed(self.thoughts) if strategy in found), None)
        )

    def mended(self, action: Action) -> Action:
        """The action with the speaker's own words alone. Raises ValueError where it is empty."""
        text = "" if action.kind == "pass" else self.model.own_words(action.text)
        if not text and action.kind not in ("pass", "leave"):
            raise ValueError(self.participant.render("persona/empty_action"))
        return Action(kind=action.kind, text=text)

    def task(self, template: str, draft: Draft, *, thinking: bool = False, **values: Any) -> str:
        """A task for this turn. Its template may include `persona/mind`: what is in the speaker's mind."""
        view, scenario = self.participant.view, self.participant.scenario
        recalled = [
            note.model_copy(update={"speaker": view.label(note.speaker)}) if note.speaker else note
            for note in draft.get("recalled", [])
        ]
        return self.participant.render(
            template,
            me=self.me,
            recalled=recalled,
            reasoning=draft.get("reasoning", {}),
            thinking=thinking,
            nudge=self.nudge,
            final_position=self.final_round and "final_position" in scenario.rules,
            actions=scenario.actions,
            mirrored=scenario.perspective == "mirrored",
            max_sentences=scenario.max_sentences,
            **values,
        )
