"""A turn: what was said, and what lay behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Self

from folkmoot.records.base import Record
from folkmoot.records.text import estimate_tokens

Kind = Literal["speech", "action", "gesture", "pass", "leave", "closing", "moderator"]
Recalled = Literal["point", "objection", "question", "own", "briefing", "earlier"]
OFF_THE_FLOOR = ("moderator", "closing")


class Recollection(Record):
    """An excerpt that memory brought to a speaker's mind."""

    kind: Recalled
    text: str
    speaker: str | None = None
    round: int | None = None
    turn: int | None = None  # an id in this run's transcript
    source: str | None = None  # the document, or the earlier run's topic

    @classmethod
    def of(cls, turn: PublicTurn, text: str, kind: Recalled = "point") -> Self:
        return cls(kind=kind, text=text, speaker=turn.speaker, round=turn.round, turn=turn.id)


@dataclass(frozen=True, slots=True)
class PublicTurn:
    """What everyone in the room knows of a turn."""

    id: int
    round: int
    speaker: str
    kind: Kind
    text: str
    phase: str | None = None
    trigger: str | None = None
    failed: bool = False  # the model gave no speech, so this is not the speaker's own pass
    tokens: int = field(init=False, repr=False, compare=False)  # as a line of a prompt

    def __post_init__(self) -> None:
        object.__setattr__(self, "tokens", estimate_tokens(f"{self.speaker}: {self.text}\n"))

    @property
    def takes_the_floor(self) -> bool:
        """Whether it counts towards a round: a participant's turn in the discussion itself."""
        return self.kind not in OFF_THE_FLOOR


class ToolCall(Record):
    name: str
    arguments: dict[str, Any] = {}
    result: str = ""
    failed: bool = False  # the result is then the error


class Mending(Record):
    """Words of a model's reply that are not in the turn. The journal has the reply whole."""

    why: str
    text: str = ""  # empty for thinking, which stays in the journal alone


class Turn(Record):
    id: int
    round: int
    speaker: str
    kind: Kind = "speech"
    text: str
    truncated: bool = False  # the model was cut off by max_tokens
    human: bool = False  # a person typed it, in a simulated run
    edited: bool = False  # its words were changed afterwards, in a fork or in the graph's state
    start: float | None = None  # seconds, in an imported transcript that has times
    end: float | None = None

    phase: str | None = None  # of the moderator's agenda
    trigger: str | None = None  # why the moderator stepped in
    moderator_state: Any = None  # what the policy kept, with the move that gave this turn
    review: dict[str, float] = {}  # a question to the moderator's model: how likely the answer is yes
    at_once: tuple[int, int] | None = None  # the first and last ids of a move whose speakers hear none of it
    sees_from: int = 1  # the first turn that the speaker's prompt held verbatim
    window: int | None = None  # tokens, once a full context has forced the window to shrink

    # Private to the speaker.
    nudge: str | None = None
    recalled: list[Recollection] = []
    tool_calls: list[ToolCall] = []
    reasoning: dict[str, Any] = {}  # strategy: what it found
    mended: list[Mending] = []
    failures: dict[str, str] = {}  # step: why it gave nothing
    breaches: list[str] = []  # rules that the first draft broke
    first_draft: str | None = None  # kept where it was sent back
    remaining_breaches: list[str] = []  # rules that the final text breaks

    @property
    def failed(self) -> bool:
        """A refusal or a fault took the place of its words. It is stored as a pass, and is none."""
        return "speech" in self.failures

    @property
    def shown_kind(self) -> str:
        return "failed" if self.failed else self.kind

    @cached_property
    def public(self) -> PublicTurn:
        said = (self.id, self.round, self.speaker, self.kind, self.text)
        return PublicTurn(*said, self.phase, self.trigger, self.failed)

    def revised(self, changes: Mapping[str, Any]) -> Turn:
        """With these keys changed. New words are marked, and lose what was only true of the old ones."""
        turn = Turn.model_validate({**dict(self), **changes})
        if (turn.speaker, turn.text) != (self.speaker, self.text):
            turn.edited, turn.truncated, turn.review = True, False, {}
            turn.failures = {step: why for step, why in turn.failures.items() if step != "speech"}
            turn.kind = "speech" if turn.kind == "pass" and turn.text else turn.kind
        return turn

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        copy.__dict__.pop("public", None)  # or prompts would still hold the old words
        return copy


def next_id(turns: Sequence[Turn]) -> int:
    return turns[-1].id + 1 if turns else 1
