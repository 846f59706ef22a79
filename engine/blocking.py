"""Calling async work from plain code."""

import asyncio
import weakref
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import closing
from threading import Thread, current_thread
from typing import Any


class LoopThread:
    """An event loop in a thread of its own, so that it also serves where one is running, as in Jupyter."""

    def __init__(self) -> None:
        self._loop, over = asyncio.new_event_loop(), asyncio.Event()
        thread = Thread(target=_serve, args=(self._loop, over), daemon=True)
        thread.start()
        self.close = weakref.finalize(self, _stop, self._loop, over, thread)

    def run[T](self, work: Coroutine[Any, Any, T]) -> T:
        outcome: Future[T] = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return outcome.result()
        finally:
            outcome.cancel()  # on Ctrl-C


def wait_for[T](work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, but also where a loop is already running."""
    if not _loop_is_running():
        return asyncio.run(work)
    with closing(LoopThread()) as loop:
        return loop.run(work)


def _serve(loop: asyncio.AbstractEventLoop, over: asyncio.Event) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.run(over.wait())


def _stop(loop: asyncio.AbstractEventLoop, over: asyncio.Event, thread: Thread) -> None:
    loop.call_soon_threadsafe(over.set)
    if thread is not current_thread():
        thread.join(timeout=5)  # bounded, since the garbage collector may call this from any thread


def _loop_is_running() -> bool:
    try:
        return bool(asyncio.get_running_loop())
    except RuntimeError:
        return False
