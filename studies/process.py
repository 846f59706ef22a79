"""A worker process of `pool.py`: it reads jobs, and answers with what it has spent and what is done."""

import asyncio
import gc
import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from typing import BinaryIO

from folkmoot.models.limits import Limits
from folkmoot.studies.jobs import Job, perform
from folkmoot.studies.pool import framed

HEARTBEAT = 0.25  # seconds between reports of what has been spent
GRACE = 3  # seconds in which to save the open runs, once the input has ended


class Process:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers
        self._limits = Limits()
        self._tasks: set[asyncio.Task[None]] = set()
        self._ended = asyncio.Event()

    async def serve(self) -> None:
        threading.Thread(target=self._read, args=(asyncio.get_running_loop(),), daemon=True).start()
        import folkmoot.graphs.deliberation  # noqa: F401 (now, while a parent that has gone can end this at once)

        gc.freeze()
        gc.set_threshold(50_000)  # at Python's own, collecting takes a tenth of the time
        gc.enable()
        while not self._ended.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ended.wait(), HEARTBEAT)
            if self._tasks:
                self._answer(None, None)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        try:
            # The input ends when the parent closes it, or has gone, even by `kill -9`.
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    loop.call_soon_threadsafe(self._take, pickle.load(sys.stdin.buffer))
            if self._tasks:
                loop.call_soon_threadsafe(self._ended.set)
                time.sleep(GRACE)
        except Exception as error:  # noqa: BLE001 (unpickling imports the user's modules)
            print(f"A worker could not read its job: {error!r}", file=sys.stderr, flush=True)
        os._exit(0)

    def _take(self, message: Limits | Job) -> None:
        if isinstance(message, Limits):
            self._limits = message
        else:
            self._tasks.add(task := asyncio.create_task(self._perform(message)))
            task.add_done_callback(self._tasks.discard)

    async def _perform(self, job: Job) -> None:
        self._answer(str(job.folder), await perform(job, self._limits))

    def _answer(self, folder: str | None, done: object) -> None:
        with suppress(BrokenPipeError):
            self._answers.write(framed((self._limits.spent, folder, done)))
            self._answers.flush()


def _loop() -> asyncio.AbstractEventLoop:
    """uvloop saves a twentieth of a busy worker's time, and has no build for Windows."""
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a plug-in may print
    asyncio.run(Process(answers).serve(), loop_factory=_loop)
    sys.stdout.flush()
    os._exit(0)  # the reading thread may hold the lock of stdin
