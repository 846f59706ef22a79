"""One run of a study, and a worker that carries such runs out in this process."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from pickle import PicklingError
from typing import Protocol

from folkmoot.models.errors import BudgetSpent, ModelUnusable
from folkmoot.models.limits import Limits
from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.outcome import Outcome
from folkmoot.runner.driver import Driver
from folkmoot.runner.open_run import open_run
from folkmoot.studies.work import StudyReflection, StudyWork

_OPEN_FILES = 10_240


@dataclass(frozen=True)
class Job:
    folder: Path
    work: StudyWork

    def outcome_so_far(self) -> Outcome:
        return Outcome.read(self.folder, reflected=isinstance(self.work, StudyReflection))


@dataclass(frozen=True)
class Done:
    outcome: Outcome
    halt: FolkmootError | None = None  # no fault of this run's: a spent budget, or what would fail them all


Note = Callable[[Job, Done], None]


class Worker(Protocol):
    async def work(self, jobs: Iterator[Job], at_once: int, limits: Limits, note: Note) -> None:
        """Take jobs, which other workers take too, until none is left or `limits` is spent.

        `limits.spent` is kept up to date.
        """


class ThisProcess:
    async def work(self, jobs: Iterator[Job], at_once: int, limits: Limits, note: Note) -> None:
        await in_lanes(jobs, at_once, lambda job: perform(job, limits), note)


def portable(work: object) -> bytes:
    """Plug-ins go by value, so that those from a notebook or a FILE.py reach another process."""
    import cloudpickle  # type: ignore[import-untyped]

    try:
        return bytes(cloudpickle.dumps(work))
    except (TypeError, PicklingError) as error:
        raise InputError(
            f"A plug-in or the embeddings cannot go to workers ({error}). Use one process."
        ) from None


def allow_open_files() -> None:
    """Each open run holds a lock and a socket, and macOS starts a process with room for only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def in_lanes(jobs: Iterator[Job], lanes: int, do: Callable[[Job], Awaitable[Done]], note: Note) -> None:
    """Only so many runs are open at a time, which keeps memory flat."""
    halted = False

    async def lane() -> None:
        nonlocal halted
        while not halted and (job := next(jobs, None)):
            done = await do(job)
            halted |= done.halt is not None
            note(job, done)

    async with asyncio.TaskGroup() as group:
        for _ in range(lanes):
            group.create_task(lane())


async def perform(job: Job, limits: Limits) -> Done:
    stop: FolkmootError | asyncio.CancelledError | None = None
    try:
        with open_run(job.folder, job.work, report=False) as current:
            try:
                if await Driver(current, limits=limits, unwatched=True).advance():
                    current.run.error = "It asked for a person's answer, which a study cannot wait for."
            except (BudgetSpent, ModelUnusable, InputError, asyncio.CancelledError) as error:
                stop = error
            except FolkmootError as error:
                current.run.error = str(error)
            except Exception as error:  # noqa: BLE001 (whatever is wrong with one run, the others go on)
                current.run.error = f"{type(error).__name__}: {error}"
    except FolkmootError as error:  # its folder cannot be read or written
        return Done(Outcome(status="failed", error=str(error)))
    if isinstance(stop, asyncio.CancelledError):
        raise stop
    return Done(job.work.outcome(current.run), stop)
