"""The reasoning seam: a strategy gets a `Mind` and returns what it found."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Annotated, Any

from pydantic import BaseModel, Field

from folkmoot.engine.turn_context import Action, Draft, TurnContext
from folkmoot.records.turn import PublicTurn

Line = Annotated[str, Field(min_length=1)]


class Mind:
    """What one speaker knows before a turn. Names are as the participants know them."""

    def __init__(self, context: TurnContext, draft: Draft, step: str, previous: Any = None) -> None:
        self._context, self._draft = context, draft
        self._steps = (step if number == 1 else f"{step}/{number}" for number in count(1))
        self.me = context.me
        self.topic = context.participant.scenario.topic
        self.round = context.round
        self.actions = context.participant.scenario.actions
        self.found = dict(draft.get("reasoning", {}))  # by the strategies before this one, in this turn
        self.previous = previous  # what this strategy last found for this speaker

    @property
    def turns(self) -> Sequence[PublicTurn]:
        """Every turn that the speaker has heard."""
        return self._context.participant.view.labelled_turns

    @property
    def others(self) -> list[str]:
        """The other personas who have not left."""
        gone = {turn.speaker for turn in self.turns if turn.kind == "leave"}
        return [label for label in self._context.participant.others if label not in gone]

    def render(self, template: str, /, **values: Any) -> str:
        return self._context.task(template, self._draft, **values)

    def mended(self, action: Action) -> Draft:
        """A drafted turn, fit to be spoken. Raises ValueError where it is empty."""
        return self._context.mended(action)

    def room_for(self, speeches: int) -> int:
        return self._context.room_for(speeches)

    async def say(self, task: str) -> str:
        """Have the speaker's model think in free text. It sees what it would see when speaking."""
        return (await self._context.model.say(self._in_mind(task), next(self._steps))).text

    async def ask[M: BaseModel](
        self, task: str, schema: type[M], *, check: Callable[[M], Any] | None = None, max_tokens: int = 400
    ) -> M:
        """As `say`, for a typed answer. `check` raises ValueError to have it asked for again."""
        return await self._context.model.ask(
            self._in_mind(task), schema, next(self._steps), check=check, max_tokens=max_tokens
        )

    def _in_mind(self, task: str) -> str:
        return f"{self.render('persona/mind', thinking=True)}\n\n{task}".strip()
