"""What belongs to one event loop, and ends with it."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable
from contextlib import AsyncExitStack
from typing import Any, cast


class LoopScope:
    def __init__(self) -> None:
        self.cleanup = AsyncExitStack()
        self._values: dict[Hashable, Any] = {}
        self._making: dict[Hashable, asyncio.Lock] = {}
        self.lifetime = self._live(asyncio.get_running_loop())

    async def once[T](self, key: Hashable, make: Callable[[], Awaitable[T]]) -> T:
        """The value under this key, made by whoever needs it first."""
        if key not in self._values:
            async with self._making.setdefault(key, asyncio.Lock()):
                if key not in self._values:
                    self._values[key] = await make()
        return cast(T, self._values[key])

    async def _live(self, loop: asyncio.AbstractEventLoop) -> AsyncGenerator[None]:
        # A loop closes its async generators as it shuts down: asyncio's only hook for that moment.
        try:
            yield
        finally:
            del _scopes[loop]
            await self.cleanup.aclose()


_scopes: dict[asyncio.AbstractEventLoop, LoopScope] = {}


async def loop_scope() -> LoopScope:
    loop = asyncio.get_running_loop()
    if loop not in _scopes:
        _scopes[loop] = LoopScope()
        await anext(_scopes[loop].lifetime)
    return _scopes[loop]
