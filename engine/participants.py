"""A participant at one moment: what they can see, and the one way to have them speak or choose."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NoReturn

from pydantic import BaseModel

from folkmoot.engine.context import Engine
from folkmoot.engine.messages import line
from folkmoot.engine.people import ask_person
from folkmoot.engine.shrinking import or_shorter
from folkmoot.engine.together import together
from folkmoot.engine.visibility import window_start
from folkmoot.models.caller import Message, Reply, checking
from folkmoot.models.errors import ContextFull
from folkmoot.models.mend import IS_A_MACHINE, mend
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import Turn

if TYPE_CHECKING:
    from folkmoot.memory.sources import Source

BRIEFING_ROOM = 3000  # tokens, or half the window if that is more


@dataclass(frozen=True)
class AnswerForm[M: BaseModel, T]:
    """Either reader raises ValueError to have the answer asked for again."""

    schema: type[M]
    read: Callable[[M], T]  # a model fills in the schema
    typed: Callable[[str], T]  # a person types a line
    max_tokens: int = 400


class Participant(ABC):
    """`name` is a persona's, or None for the moderator. `place` says where in the run its calls stand."""

    def __init__(self, engine: Engine, turns: Sequence[Turn], name: str | None, place: str) -> None:
        self.engine = engine
        self.scenario = scenario = engine.scenario
        self.turns = turns
        self.name = name
        self.place = place
        self.view = engine.visibility.view(turns, name)
        self.label = self.view.label(name) if name else engine.visibility.moderator
        self.model = _model_of(scenario, name)
        self.shrunk_window = _last_shrunk_window(scenario, turns, self.model)
        self._start = window_start(self.view.turns, self._window)

    @abstractmethod
    async def say(self, task: str, step: str = "speech") -> Reply:
        """Free text, in answer to a task that follows the transcript and their own card."""

    @abstractmethod
    async def choose[T, M: BaseModel](self, task: str, step: str, form: AnswerForm[M, T]) -> T:
        """An answer in that form. Raises NoAnswer."""

    @property
    def _window(self) -> int | None:
        windows = (self.shrunk_window, self.scenario.window if self.scenario.memory else None)
        return min(filter(None, windows), default=None)

    @property
    def sees_from(self) -> int:
        """The id of the first turn that prompts hold verbatim."""
        return self.view.turns[self._start].id if self._start else 1

    @property
    def others(self) -> list[str]:
        """The labels of the other personas."""
        return [label for label in self.view.roster if label != self.label]

    def render(self, template: str, /, **values: Any) -> str:
        return self.engine.templates.render(template, label=self.label, **values)

    def ask_person[T](self, question: str, step: str, read: Callable[[str], T]) -> T:
        """What `read` makes of the answer of the person who plays this part."""
        lately = self.view.labelled_turns[-len(self.view.roster) :]
        unheard = list(takewhile(lambda turn: turn.speaker != self.label, reversed(lately)))
        heard = [line(turn.speaker, turn.kind, turn.text) for turn in reversed(unheard) if not turn.failed]
        return ask_person(f"{self.place}/{step}", self.label, question, read, heard)


class Person(Participant):
    async def say(self, task: str, step: str = "speech") -> Reply:
        return Reply(self.ask_person(task, step, str))

    async def choose[T, M: BaseModel](self, task: str, step: str, form: AnswerForm[M, T]) -> T:
        return self.ask_person(task, step, form.typed)


