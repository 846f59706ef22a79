"""The one driver. It runs any work's graph, keeps the record saved, and puts its questions to a person."""

import asyncio
import inspect
import json
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, cast

from folkmoot.engine.blocking import wait_for
from folkmoot.engine.people import Question
from folkmoot.records.errors import FolkmootError
from folkmoot.records.journal import Call
from folkmoot.runner.open_run import OpenRun
from folkmoot.runner.work import State

if TYPE_CHECKING:
    from langgraph.types import Interrupt

    from folkmoot.models.limits import Limits

Ask = Callable[[Question], Any | Awaitable[Any]]
OnState = Callable[[State], object]

_QUICK_TO_SAVE = 100  # turns: each further hundred puts a second between saves
_UNWATCHED_SECONDS = 5  # between saves in a study, whose many runs share one processor


def ask_at_the_keyboard(question: Question) -> str:
    return input("\n".join([*question["heard"], question["text"], f"{question['to']}> "]))


def drive(current: OpenRun, ask: Ask = ask_at_the_keyboard, on_state: OnState | None = None) -> None:
    """The person is asked outside the event loop, where Ctrl-C and Jupyter's `input` work."""
    driver = Driver(current, on_state)
    while question := wait_for(driver.advance()):
        with _waiting_for(question):
            driver.answer(question, ask(question))


async def adrive(current: OpenRun, ask: Ask = ask_at_the_keyboard, on_state: OnState | None = None) -> None:
    driver = Driver(current, on_state)
    while question := await driver.advance():
        with _waiting_for(question):
            answer = ask(question)
            driver.answer(question, await answer if inspect.isawaitable(answer) else answer)


@contextmanager
def _waiting_for(question: Question) -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise FolkmootError(f"Left while waiting for {question['to']}. The same command goes on.") from None


class Driver:
    """`unwatched` work has nobody to answer it, and so needs no checkpoints to go on from."""

    def __init__(
        self,
        current: OpenRun,
        on_state: OnState | None = None,
        limits: Limits | None = None,
        unwatched: bool = False,
    ) -> None:
        from langgraph.checkpoint.memory import InMemorySaver

        from folkmoot.engine.context import RunContext
        from folkmoot.graphs.builder import knowing_our_types

        self._current, self._on_state, self._unwatched = current, on_state, unwatched
        self._context = RunContext(**vars(current.work.setup.objects), journal=current.journal, limits=limits)
        self._input: Any
        graph, self._input = current.work.start(current.run)
        self._resumes = not (unwatched or current.run.scenario.tables)  # checkpoints grow with each table
        self._graph = (
            graph if not self._resumes else graph.copy({"checkpointer": knowing_our_types(InMemorySaver())})
        )
        self._pause: Interrupt | None = None
        self._own_questions: Counter[int] = Counter()  # of users' code, by the length of the transcript
        self._saved_turns = current.run.turn_count
        self._next_save: asyncio.TimerHandle | None = None

    async def advance(self) -> Question | None:
        """Go on to the end, or to a question whose answer the journal does not hold."""
        while pause := await self._run_graph():
            if self._current.run.scenario.tables:
                raise FolkmootError("A table asked for a person's answer, which an assembly cannot wait for.")
            self._pause, question = pause, self._as_question(pause.value)
            if not (answered := self._current.journal.find(question["place"], _request(question))):
                self._current.save()
                return question
            self._resume(answered)
        return None

    def answer(self, question: Question, answer: Any) -> None:
        """Journal it, so that the person is not asked again on another day."""
        reply, form = (answer, None) if isinstance(answer, str) else (json.dumps(answer, default=str), "json")
        call = Call(place=question["place"], request=_request(question), reply=reply, model="human")
        call.finish_reason = form
        self._current.journal.add(call)
        self._resume(call)

    def _resume(self, answered: Call) -> None:
        from langgraph.types import Command

        assert self._pause
        answer = json.loads(answered.reply) if answered.finish_reason == "json" else answered.reply
        self._input = Command(resume={self._pause.id: answer})

    def _as_question(self, value: Any) -> Question:
        if isinstance(value, dict) and value.keys() == Question.__required_keys__:
            return cast(Question, value)
        self._own_questions[turns := len(self._current.run.turns)] += 1
        text = value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)
        return Question(
            to="You", heard=[], text=text, place=f"interrupt/{turns}/{self._own_questions[turns]}"
        )

    async def _run_graph(self) -> Interrupt | None:
        from langchain_core.runnables.config import var_child_runnable_config

        current, pauses = self._current, list["Interrupt"]()
        state: State = {}
        # Called from a node of another graph, it must not take up that graph's checkpoints.
        outer = var_child_runnable_config.set({**(var_child_runnable_config.get() or {}), "configurable": {}})
        try:
            async for values in self._graph.astream(
                self._input,
                {"configurable": {"thread_id": "run"}},
                context=self._context,
                stream_mode="values",
                durability="exit" if self._resumes else None,
            ):
                if "__interrupt__" in values:
                    pauses += values["__interrupt__"]
                    continue
                current.run = current.work.record(current.run, state := values, ended=False)
                self._save_new_turns()
                if self._on_state:
                    self._on_state(state)
        finally:
            var_child_runnable_config.reset(outer)
            if self._next_save:
                self._next_save.cancel()
                self._next_save = None
        if not pauses:
            current.run = current.work.record(current.run, state, ended=True)
        return pauses[0] if pauses else None

    def _save_new_turns(self) -> None:
        """So that a run which is killed shows its turns. A long record waits, as it takes longer to write."""
        if self._next_save or (turns := self._current.run.turn_count) == self._saved_turns:
            return
        if wait := max(turns // _QUICK_TO_SAVE, _UNWATCHED_SECONDS * self._unwatched):
            self._next_save = asyncio.get_running_loop().call_later(wait, self._save)
        else:
            self._save()

    def _save(self) -> None:
        self._next_save, self._saved_turns = None, self._current.run.turn_count
        with suppress(FolkmootError):  # the save at the end says so, if the disk is still full
            self._current.save()


def _request(question: Question) -> dict[str, str]:
    return {"to": question["to"], "question": question["text"]}
