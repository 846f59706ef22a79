"""The moderator's seam: a policy gets a `Table` and returns a `Move`."""

from __future__ import annotations  # so that `inspect.signature` needs none of the lazy imports

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, JsonValue, model_validator

from folkmoot.engine.progress import Progress
from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.review import Review, answered, ask
from folkmoot.records.base import Many, Record, derive_seed
from folkmoot.records.language import language_name
from folkmoot.records.turn import PublicTurn

if TYPE_CHECKING:
    from folkmoot.engine.participants import ModelParticipant
    from folkmoot.memory.embedder import Embedder


class Move(Record):
    """What happens next. A policy may also return just a name, or a list of names."""

    model_config = ConfigDict(extra="forbid")

    speakers: Many[str] = []  # several speak at once, unheard by each other
    remark: str | None = None  # said in public, before they speak
    nudges: dict[str, str] = {}  # speaker: a private word for this turn
    phase: str | None = None  # recorded on the turns
    trigger: str | None = None  # why the moderator stepped in, recorded on the turns
    state: JsonValue = None  # the next move's `table.state`; None leaves that as it is
    end: bool = False

    @model_validator(mode="before")
    @classmethod
    def _may_be_names_alone(cls, data: Any) -> Any:
        return {"speakers": data} if isinstance(data, str | list | tuple) else data


class Table:
    """The public state of a deliberation. Names are as the participants know them."""

    def __init__(self, participant: ModelParticipant, progress: Progress, since: int = 0) -> None:
        self._since = since  # the last turn under another policy
        self._participant = participant
        self._progress = progress
        self._agreed: bool | None = None
        scenario, view = participant.scenario, participant.view
        self.topic = scenario.topic
        self.options = list(scenario.options)
        self.names = [view.label(name) for name in progress.present]  # in seating order
        self.roles = {name: str(view.roster[name].get("role", "")) for name in self.names}
        self.round = progress.round
        self.rounds = math.ceil(scenario.turn_limit / scenario.size)
        self.turns_taken = progress.taken
        self.turns_left = progress.left
        self.isolated = scenario.perspective == "isolated"  # the participants hear only themselves
        self.language = language_name(scenario.language)  # empty where the scenario sets none

    @cached_property
    def turns(self) -> Sequence[PublicTurn]:
        """Every turn so far, the moderator's too."""
        return self._participant.view.labelled_turns

    @cached_property
    def state(self) -> Any:
        """What the policy last gave as `Move(state=...)`, or None."""
        kept = (turn.moderator_state for turn in reversed(self._progress.floor) if turn.id > self._since)
        return deepcopy(next((state for state in kept if state is not None), None))

    @cached_property
    def random(self) -> Random:
        """Seeded by the run and the moment, so that a resumed run draws the same."""
        return Random(derive_seed(self._participant.scenario.seed, self._participant.place))

    @property
    def embedder(self) -> Embedder:
        return self._participant.engine.context.embedder

    @cached_property
    def waited(self) -> dict[str, int]:
        """For each name, how many turns the others have taken since its last."""
        found: dict[str, int] = {}
        for ago, turn in enumerate(reversed(self._progress.floor)):
            found.setdefault(self._participant.view.label(turn.speaker), ago)
            if len(found) == self._progress.size:
                break
        return {name: found.get(name, self.turns_taken) for name in self.names}

    def longest_silent(self) -> list[str]:
        """The names, from who has waited longest to who spoke last."""
        return sorted(self.names, key=lambda name: -self.waited[name])

    @cached_property
    def reviews(self) -> dict[int, Review]:
        """By a turn's id, what the moderator's model made of it: for each question, how likely a yes is."""
        return {turn.id: dict(turn.review) for turn in self._progress.floor}

    async def all_agree(self) -> bool:
        """Whether everyone favours one answer, as the moderator's model reads it. False within a round."""
        if self.turns_taken % self._progress.size or self.turns_taken in self.waited.values():
            return False
        if self._agreed is None:
            review = self._progress.floor[-1].review
            with suppress(NoAnswer):
                review = review if "all_agree" in review else await ask(self._participant, ["all_agree"])
            self._agreed = answered(review, "all_agree")
        return self._agreed

    def render(self, template: str, /, **values: Any) -> str:
        return self._participant.render(template, **values)

    async def say(self, task: str, step: str = "remark") -> str:
        """Have the moderator's model read the transcript and write something. Empty if it gives nothing."""
        try:
            return (await self._participant.say(task, step)).text
        except NoAnswer:
            return ""

    async def ask[M: BaseModel](
        self, task: str, schema: type[M], step: str = "ask", check: Callable[[M], None] | None = None
    ) -> M:
        """Have the moderator's model read the transcript and give a typed answer. Raises NoAnswer."""
        return await self._participant.ask(task, schema, step, check=check)

    def ask_person[T](self, question: str, read: Callable[[str], T], step: str = "person") -> T:
        """Ask the person who moderates, again while `read` raises ValueError."""
        return self._participant.ask_person(question, step, read)
