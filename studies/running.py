"""Running a study in its folder."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from folkmoot.config.scenarios import changes_from
from folkmoot.engine.blocking import wait_for
from folkmoot.models.errors import BudgetSpent
from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.text import counted
from folkmoot.reports import html
from folkmoot.reports.progress import doing
from folkmoot.runner.folder import locked
from folkmoot.runner.saved import SavedStudy
from folkmoot.studies.dispatch import Dispatcher
from folkmoot.studies.jobs import ThisProcess, Worker, allow_open_files, portable
from folkmoot.studies.ledger import Ledger
from folkmoot.studies.planning import StudyPlan, plan_study
from folkmoot.studies.pool import worker_processes
from folkmoot.studies.reading import StudySource

CONCURRENCY = 16
EMBEDDED_CONCURRENCY = 2  # it answers one call at a time, and more runs would only push out its cache
MAX_CONCURRENCY = 2_000
MAX_WORKERS = 256


@dataclass(frozen=True)
class Means:
    """Where the runs are carried out, and how many calls may be in flight in all."""

    concurrency: int | None = None
    workers: int = 1
    cluster: str | None = None

    def __post_init__(self) -> None:
        if self.concurrency is not None and not 1 <= self.concurrency <= MAX_CONCURRENCY:
            raise InputError(f"concurrency must be from 1 to {MAX_CONCURRENCY:,}.")
        if not 1 <= self.workers <= MAX_WORKERS:
            raise InputError(f"workers must be from 1 to {MAX_WORKERS}.")
        if self.cluster and self.workers > 1:
            raise InputError("Give workers or a cluster, not both: a cluster has workers of its own.")

    def check(self, plan: StudyPlan) -> None:
        """Refuse what cannot go to another process, or would take a key there."""
        for cell in plan.cells if self.cluster or self.workers > 1 else ():
            if models := cell.setup.objects.models:
                raise InputError(
                    f"The chat model {min(models)} cannot go to workers. "
                    "Give it by name, such as openai:NAME, or use one process."
                )
            portable(cell.setup.objects)


def run_study(
    study: StudySource,
    *,
    out: str | Path | None = None,
    concurrency: int | None = None,
    workers: int = 1,
    cluster: str | None = None,
    **changes: Any,
) -> SavedStudy:
    """Run a study and save it, or go on with it if its folder holds part of it.

    `study` is a preset's name, a YAML file or a dict. Any other keyword changes a key of the study, as in
    `replicates=3`, or of all its scenarios, as in `rounds=2`. Failed runs and a spent budget raise nothing:
    see the result's `record.status`.
    """
    return wait_for(
        arun_study(study, out=out, concurrency=concurrency, workers=workers, cluster=cluster, **changes)
    )


async def arun_study(
    study: StudySource,
    *,
    out: str | Path | None = None,
    concurrency: int | None = None,
    workers: int = 1,
    cluster: str | None = None,
    **changes: Any,
) -> SavedStudy:
    """The async twin of `run_study`."""
    means = Means(concurrency, workers, cluster)
    ledger = Ledger.find(plan_study(study, *changes_from(changes)), out)
    return await carry_out(ledger, means)


async def carry_out(ledger: Ledger, means: Means) -> SavedStudy:
    plan, folder = ledger.plan, ledger.folder
    record = plan.record
    means.check(plan)
    embedded = plan.is_embedded and not means.cluster
    dispatcher = Dispatcher(ledger, means.concurrency or (EMBEDDED_CONCURRENCY if embedded else CONCURRENCY))
    allow_open_files()
    with locked(folder):
        ledger.save()
        try:
            if left := len(ledger.runs_left()):
                with doing(dispatcher.progress.describe):
                    async with _workers(plan, means, left) as workers:
                        await dispatcher.carry_out(workers)
        except BudgetSpent as spent:
            record.error = str(spent)
        except BaseException as error:
            record.error = str(error) if isinstance(error, FolkmootError) else "Interrupted."
            raise
        finally:
            results = _save(ledger)
        await asyncio.to_thread(html.write_study_report, results)
    return results


@asynccontextmanager
async def _workers(plan: StudyPlan, means: Means, runs: int) -> AsyncIterator[Sequence[Worker]]:
    if means.cluster:
        from folkmoot.studies.cluster import cluster_workers

        async with cluster_workers(means.cluster) as seats:
            yield seats
    elif (count := min(means.workers, runs)) > 1 and not plan.is_embedded:
        async with worker_processes(count) as processes:
            yield processes
    else:  # the embedded model's server uses every core, and each process would start one
        yield [ThisProcess()]


def _save(ledger: Ledger) -> SavedStudy:
    record = ledger.plan.record
    results = SavedStudy(ledger.folder, record, ledger.runs)
    if results.count("complete") == len(record.slots):
        record.status, record.error = "complete", None
    elif not record.error:
        record.error = f"{counted(results.count('failed'), 'run')} failed. The same command tries again."
    ledger.save()
    results.write_scores()
    return results
