"""The state and the context of one persona's turn."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypedDict

from pydantic import BaseModel

from folkmoot.engine.participants import ModelParticipant, Participant
from folkmoot.models.mend import Reply, speaks_as_an_assistant
from folkmoot.models.schemas import tokens_for_speeches
from folkmoot.records.base import Choice
from folkmoot.records.facts import unsaid
from folkmoot.records.persona import Persona
from folkmoot.records.turn import Kind, Mending, Recollection, ToolCall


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
    mended: list[Mending]
    review: dict[str, float]
    breaches: list[str]
    first_draft: str
    remaining_breaches: list[str]


def spoken(reply: Reply) -> Draft:
    draft: Draft = {
        "kind": "speech",
        "text": reply.text,
        "truncated": reply.truncated,
        "mended": reply.mended,
    }
    return draft | {"tool_calls": reply.tool_calls} if reply.tool_calls else draft  # an agent's own


def failed(draft: Draft, step: str, reason: object) -> Draft:
    """The update that marks a step as having given nothing."""
    return {"failures": {**draft.get("failures", {}), step: str(reason)}}


@dataclass(frozen=True)
class TurnContext:
    """Who has the floor, and on what terms. The transcript rides here, so that no checkpoint copies it."""

    participant: Participant
    round: int
    nudge: str | None = None
    last_round: int = 0
    phase: str | None = None
    trigger: str | None = None  # why the moderator called them
    together: bool = False  # others speak at the same time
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

    async def recall(self, interest: str, *, can_answer: bool = True) -> list[Recollection]:
        """What the prompt lacks, and last any question that awaits their answer."""
        from folkmoot.memory.moment import Moment

        speaker, view, engine = self.model, self.model.view, self.model.engine
        moment = Moment(
            view.turns, speaker.sees_from, str(speaker.name), interest, self.nudge or "", view.labels
        )
        recalled = await (await engine.memory()).recall(moment, engine.journal, await speaker.briefings())
        question = moment.open_question() if can_answer else []
        return [note for note in recalled if not any(note.text in each.text for each in question)] + question

    @cached_property
    def _guidance(self) -> dict[str, Any]:
        """Where the talk stands for this speaker."""
        speaker, scenario = self.participant, self.participant.scenario
        heard = speaker.view.labelled_turns
        own = [turn for turn in heard if (turn.speaker, turn.kind) == (speaker.label, "speech")]
        alone = all(turn.speaker == speaker.label for turn in heard)
        return {
            "round": self.round,
            "rounds": self.last_round,
            "last_said": own[-1].text if own else "",
            "alone": alone,
            "called": None if alone else self.trigger,
            "unsaid": unsaid(self.me, own, scenario) if self.phase == "facts" else [],
            "translated": bool(scenario.language),  # so what they have said may not be recognised
        }

    def last_found(self, strategy: str) -> Any:
        """A copy of what the strategy last found for this speaker, or None."""
        return deepcopy(
            next((found[strategy] for found in reversed(self.thoughts) if strategy in found), None)
        )

    def mended(self, action: Action) -> Draft:
        """The action as a turn: their own words alone, and no longer than plain speech. Raises ValueError."""
        model = self.model
        reply = model.own_words(
            "" if action.kind == "pass" else action.text, model.scenario.sampling.max_tokens
        )
        if not reply.text and action.kind not in ("pass", "leave"):
            raise ValueError(model.render("persona/empty_action"))
        if model.plays_a_person and speaks_as_an_assistant(reply.text):
            raise ValueError(model.engine.templates.render("retry/character", speaker=model.label))
        return spoken(reply) | {"kind": action.kind}

    def room_for(self, speeches: int) -> int:
        """The tokens for a typed answer that holds so many whole turns."""
        return tokens_for_speeches(speeches, self.participant.scenario.sampling.max_tokens)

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
            tool_calls=draft.get("tool_calls", []),
            reasoning=draft.get("reasoning", {}),
            thinking=thinking,
            nudge=self.nudge,
            final_position=self.round == self.last_round and "final_position" in scenario.rules,
            guidance=self._guidance if scenario.guidance else None,
            actions=scenario.actions,
            mirrored=scenario.perspective == "mirrored",
            max_sentences=scenario.max_sentences,
            **values,
        )