class ModelParticipant(Participant):
    """One whom a model plays."""

    def messages(self, task: str, briefings: Sequence[Source] = ()) -> list[Message]:
        return self.engine.prompter.messages(self.view, self._start, task, briefings)

    async def briefings(self) -> list[Source]:
        """Those that their prompts hold whole."""
        if not (self.scenario.briefing or (self.view.me and self.view.me.briefing)):
            return []
        room = max(BRIEFING_ROOM, self.scenario.window // 2)
        return (await self.engine.memory()).given_whole(self.name, min(room, self.shrunk_window or room))

    async def say(self, task: str, step: str = "speech", tools: Sequence[dict[str, Any]] = ()) -> Reply:
        reply = await self._within_context(
            task,
            lambda messages: self.engine.caller.say(
                messages,
                model=self.model,
                place=f"{self.place}/{step}",
                sampling=self.scenario.sampling,
                speaker=self.label,
                others=self._other_voices,
                in_character=self.plays_a_person,
                tools=tools,
            ),
        )
        return self._without_own_name(reply)

    async def choose[T, M: BaseModel](self, task: str, step: str, form: AnswerForm[M, T]) -> T:
        sampling = self.scenario.sampling
        sampling = sampling.model_copy(update={"max_tokens": max(form.max_tokens, sampling.max_tokens)})
        return await self._within_context(
            task,
            lambda messages: self.engine.caller.choose(
                messages,
                form.schema,
                form.read,
                model=self.model,
                place=f"{self.place}/{step}",
                sampling=sampling,
                typed=self._plain_answers(form),
            ),
        )

    def _plain_answers[T, M: BaseModel](self, form: AnswerForm[M, T]) -> Callable[[str], T] | None:
        return None

    async def ask[M: BaseModel](
        self,
        task: str,
        schema: type[M],
        step: str,
        *,
        check: Callable[[M], Any] | None = None,
        max_tokens: int = 400,
    ) -> M:
        """A typed answer. `check` raises ValueError to have it asked for again. Raises NoAnswer."""
        return await self.choose(task, step, AnswerForm(schema, checking(check), _no_json, max_tokens))

    async def weigh(self, task: str, questions: Sequence[str], step: str) -> dict[str, float]:
        """How likely the answer to each question is yes. The task says what their names mean."""
        place = f"{self.place}/{step}"
        return await self._within_context(
            task,
            lambda messages: self.engine.caller.weigh(messages, questions, model=self.model, place=place),
        )

    def own_words(self, text: str, most_tokens: int | None = None) -> Reply:
        """A turn that came inside a typed answer, mended as `say` mends free text."""
        return self._without_own_name(mend(text, self.label, self._other_voices, most_tokens=most_tokens))

    @property
    def plays_a_person(self) -> bool:
        me = self.view.me
        return not (me and (me.agent or IS_A_MACHINE.search(me.role) or IS_A_MACHINE.search(me.name)))

    @property
    def _other_voices(self) -> list[str]:
        return [*self.others, self.engine.visibility.moderator] if self.name else self.others

    def _without_own_name(self, reply: Reply) -> Reply:
        """A stranger's model knows the name that the others do not, and may put it in front."""
        me = self.view.me
        if not me or me.name == self.label or not (again := mend(reply.text, me.name, [])).text:
            return reply
        return replace(reply, text=again.text, mended=[*reply.mended, *again.mended])

    async def _within_context[T](self, task: str, call: Callable[[list[Message]], Awaitable[T]]) -> T:
        async def within(window: int) -> T:
            before = self.shrunk_window, self._start
            self.shrunk_window = window
            self._start = max(self._start + (len(shown) > 1), window_start(self.view.turns, window))
            try:
                return await self._within_context(task, call)
            except ContextFull:
                self.shrunk_window, self._start = before  # the transcript was not the cause
                raise

        shown = [turn.tokens for turn in self.view.turns[self._start :]]
        briefings = await self.briefings()
        # Briefings that are longer than the smaller window are recalled from then on.
        held = max(sum(shown), sum(each.tokens for each in briefings))
        held = min(held, self.shrunk_window or held)
        least = 0 if briefings else sum(shown[-1:])
        return await or_shorter(call(self.messages(task, briefings)), held, least, within)


class AgentParticipant(ModelParticipant):
    """A user's own agent, which may answer a form as a model does or as a person does."""

    def _plain_answers[T, M: BaseModel](self, form: AnswerForm[M, T]) -> Callable[[str], T] | None:
        return lambda text: form.typed(self.own_words(text).text)


def participant_for(engine: Engine, turns: Sequence[Turn], name: str, place: str) -> Participant:
    """Whoever plays this persona."""
    persona = engine.scenario.persona(name)
    kind = Person if persona.human else AgentParticipant if persona.agent else ModelParticipant
    return kind(engine, turns, name, place)


async def each_of[T](
    participants: Sequence[Participant], work: Callable[[Participant], Awaitable[T]]
) -> list[T]:
    """The work of each, apart and at once. People come first, since an interrupt starts the node again."""
    done: dict[Participant, T] = {each: await work(each) for each in participants if isinstance(each, Person)}
    others = [each for each in participants if each not in done]
    done |= zip(others, await together(map(work, others)), strict=True)
    return [done[each] for each in participants]


def _no_json(text: str) -> NoReturn:
    raise ValueError("the answer is unreadable: it holds no JSON object")


def _model_of(scenario: Scenario, name: str | None) -> str:
    persona = scenario.persona(name) if name else None
    model: str | None = (
        persona.agent or persona.model if persona else scenario.moderator_model
    ) or scenario.model
    assert model, "a resolved scenario names its model"
    return model


def _last_shrunk_window(scenario: Scenario, turns: Sequence[Turn], model: str) -> int | None:
    shrunk = (turn for turn in reversed(turns) if turn.window)
    return next((turn.window for turn in shrunk if _model_of(scenario, turn.speaker) == model), None)
