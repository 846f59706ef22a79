"""What a plug-in looks like, for editors and type checkers. Parameters after the first are its settings."""

from collections.abc import Awaitable, Mapping, Sequence
from typing import Any, Protocol

from pydantic import BaseModel

from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.reasoning.mind import Mind
from folkmoot.nodes.table import Move, Table
from folkmoot.records.score import Score

Next = Move | str | Sequence[str]
Found = BaseModel | Mapping[str, Any] | Sequence[Any] | float | None
Scores = Sequence[Score] | Mapping[str, float | None]


class Policy(Protocol):
    def __call__(self, table: Table, /, *args: Any, **settings: Any) -> Next | Awaitable[Next]:
        """Who speaks next: a name, several names who speak at once, or a `Move`."""


class Strategy(Protocol):
    def __call__(self, mind: Mind, /, *args: Any, **settings: Any) -> Found | Awaitable[Found]:
        """What the speaker has found before a turn, which they alone are shown. None stores nothing."""


class Judge(Protocol):
    def __call__(self, case: Case, /, *args: Any, **settings: Any) -> Scores | Awaitable[Scores]:
        """The scores of a finished run: a list of `Score`, or a number for each dimension."""
