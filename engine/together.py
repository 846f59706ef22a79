"""Running calls that do not depend on each other."""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import TypeVar

T = TypeVar("T")


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """The results in order. A failure waits for the rest to finish, since their calls are paid for."""
    pending = list(work)
    if len(pending) == 1:
        return [await pending[0]]
    results: list[T] = []
    for outcome in await asyncio.gather(*pending, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results
