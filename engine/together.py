"""Running calls that do not depend on each other."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable


async def together[T](work: Iterable[Awaitable[T]]) -> list[T]:
    """The results in order. A failure waits for the rest to finish, since their calls are paid for."""
    from langgraph.errors import GraphInterrupt

    pending = list(work)
    if len(pending) == 1:
        return [await pending[0]]
    results: list[T] = []
    outcomes = await asyncio.gather(*pending, return_exceptions=True)
    if pauses := [each for each in outcomes if isinstance(each, GraphInterrupt)]:
        # As one, so that LangGraph wants to be told which of them an answer is for.
        raise GraphInterrupt([question for each in pauses for question in each.args[0]])
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results


async def map_together[A, T](
    items: Iterable[A], work: Callable[[A], Awaitable[T]], at_once: int = 32
) -> list[T]:
    """As `together`, for any number of items. After a failure no more are begun."""
    waiting, results = list(enumerate(items))[::-1], dict[int, T]()

    async def worker() -> None:
        try:
            while waiting:
                place, item = waiting.pop()
                results[place] = await work(item)
        finally:
            waiting.clear()

    await together(worker() for _ in range(at_once))
    return [results[place] for place in sorted(results)]
