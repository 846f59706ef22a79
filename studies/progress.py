"""How a study stands. It changes as the work goes on, and may be read from another thread."""

import time
from dataclasses import dataclass, field

from folkmoot.models.limits import Limits
from folkmoot.records.text import counted
from folkmoot.records.usage import Usage


@dataclass
class StudyProgress:
    total: int
    done: int
    earlier: Usage  # of earlier sittings
    calls_a_run: float  # a guess, until runs have finished
    failed: int = 0
    limits: list[Limits] = field(default_factory=list)
    _first_seen: tuple[float, int] | None = None

    @property
    def usage(self) -> Usage:
        return sum((limits.spent for limits in list(self.limits)), self.earlier)

    def describe(self) -> str:
        usage = self.usage
        cost = "price unknown" if usage.cost is None else f"${usage.cost:,.4f}"
        line = f"{self.done:,} of {counted(self.total, 'run')} done, {self.failed:,} failed, "
        line += f"{counted(usage.calls, 'call')}, {cost}"
        seconds = self._seconds_left(usage.calls)
        return f"{line}, about {_span(seconds)} left" if seconds else line

    def _seconds_left(self, calls: int) -> float | None:
        """From the pace of the calls, since runs finish in waves."""
        if calls == self.earlier.calls or self.done + self.failed >= self.total:
            return None
        now = time.monotonic()
        since, calls_then = self._first_seen = self._first_seen or (now, calls)
        left = (self.total - self.failed) * self.calls_a_run - calls
        return left * (now - since) / (calls - calls_then) if calls > calls_then and left > 0 else None


def _span(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
