"""The moderator's seam: a policy gets a `Table` and returns a `Move`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ConfigDict

from folkmoot.nodes.progress import Progress
from folkmoot.records.base import Many, Record, derive_seed
from folkmoot.records.turn import PublicTurn

if TYPE_CHECKING:
    from folkmoot.memory.embedder import Embedder
    from folkmoot.nodes.seat import Seat

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)


class Move(Record):
    """What happens next. A policy may also return just a name, or a list of names."""

    model_config = ConfigDict(extra="forbid")

    speakers: Many[str] = []  # several speak at once, unheard by each other
    remark: str | None = None  # said in public, before they speak
    nudges: dict[str, str] = {}  # speaker: a private word for this turn
    phase: str | None = None  # recorded on the turns
    trigger: str | None = None  # why the moderator stepped in, recorded on the turns
    end: bool = False


class Table:
    """The public state of a deliberation. Names are as the participants know them."""

    def __init__(self, seat: "Seat", progress: Progress) -> None:
        self._seat = seat
        scenario, view = seat.scenario, seat.view
        self.topic = scenario.topic
        self.options = list(scenario.options)
        self.names = [view.label(name) for name in progress.present]  # in seating order
        self.roles = {name: str(view.roster[name].get("role", "")) for name in self.names}
        self.round = progress.round
        self.rounds = scenario.rounds
        self.turns_taken = progress.taken
        self.turns_left = progress.left

    @cached_property
    def turns(self) -> Sequence[PublicTurn]:
        """Every turn so far, the moderator's too."""
        view = self._seat.view
        if all(name == label for name, label in view.labels.items()):
            return view.turns
        return [replace(turn, speaker=view.label(turn.speaker)) for turn in view.turns]

    @cached_property
    def random(self) -> Random:
        """Seeded by the run and the moment, so that a resumed run draws the same."""
        return Random(derive_seed(self._seat.scenario.seed, self._seat.place))

    @property
    def embedder(self) -> "Embedder":
        return self._seat.session.embedder

    def longest_silent(self) -> list[str]:
        """The names, from who has waited longest to who spoke last."""
        last_spoke = {turn.speaker: turn.id for turn in self.turns}
        return sorted(self.names, key=lambda name: last_spoke.get(name, 0))

    def render(self, template: str, /, **values: Any) -> str:
        return self._seat.render(template, **values)

    async def say(self, task: str, step: str = "remark") -> str:
        """Have the moderator's model read the transcript and write something."""
        return (await self._seat.say(task, step)).text

    async def ask(
        self, task: str, schema: type[M], step: str = "ask", check: Callable[[M], None] | None = None
    ) -> M:
        """Have the moderator's model read the transcript and give a typed answer."""
        return await self._seat.ask(task, schema, step, check=check)

    def ask_person(self, question: str, read: Callable[[str], T], step: str = "person") -> T:
        """Ask the person who moderates, again while `read` raises ValueError."""
        return self._seat.ask_person(question, step, read)
