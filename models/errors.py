"""The ways in which a call to a model can fail."""

from collections.abc import Sequence
from typing import Literal, get_args

from folkmoot.records.errors import FolkmootError
from folkmoot.records.turn import Mending

Cap = Literal["max_calls", "max_cost"]
CAPS = get_args(Cap)


class ModelUnusable(FolkmootError):
    """A wrong key, an unknown model, a spent quota or a dead server: every run would fail."""


class CallFailed(FolkmootError):
    """A fault that outlasted the retries. Another call, or this one later, may succeed."""


class ContextFull(FolkmootError):
    """The prompt does not fit the model's context."""


class NoAnswer(FolkmootError):
    """The model gave no valid answer, even when asked again. The message is the reason."""

    mended: Sequence[Mending] = ()  # the replies that were sent back


class CapReached(FolkmootError):
    """A run has used all that its `max_calls` or `max_cost` allows."""

    def __init__(self, cap: Cap) -> None:
        super().__init__(cap)
        self.cap = cap

    def __str__(self) -> str:
        return f"The run has reached its {self.cap}. Raise that, then run the same command again."


CAPPED = [str(CapReached(cap)) for cap in CAPS]  # as the reason of a missing score


class BudgetSpent(FolkmootError):
    """The runs of a study have together used all that its cap allows."""
