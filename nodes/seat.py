"""A seat: one participant, or the moderator, at one moment, with the means to ask their model."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, TypeVar

from pydantic import BaseModel

from folkmoot.models.caller import Message, Reply
from folkmoot.models.errors import ContextFull
from folkmoot.models.mend import mend_speech
from folkmoot.nodes.people import ask_person
from folkmoot.nodes.prompting import line
from folkmoot.nodes.session import Session
from folkmoot.nodes.view import window_start
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import Turn

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)


class Seat:
    """`name` is a persona's, or None for the moderator. `place` says where in the run its calls stand."""

    def __init__(self, session: Session, turns: Sequence[Turn], name: str | None, place: str) -> None:
        self.session = session
        self.scenario = scenario = session.scenario
        self.name = name
        self.place = place
        self.view = session.room.view(turns, name)
        self.label = self.view.label(name) if name else session.room.moderator
        self.model = _model_of(scenario, name)
        self.shrunk_window = _last_shrunk_window(scenario, turns, self.model)
        self._start = window_start(self.view.turns, self._window)

    @property
    def _window(self) -> int | None:
        return self.shrunk_window or (self.scenario.window if self.scenario.memory else None)

    @property
    def sees_from(self) -> int:
        """The id of the first turn that prompts hold verbatim."""
        return self.view.turns[self._start].id if self._start else 1

    @property
    def others(self) -> list[str]:
        """The labels of the other personas."""
        return [label for label in self.view.roster if label != self.label]

    def render(self, template: str, /, **values: Any) -> str:
        return self.session.templates.render(template, label=self.label, **values)

    def messages(self, task: str) -> list[Message]:
        return self.session.prompter.messages(self.view, self._start, task)

    async def say(self, task: str, step: str = "speech") -> Reply:
        """Free text, in answer to a task that follows the transcript and the seat's own card."""
        reply = await self._within_context(
            task,
            lambda messages: self.session.caller.say(
                messages,
                model=self.model,
                place=f"{self.place}/{step}",
                sampling=self.scenario.sampling,
                speaker=self.label,
                others=self._other_voices,
            ),
        )
        return replace(reply, text=self._without_own_name(reply.text))

    def own_words(self, text: str) -> str:
        """A turn that came inside a typed answer, mended as `say` mends free text."""
        return self._without_own_name(mend_speech(text, self.label, self._other_voices))

    @property
    def _other_voices(self) -> list[str]:
        return [*self.others, self.session.room.moderator] if self.name else self.others

    def _without_own_name(self, text: str) -> str:
        """A stranger's model knows the name that the others do not, and may put it in front."""
        me = self.view.me
        return (mend_speech(text, me.name, []) or text) if me and me.name != self.label else text

    async def ask(
        self,
        task: str,
        schema: type[M],
        step: str,
        *,
        check: Callable[[M], Any] | None = None,
        max_tokens: int = 400,
    ) -> M:
        """A typed answer. `check` raises ValueError to have it asked for again. Raises NoAnswer."""
        sampling = self.scenario.sampling
        sampling = sampling.model_copy(update={"max_tokens": max(max_tokens, sampling.max_tokens)})
        return await self._within_context(
            task,
            lambda messages: self.session.caller.ask(
                messages,
                schema,
                model=self.model,
                place=f"{self.place}/{step}",
                sampling=sampling,
                check=check,
            ),
        )

    def ask_person(self, question: str, step: str, read: Callable[[str], T]) -> T:
        """What `read` makes of the answer of the person in this seat."""
        lately = self.view.labelled_turns[-len(self.view.roster) :]
        unheard = list(takewhile(lambda turn: turn.speaker != self.label, reversed(lately)))
        heard = [line(turn.speaker, turn.kind, turn.text) for turn in reversed(unheard)]
        return ask_person(self.session.journal, f"{self.place}/{step}", self.label, question, read, heard)

    async def _within_context(self, task: str, call: Callable[[list[Message]], Awaitable[T]]) -> T:
        before = self.shrunk_window, self._start
        while True:
            try:
                return await call(self.messages(task))
            except ContextFull:
                shown = self.view.turns[self._start :]
                if len(shown) <= 1:
                    self.shrunk_window, self._start = before  # the transcript was not the cause
                    raise
                self.shrunk_window = sum(turn.tokens for turn in shown) * 3 // 4
                self._start = max(self._start + 1, window_start(self.view.turns, self._window))


def _model_of(scenario: Scenario, name: str | None) -> str:
    model = (scenario.persona(name).model if name else scenario.moderator_model) or scenario.model
    assert model, "a resolved scenario names its model"
    return model


def _last_shrunk_window(scenario: Scenario, turns: Sequence[Turn], model: str) -> int | None:
    shrunk = (turn for turn in reversed(turns) if turn.window)
    return next((turn.window for turn in shrunk if _model_of(scenario, turn.speaker) == model), None)
