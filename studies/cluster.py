"""Workers on a Dask cluster. Only this process writes to the study's folder, so no run is saved twice."""

import asyncio
import logging
import pickle
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from itertools import islice
from typing import Any

from folkmoot.config.scenarios import VERSION
from folkmoot.models.limits import Limits, cap_met
from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.outcome import Outcome
from folkmoot.records.usage import Usage
from folkmoot.studies.bundle import Files, JobBundle, unpack
from folkmoot.studies.jobs import Done, Job, Note, allow_open_files, portable

CONNECTING = 10  # seconds to wait for the scheduler
JOINING = 60  # and for a worker, whenever there is none
LOOK_EVERY = 0.5
_warn = logging.getLogger("folkmoot").warning


@asynccontextmanager
async def cluster_workers(address: str) -> AsyncIterator[list[ClusterWorker]]:
    """A seat for each worker that the cluster now has."""
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise InputError("A cluster needs Dask. Install it with the extra: folkmoot[cluster].") from None
    try:
        client: Any = await Client(address, asynchronous=True, timeout=CONNECTING, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise InputError(f"'{address}' is no scheduler's address ({error}). Write tcp://HOST:PORT.") from None
    except OSError:
        raise FolkmootError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`."
        ) from None
    try:
        seats = await _count_workers(client, address)
        watch = asyncio.create_task(_watch(client, address))
        try:
            yield [ClusterWorker(client, watch) for _ in range(seats)]
        finally:
            watch.cancel()
    finally:
        with silence_logging_cmgr(logging.CRITICAL):  # of a lost scheduler, Dask logs a page of tracebacks
            await client.close()


async def _count_workers(client: Any, address: str) -> int:
    """Waits for one if there is none, but not for ever, as Dask would."""
    deadline = None
    while not (workers := await client.nthreads()):
        if deadline is None:
            deadline = time.monotonic() + JOINING
            _warn(f"The cluster has no workers. Waiting {JOINING} s for one: dask worker {address}")
        elif time.monotonic() > deadline:
            raise FolkmootError(
                f"The cluster has had no workers for {JOINING} s. Every run that came back is saved. "
                f"Start one with `dask worker {address}`, then run the same command again."
            )
        await asyncio.sleep(LOOK_EVERY)
    return len(workers)


async def _watch(client: Any, address: str) -> None:
    """Ends only with the error that the workers, or the scheduler, have gone."""
    while await _count_workers(client, address):
        await asyncio.sleep(LOOK_EVERY)


class ClusterWorker:
    """Keeps one batch on the cluster at a time. If its worker is lost, Dask hands the batch to another."""

    def __init__(self, client: Any, watch: asyncio.Task[None]) -> None:
        self._client = client
        self._watch = watch

    async def work(self, jobs: Iterator[Job], at_once: int, limits: Limits, note: Note) -> None:
        while (share := _what_is_left(limits)) and (batch := list(islice(jobs, at_once))):
            results, spent = await self._submit(JobBundle.pack(batch, share))
            limits.spent += spent
            for job, (_, files) in zip(batch, results, strict=True):
                unpack(files, job.folder)  # all of them first, since a note may stop the study
            for job, (done, _) in zip(batch, results, strict=True):
                note(job, done)

    async def _submit(self, bundle: JobBundle) -> tuple[list[tuple[Done, Files]], Usage]:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        task = self._client.submit(_on_worker, VERSION, portable(bundle), pure=False)
        answer = asyncio.ensure_future(task)
        try:
            await asyncio.wait([answer, self._watch], return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                await self._watch
            return answer.result()  # type: ignore[no-any-return]
        except KilledWorker:
            error = "Each worker that took this run's batch was lost. See the workers' logs."
            spent = (job.outcome_so_far().usage for job in bundle.jobs)
            lost = [Done(Outcome(status="failed", error=error, usage=usage)) for usage in spent]
            return [(done, {}) for done in lost], Usage()
        except ImportError as error:
            raise FolkmootError(f"A worker lacks a module ({error}). Install it there too.") from None
        except FutureCancelledError, OSError:
            raise FolkmootError("The cluster was lost. The same command goes on.") from None
        finally:
            answer.cancel()
            task.release()


def _what_is_left(limits: Limits) -> Limits | None:
    spent = limits.spent
    if cap_met(spent.calls, spent.cost, limits.max_calls, limits.max_cost):
        return None
    calls = limits.max_calls and limits.max_calls - spent.calls
    return Limits(limits.concurrency, calls, limits.max_cost and limits.max_cost - (spent.cost or 0))


def _on_worker(version: str, packed: bytes) -> tuple[list[tuple[Done, Files]], Usage]:
    from distributed import Status, get_worker

    if version != VERSION:
        raise FolkmootError(f"A worker has Folkmoot {VERSION}, not {version}. Install the same one on all.")
    allow_open_files()
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    bundle: JobBundle = pickle.loads(packed)

    def abandoned() -> bool:
        return task.state == "cancelled" or worker.status in (Status.closing, Status.closed)

    return bundle.carry_out(abandoned), bundle.limits.spent
