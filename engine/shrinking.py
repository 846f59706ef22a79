"""Trying again with less, where a server finds a prompt too long."""

from collections.abc import Awaitable, Callable

from folkmoot.models.errors import ContextFull


async def or_shorter[T](
    work: Awaitable[T], tokens: int, least: int, again: Callable[[int], Awaitable[T]]
) -> T:
    """`work` shows `tokens` of transcript. If they do not fit, `again` gets room for two thirds of them."""
    try:
        return await work
    except ContextFull:
        if tokens <= least:
            raise
    return await again(tokens * 2 // 3)
