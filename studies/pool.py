"""Worker processes on this machine. Each has an event loop of its own, and ends when its input does."""

import asyncio
import os
import pickle
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress

from folkmoot.models.errors import BudgetSpent
from folkmoot.models.limits import Limits
from folkmoot.records.outcome import Outcome
from folkmoot.studies.jobs import Done, Job, Note, in_lanes, portable

_LENGTH = 8  # bytes, before each answer
# Imports make no garbage, so the collector waits until they are done.
_START = f"import gc; gc.disable(); from {__package__}.process import main; main()"


@asynccontextmanager
async def worker_processes(count: int) -> AsyncIterator[list[WorkerProcess]]:
    workers = [WorkerProcess() for _ in range(count)]
    try:
        yield workers
    finally:
        await asyncio.gather(*(worker.stop() for worker in workers))


class WorkerProcess:
    """It is sent a `Limits`, or a `Job` to carry out under the last one. See `process.py` for its side."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._waiting: dict[str, asyncio.Future[Done | None]] = {}
        self._limits = Limits()

    async def work(self, jobs: Iterator[Job], at_once: int, limits: Limits, note: Note) -> None:
        if self._process is None or self._listening.done():
            await self._start()
        self._limits = limits
        self._send(limits)
        await in_lanes(jobs, at_once, self._do, note)

    async def stop(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()
            await self._listening

    async def _start(self) -> None:
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", _START),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ
            | {"PYTHONPATH": os.pathsep.join(sys.path)},  # for plug-ins from the user's modules
            start_new_session=True,  # Ctrl-C goes to this process alone, which then ends the others in order
        )
        self._listening = asyncio.create_task(self._listen(self._process))

    def _send(self, message: Limits | Job) -> None:
        assert self._process and self._process.stdin
        self._process.stdin.write(portable(message))

    async def _do(self, job: Job) -> Done:
        if not self._listening.done():
            self._waiting[str(job.folder)] = asyncio.get_running_loop().create_future()
            self._send(job)
            if done := await self._waiting[str(job.folder)]:
                return done
        # As with a spent budget, its runs are shared out again, and their journals spare the calls made.
        return Done(Outcome(usage=job.outcome_so_far().usage), BudgetSpent("A worker process ended."))

    async def _listen(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdout
        with suppress(asyncio.IncompleteReadError):
            while True:
                size = int.from_bytes(await process.stdout.readexactly(_LENGTH))
                self._limits.spent, folder, done = pickle.loads(await process.stdout.readexactly(size))
                if folder and not (answer := self._waiting.pop(folder)).done():
                    answer.set_result(done)
        await process.wait()
        while self._waiting:
            if not (answer := self._waiting.popitem()[1]).done():
                answer.set_result(None)


def framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(_LENGTH) + data
