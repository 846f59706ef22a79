"""Putting one question to everyone, apart and at once."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from folkmoot.engine.context import Engine
from folkmoot.engine.participants import ModelParticipant, Participant, each_of, participant_for
from folkmoot.engine.progress import Progress
from folkmoot.engine.turn_context import TurnContext
from folkmoot.models.errors import NoAnswer
from folkmoot.records.base import derive_seed
from folkmoot.records.decision import Statement
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import Turn


@dataclass(frozen=True)
class Failed:
    reason: str


@dataclass(frozen=True)
class DecisionContext:
    """Those who decide, and what they have heard."""

    engine: Engine
    turns: Sequence[Turn]
    everyone: bool = False  # and not only the scenario's `voters`

    @property
    def scenario(self) -> Scenario:
        return self.engine.scenario

    @cached_property
    def members(self) -> list[str]:
        """Who left the discussion has no vote."""
        return Progress.of(self.scenario, self.turns).present[
            : None if self.everyone else self.scenario.voters
        ]

    @cached_property
    def mediator(self) -> ModelParticipant:
        return ModelParticipant(self.engine, self.turns, None, self._place)

    @property
    def _place(self) -> str:
        # With the length, so that people are asked afresh once a run has been extended.
        return f"decision/{len(self.turns)}"

    def shuffled[T](self, items: Sequence[T], purpose: str) -> list[T]:
        return Random(derive_seed(self.scenario.seed, f"shuffle/{purpose}")).sample(items, len(items))

    async def ask_each[T](self, ask: Callable[[TurnContext], Awaitable[T]]) -> dict[str, T | Failed]:
        """Each member's answer, or why there is none."""

        async def answer(member: Participant) -> T | Failed:
            try:
                return await ask(TurnContext(member, round=self.turns[-1].round + 1 if self.turns else 1))
            except NoAnswer as error:
                return Failed(str(error))

        asked = [
            participant_for(self.engine, self.turns, name, f"{self._place}/{name}") for name in self.members
        ]
        return dict(zip(self.members, await each_of(asked, answer), strict=True))

    async def statements(self, kind: Any, **values: Any) -> tuple[list[Statement], dict[str, str]]:
        """What each writes in answer to the template `decision/KIND`, and the failures."""

        async def write(turn: TurnContext) -> str:
            task = await task_for(turn, f"decision/{kind}", **values)
            return (await turn.participant.say(task, kind)).text

        answers = (await self.ask_each(write)).items()
        return (
            [Statement(kind=kind, author=name, text=t) for name, t in answers if t and isinstance(t, str)],
            {f"{kind}/{name}": each.reason for name, each in answers if isinstance(each, Failed)},
        )


async def task_for(turn: TurnContext, template: str, interest: str = "", **values: Any) -> str:
    """A member's task, after what they recall of documents and of turns that the prompt no longer holds."""
    interest = interest or turn.participant.scenario.topic
    recalled = await turn.recall(interest, can_answer=False) if turn.recalls else []
    return turn.task(template, {"recalled": recalled}, **values)
