"""The one way to call a model."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from folkmoot.models.answers import read_answer
from folkmoot.models.errors import BudgetSpent, CallFailed, CapReached, ContextFull, NoAnswer
from folkmoot.models.limits import Limits, cap_met
from folkmoot.models.loops import loop_scope
from folkmoot.models.mend import mend_speech, whole_sentences, without_thinking
from folkmoot.models.providers import Connection, adopt, connect
from folkmoot.models.quirks import Message
from folkmoot.models.schemas import Schema, outline, schema_of
from folkmoot.models.sending import REFUSED, send
from folkmoot.prompts.templates import Templates
from folkmoot.records.base import derive_seed
from folkmoot.records.errors import InputError
from folkmoot.records.journal import Call, Journal
from folkmoot.records.persona import AGENT
from folkmoot.records.scenario import Sampling
from folkmoot.records.turn import ToolCall
from folkmoot.records.usage import Usage

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

__all__ = ["Caller", "Message", "Reply"]

T = TypeVar("T", bound=BaseModel)
Answer = TypeVar("Answer")

ATTEMPTS = 3


@dataclass(frozen=True)
class Reply:
    text: str
    truncated: bool = False
    tool_calls: Sequence[ToolCall] = ()


class Caller:
    """Makes the calls of one run, each of them once: what the journal holds is not asked again."""

    def __init__(
        self,
        seed: int,
        journal: Journal,
        *,
        templates: Templates,
        objects: Mapping[str, "BaseChatModel"] = {},
        max_calls: int | None = None,
        max_cost: float | None = None,
        limits: Limits | None = None,
    ) -> None:
        self._seed = seed
        self._journal = journal
        self._templates = templates
        self._objects = objects
        self._caps = (max_calls, max_cost)
        self._limits = limits
        self._adopted: dict[str, Connection] = {}
        self._in_flight = 0
        self._thinkers: set[str] = set()
        self._under_way: set[asyncio.Future[None]] = set()

    @property
    def usage(self) -> Usage:
        return self._journal.usage

    async def check_price(self, model: str) -> None:
        """A cap on cost that silently never applied would be worse than none."""
        if model.startswith(AGENT):
            raise InputError(f"max_cost cannot apply, since what {model} spends is unknown. Use max_calls.")
        if not model.startswith("local:") and (await self._connect(model)).price is None:
            raise InputError(
                f"max_cost cannot apply, since the price of {model} is unknown. "
                "Set FOLKMOOT_PRICE to INPUT,OUTPUT in US dollars a million tokens, or use max_calls."
            )

    async def say(
        self,
        messages: Sequence[Message],
        *,
        model: str,
        place: str,
        sampling: Sampling,
        speaker: str = "",
        others: Sequence[str] = (),
    ) -> Reply:
        """Free text, mended."""

        def read(text: str, call: Call) -> Reply:
            if not (speech := mend_speech(text, speaker, others)):
                raise ValueError("the reply held no words of the speaker's own")
            # A reply that ran on as someone else was cut off in their turn, not in this one.
            if call.finish_reason == "length" and mend_speech(text + "x", speaker, others) != speech:
                return Reply(whole_sentences(speech), truncated=True)
            return Reply(speech, tool_calls=tuple(call.tool_calls))

        return await self._until_valid(messages, model, place, sampling, None, read)

    async def ask(
        self,
        messages: Sequence[Message],
        schema: type[T],
        *,
        model: str,
        place: str,
        sampling: Sampling,
        check: Callable[[T], None] | None = None,
    ) -> T:
        """A typed answer. `check` may raise ValueError with a fault in plain words, to tell the model."""
        return await self.choose(
            messages, schema, checking(check), model=model, place=place, sampling=sampling
        )

    async def choose(
        self,
        messages: Sequence[Message],
        schema: type[T],
        take: Callable[[T], Answer],
        *,
        model: str,
        place: str,
        sampling: Sampling,
        typed: Callable[[str], Answer] | None = None,
    ) -> Answer:
        """What `take` makes of a typed answer, or `typed` of one that is plain text."""

        def read(text: str, call: Call) -> Answer:
            if typed and "{" not in text:
                return typed(text)
            return take(read_answer(text, schema, cut_off=call.finish_reason == "length"))

        wanted = schema_of(schema)
        messages = _with_note(messages, self._templates.render("retry/format", outline=outline(wanted)))
        return await self._until_valid(messages, model, place, sampling, wanted, read)

    async def _until_valid(
        self,
        messages: Sequence[Message],
        model: str,
        place: str,
        sampling: Sampling,
        schema: Schema | None,
        read: Callable[[str, Call], Answer],
    ) -> Answer:
        asked = list(messages)
        request: dict[str, Any] = {"model": model, "sampling": sampling.model_dump(exclude_none=True)}
        if schema:
            request["schema"] = schema
        places = [place, *(f"{place}#{attempt}" for attempt in range(2, ATTEMPTS + 1))]
        for attempt, here in enumerate(places, 1):
            call = await self._call(
                here, request | {"messages": asked, "seed": derive_seed(self._seed, here)}
            )
            text, cut_off = without_thinking(call.reply), call.finish_reason == "length"
            out_thought = cut_off and (not text or len(text) < len(call.reply.strip()) / 2)
            if out_thought:
                self._thinkers.add(model)
            if call.finish_reason == REFUSED:
                fault = "the model or its content filter refused to answer"
            elif out_thought and (not text or attempt == 1):
                fault = "the model spent all its tokens thinking"
            else:
                try:
                    if not text:
                        raise ValueError("the reply was empty")
                    return read(text, call)
                except ValueError as error:
                    fault = str(error).rstrip(".")
                note = self._templates.render("retry/again", fault=fault, json=bool(schema))
                asked = _with_note(messages, note)
        self._journal.unanswered += places
        raise NoAnswer(fault)

    async def _call(self, place: str, request: dict[str, Any]) -> Call:
        if found := self._journal.find(place, request):
            return found
        done = asyncio.get_running_loop().create_future()
        self._under_way.add(done)
        try:
            try:
                return await self._make(place, request)
            finally:
                self._under_way.remove(done)
                done.set_result(None)
        except (CapReached, BudgetSpent, CallFailed, ContextFull):
            # Raising cancels the calls gathered with this one, which are paid for: let them land first.
            if self._under_way:
                await asyncio.wait(self._under_way)
            raise

    async def _make(self, place: str, request: dict[str, Any]) -> Call:
        self._check_caps()
        limits = self._limits or await (await loop_scope()).once(Limits, _default_limits)
        if (self._caps[1], limits.max_cost) != (None, None):
            await self.check_price(request["model"])
        if (model := request["model"]).startswith(AGENT):
            from folkmoot.models.agents import call_agent

            async with limits.slot():
                with self._permit():
                    call = await call_agent(self._objects[model], place, request)
                limits.answered(call.usage)
        else:
            connection = await self._connect(model)
            connection.quirks.thinks |= model in self._thinkers
            call = await send(connection, place, request, limits, self._permit)
        self._journal.add(call)  # one short append, cheaper than a hop to a thread
        return call

    async def _connect(self, model: str) -> Connection:
        if model not in self._objects:
            return await connect(model)
        if model not in self._adopted:
            self._adopted.setdefault(model, await asyncio.to_thread(adopt, model, self._objects[model]))
        return self._adopted[model]

    def _check_caps(self) -> None:
        if cap := cap_met(self.usage.calls + self._in_flight, self.usage.cost, *self._caps):
            raise CapReached(cap)

    @contextmanager
    def _permit(self) -> Iterator[None]:
        self._check_caps()
        self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1


def checking(check: Callable[[T], object] | None) -> Callable[[T], T]:
    def checked(answer: T) -> T:
        if check:
            check(answer)
        return answer

    return checked


async def _default_limits() -> Limits:
    return Limits()


def _with_note(messages: Sequence[Message], note: str) -> list[Message]:
    """The note goes at the very end, so that a server's cached prefix still holds."""
    *earlier, last = messages
    if last["role"] != "user":
        return [*messages, {"role": "user", "content": note}]
    return [*earlier, {"role": "user", "content": f"{last['content']}\n\n{note}"}]
