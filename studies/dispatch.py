"""Sharing out the jobs, the limit on calls and the budget among workers."""

import asyncio
import math
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from folkmoot.models.errors import BudgetSpent
from folkmoot.models.limits import Limits, cap_met
from folkmoot.records.errors import FolkmootError
from folkmoot.records.outcome import Outcome
from folkmoot.records.study import CASTS
from folkmoot.studies.jobs import Done, Job, Worker
from folkmoot.studies.ledger import Ledger
from folkmoot.studies.progress import StudyProgress

MOST_FAILURES_UNANSWERED = 20  # runs, while the study has never had an answer to a call


class Dispatcher:
    def __init__(self, ledger: Ledger, concurrency: int) -> None:
        self._ledger = ledger
        self._concurrency = concurrency
        self._study = ledger.plan.study
        calls = [each.usage.calls for each in ledger.runs.values() if each.status == "complete"]
        guess = fmean(cell.setup.scenario.turn_limit for cell in ledger.plan.cells)
        calls_a_run = fmean(calls) if calls else guess
        self.progress = StudyProgress(len(ledger.runs), len(calls), ledger.usage, calls_a_run)

    async def carry_out(self, workers: Sequence[Worker]) -> None:
        """Try once what is not complete. Raises what stopped the study, if anything did."""
        ledger = self._ledger
        await self._finish(workers, ledger.castings_left(), lambda job: job)
        ready = []
        for cell, number in ledger.runs_left():
            cast = ledger.casts[cell.casting(number)[0]] if cell.needs_cast else None
            if cast and cast.status != "complete":
                ledger.runs[cell.run_name(number)] = Outcome(status="failed", error=cast.error)
                self.progress.failed += 1
            else:
                ready.append((cell, number))
        await self._finish(workers, ready, lambda run: ledger.job(*run))

    async def _finish[T](
        self, workers: Sequence[Worker], left: list[T], make: Callable[[T], Job | None]
    ) -> None:
        """Each worker spends its own share of the budget. What they leave is shared out again."""
        while left:
            left = await self._share_out(workers, left, make)

    async def _share_out[T](
        self, workers: Sequence[Worker], left: list[T], make: Callable[[T], Job | None]
    ) -> list[T]:
        shares = self._shares(min(len(workers), len(left)))
        self.progress.limits += shares
        under_way: dict[str, int] = {}
        settled: set[int] = set()

        def jobs() -> Iterator[Job]:
            for place, item in enumerate(left):
                job = make(item)
                assert job
                under_way[str(job.folder)] = place
                yield job

        def note(job: Job, done: Done) -> None:
            place = under_way.pop(str(job.folder))
            self._note(job, done.outcome)
            if done.outcome.status != "unfinished":
                settled.add(place)
            if done.halt and not isinstance(done.halt, BudgetSpent):
                raise done.halt

        queue, fair = jobs(), math.ceil(len(left) / len(shares))
        try:
            async with asyncio.TaskGroup() as group:
                for worker, limits in zip(workers, shares, strict=False):
                    group.create_task(worker.work(queue, min(fair, limits.concurrency), limits, note))
        except BaseExceptionGroup as errors:
            raise _first(errors) from None
        finally:
            for place in under_way.values():
                if job := make(left[place]):
                    self._ledger.note(job.folder, job.outcome_so_far())
        if not settled and not any(limits.spent.calls for limits in shares):
            self._check_cap()
            raise FolkmootError("The workers could not go on. Run the same command again.")
        return [item for place, item in enumerate(left) if place not in settled]

    def _check_cap(self) -> None:
        spent, study = self.progress.usage, self._study
        if cap := cap_met(spent.calls, spent.cost, study.max_calls, study.max_cost):
            raise BudgetSpent(
                f"The study has reached its {cap} of {getattr(study, cap):,g}. "
                f"To go on, run the same command with a higher --set {cap}=N."
            )

    def _shares(self, workers: int) -> list[Limits]:
        self._check_cap()
        spent, study = self.progress.usage, self._study
        calls = None if study.max_calls is None else study.max_calls - spent.calls
        workers = min(workers, self._concurrency, calls or workers)
        cost = None if study.max_cost is None else (study.max_cost - (spent.cost or 0)) / workers
        return [
            Limits((self._concurrency + place) // workers, calls and (calls + place) // workers, cost)
            for place in range(workers)
        ]

    def _note(self, job: Job, outcome: Outcome) -> None:
        self._ledger.note(job.folder, outcome)
        progress = self.progress
        if job.folder.parent.name == CASTS:
            return
        progress.failed += outcome.status == "failed"
        if progress.failed >= MOST_FAILURES_UNANSWERED and not progress.usage.calls:
            raise FolkmootError(
                f"Stopped, as {progress.failed} runs failed without any answer: {outcome.error}"
            )
        if outcome.status == "complete":
            progress.done += 1
            progress.calls_a_run += (outcome.usage.calls - progress.calls_a_run) / progress.done


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
