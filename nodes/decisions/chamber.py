"""Putting one question to everyone, apart and at once."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, TypeVar

from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.floor import Floor
from folkmoot.nodes.progress import Progress
from folkmoot.nodes.seat import Seat
from folkmoot.nodes.session import Session
from folkmoot.nodes.together import together
from folkmoot.records.base import derive_seed
from folkmoot.records.decision import Statement
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import Recollection, Turn

T = TypeVar("T")


@dataclass(frozen=True)
class Failed:
    reason: str


@dataclass(frozen=True)
class Chamber:
    """Those who decide, and what they have heard."""

    session: Session
    turns: Sequence[Turn]

    @property
    def scenario(self) -> Scenario:
        return self.session.scenario

    @cached_property
    def members(self) -> list[str]:
        """Who left the discussion has no vote."""
        return Progress.of(self.scenario, self.turns).present

    @cached_property
    def mediator(self) -> Seat:
        return Seat(self.session, self.turns, None, self._place)

    @property
    def _place(self) -> str:
        # With the length, so that people are asked afresh once a run has been extended.
        return f"decision/{len(self.turns)}"

    def shuffled(self, items: Sequence[T], purpose: str) -> list[T]:
        return Random(derive_seed(self.scenario.seed, f"shuffle/{purpose}")).sample(items, len(items))

    async def ask_each(self, ask: Callable[[Floor], Awaitable[T]]) -> dict[str, T | Failed]:
        """Each member's answer, or why there is none."""

        async def answer(name: str) -> T | Failed:
            seat = Seat(self.session, self.turns, name, f"{self._place}/{name}")
            try:
                return await ask(Floor(seat, round=self.turns[-1].round + 1 if self.turns else 1))
            except NoAnswer as error:
                return Failed(str(error))

        people = {persona.name for persona in self.scenario.cast if persona.human}
        # People first: an interrupt restarts the node.
        answers = {name: await answer(name) for name in self.members if name in people}
        models = [name for name in self.members if name not in people]
        answers |= zip(models, await together(map(answer, models)), strict=True)
        return {name: answers[name] for name in self.members}

    async def statements(self, kind: Any, **values: Any) -> tuple[list[Statement], dict[str, str]]:
        """What each writes in answer to the template `decision/KIND`, and the failures."""

        async def write(floor: Floor) -> str:
            task = await task_for(floor, f"decision/{kind}", **values)
            if floor.me.human:
                return floor.seat.ask_person(task, kind, str)
            return (await floor.seat.say(task, kind)).text

        answers = (await self.ask_each(write)).items()
        return (
            [Statement(kind=kind, author=name, text=t) for name, t in answers if t and isinstance(t, str)],
            {f"{kind}/{name}": each.reason for name, each in answers if isinstance(each, Failed)},
        )


async def task_for(floor: Floor, template: str, **values: Any) -> str:
    """A member's task, after what they recall of documents and of turns that the prompt no longer holds."""
    seat, me, recalled = floor.seat, floor.me, list[Recollection]()
    scenario = seat.scenario
    out_of_view = seat.sees_from > 1 or scenario.briefing or scenario.follows or me.briefing
    if scenario.memory and out_of_view and not me.human:
        assert seat.name
        memory = await seat.session.memory()
        recalled = await memory.recall(
            seat.view.turns,
            speaker=seat.name,
            interest=scenario.topic,
            before_round=floor.round,
            sees_from=seat.sees_from,
        )
    return floor.task(template, {"recalled": recalled}, **values)
