"""The limit on calls in flight, which backs off when a server says so, and the cap that a study shares."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from folkmoot.models.errors import BudgetSpent, Cap
from folkmoot.records.errors import InputError
from folkmoot.records.usage import Usage


def cap_met(calls: int, cost: float | None, max_calls: int | None, max_cost: float | None) -> Cap | None:
    if max_calls is not None and calls >= max_calls:
        return "max_calls"
    if max_cost is None:
        return None
    if cost is None:
        raise InputError("max_cost cannot apply, since the cost of earlier calls is unknown. Use max_calls.")
    return "max_cost" if cost >= max_cost else None


class Limits:
    """Shared by the runs of a study, on one event loop at a time."""

    def __init__(
        self, concurrency: int = 16, max_calls: int | None = None, max_cost: float | None = None
    ) -> None:
        if concurrency < 1:
            raise InputError("concurrency must be at least 1.")
        self.concurrency = concurrency
        self.max_calls = max_calls
        self.max_cost = max_cost
        self.spent = Usage()
        self.allowed = float(concurrency)  # halves on a 429, and grows back with each answer
        self._holders = 0
        self._sent = 0
        self._cuts = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[int]:
        """Wait for a call's turn. What it yields is for `slow_down`."""
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        self._admit()
        try:
            await turn
            if cap := cap_met(self.spent.calls + self._sent, self.spent.cost, self.max_calls, self.max_cost):
                raise BudgetSpent(
                    f"The study has reached its {cap}. Raise that, then run the same command again."
                )
            self._sent += 1
            try:
                yield self._cuts
            finally:
                self._sent -= 1
        finally:
            if turn.done() and not turn.cancelled():
                self._holders -= 1
                self._admit()

    def answered(self, usage: Usage) -> None:
        self.spent += usage
        self.allowed = min(self.concurrency, self.allowed + 1 / self.allowed**0.5)

    def slow_down(self, cuts_at_start: int) -> None:
        """Halve the limit, once for all the calls that were in flight together."""
        if cuts_at_start == self._cuts:
            self._cuts += 1
            self.allowed = max(1, self.allowed / 2)

    def _admit(self) -> None:
        while self._waiting and self._holders < int(self.allowed):
            if not (turn := self._waiting.popleft()).cancelled():
                self._holders += 1
                turn.set_result(None)
