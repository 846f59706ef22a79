"""A sitting: one stretch of work on a run's folder. It holds the lock, and saves however the work ends."""

import inspect
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from folkmoot.nodes.people import Question, note_answer
from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.journal import Journal
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.runner.blocking import wait_for
from folkmoot.runner.folder import locked

if TYPE_CHECKING:
    from folkmoot.memory.recall import Memory

Ask = Callable[[Question], str | Awaitable[str]]
Work = Callable[[], Awaitable[Question | None]]


def ask_at_the_keyboard(question: Question) -> str:
    return input("\n".join([*question["heard"], question["text"], f"{question['to']}> "]))


@dataclass
class Sitting:
    folder: Path
    run: Run  # the work changes it as it goes
    journal: Journal
    memory: "Memory | None" = None  # kept while a person is asked, or every answer would index it all again

    def save(self) -> None:
        self.run.usage = self.journal.usage
        self.run.save(self.folder)

    def carry_out(self, work: Work, ask: Ask) -> None:
        """Do the work, and again after each question for a person, until it has none.

        The person is asked outside the event loop, where Ctrl-C and Jupyter's `input` work.
        """

        async def step() -> Question | None:
            return await work()

        while question := wait_for(step()):
            with self._waiting_for(question):
                note_answer(self.journal, question, str(ask(question)))

    async def acarry_out(self, work: Work, ask: Ask) -> None:
        while question := await work():
            with self._waiting_for(question):
                answer = ask(question)
                note_answer(self.journal, question, await answer if inspect.isawaitable(answer) else answer)

    @contextmanager
    def _waiting_for(self, question: Question) -> Iterator[None]:
        self.save()
        try:
            yield
        except EOFError:
            raise FolkmootError(
                f"Left while waiting for {question['to']}. The same command goes on."
            ) from None


@contextmanager
def sitting(folder: Path, take_up: Callable[[Run | None], Run], *, report: bool = True) -> Iterator[Sitting]:
    """`take_up` gets the folder's record, if it has one, and gives the record to work on or refuses."""
    with locked(folder):
        saved = Run.read(folder) if (folder / RUN_FILE).exists() else None
        if saved is None and (folder / "report.html").exists():
            raise InputError(f"{folder} holds a report that is not a run's. Use another --out.")
        current = Sitting(folder, take_up(saved), Journal(folder))
        current.save()
        try:
            yield current
        except BaseException as error:
            if current.run.status == "incomplete":
                current.run.error = str(error) if isinstance(error, FolkmootError) else "Interrupted."
            raise
        finally:
            current.save()
            current.journal.pack()
            if report and (current.run.turns or current.run.status == "complete"):
                from folkmoot.reports.html import write_report

                write_report(current.run, folder)
