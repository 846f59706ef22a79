"""The one way to call a model."""

import asyncio
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from folkmoot.models.answers import read_answer
from folkmoot.models.connections import Connection, adopt, connect
from folkmoot.models.errors import BudgetSpent, CallFailed, CapReached, ContextFull, NoAnswer
from folkmoot.models.limits import Limits, cap_met
from folkmoot.models.loops import loop_scope
from folkmoot.models.mend import Reply, mend, speaks_as_an_assistant
from folkmoot.models.probabilities import ALONE
from folkmoot.models.providers.catalogue import is_embedded
from folkmoot.models.quirks import Message
from folkmoot.models.schemas import bounded, outline, schema_of
from folkmoot.models.thinking import without_thinking
from folkmoot.prompts.templates import Templates
from folkmoot.records.base import derive_seed
from folkmoot.records.errors import InputError
from folkmoot.records.journal import BROKEN, CUT_OFF, OUT_THOUGHT, REFUSED, Call, Journal
from folkmoot.records.persona import AGENT
from folkmoot.records.scenario import Sampling
from folkmoot.records.turn import Mending
from folkmoot.records.usage import Usage

__all__ = ["Caller", "Message", "Reply"]


ATTEMPTS = 3
_ENDED_BADLY = {
    REFUSED: "the model or its content filter refused to answer",
    OUT_THOUGHT: "the model spent all its tokens thinking",
    BROKEN: "the provider failed before the reply was finished",
}
_YES_OR_NO = re.compile(r"\W*(?:answer\W+)?(yes|no)\b", re.IGNORECASE)
_EMPTY = "the reply was empty"
SILENCES = (_EMPTY, _ENDED_BADLY[BROKEN])  # faults that say nothing of what a model can do


class Caller:
    """Makes the calls of one run, each of them once: what the journal holds is not asked again."""

    def __init__(
        self,
        seed: int,
        journal: Journal,
        *,
        templates: Templates,
        objects: Mapping[str, Any] = {},
        max_calls: int | None = None,
        max_cost: float | None = None,
        limits: Limits | None = None,
        within: str = "",
    ) -> None:
        self._seed = seed
        self._journal = journal
        self._templates = templates
        self._objects = objects
        self._caps = (max_calls, max_cost)
        self._limits = limits
        self._within = within
        self._under_way: set[asyncio.Future[None]] = set()

    @property
    def usage(self) -> Usage:
        return self._journal.usage

    def retract_unanswered(self, within: str = "") -> None:
        self._journal.retract_unanswered(self._within + within)

    async def check_price(self, model: str) -> None:
        """A cap on cost that silently never applied would be worse than none."""
        if model.startswith(AGENT):
            raise InputError(f"max_cost cannot apply, since what {model} spends is unknown. Use max_calls.")
        if not is_embedded(model) and (await self._connect(model)).price is None:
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
        in_character: bool = False,
        tools: Sequence[dict[str, Any]] = (),
    ) -> Reply:
        """Free text, mended. With `tools` it may be calls of them instead."""
        sent_back: list[Mending] = []
        doubtful: list[Reply] = []

        def read(text: str, call: Call) -> Reply:
            if tools and call.tool_calls:
                return Reply("", tool_calls=call.tool_calls)
            most = sampling.max_tokens if call.room_to_think else None
            cut_off, prompt = call.finish_reason == CUT_OFF, messages[-1]["content"]
            reply = mend(call.reply, speaker, others, cut_off=cut_off, most_tokens=most, prompt=prompt)
            reply.tool_calls, reply.mended[:0] = call.tool_calls, sent_back
            if not reply.text:
                why, fault = "said as someone else", "the reply held no words of the speaker's own"
            elif in_character and speaks_as_an_assistant(reply.text):
                why, fault = "out of character", self._templates.render("retry/character", speaker=speaker)
            elif reply.unclear and not doubtful:  # once: after that, it is read as seems likelier
                why, fault = "unclear who speaks", self._templates.render("retry/voice", label=reply.unclear)
                doubtful.append(reply)
            else:
                return reply
            sent_back.append(Mending(why=f"{why}, and asked for again", text=text))
            raise ValueError(fault)

        try:
            return await self._until_valid(messages, model, place, sampling, read, tools=list(tools))
        except NoAnswer as error:
            if doubtful:
                return doubtful[0]
            error.mended = sent_back
            raise

    async def ask[T: BaseModel](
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

    async def choose[T: BaseModel, Answer](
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
            bounds = bounded(wanted, sampling.max_tokens) if call.bounded else None
            return take(read_answer(text, schema, cut_off=call.finish_reason == CUT_OFF, bounds=bounds))

        wanted = schema_of(schema)
        return await self._until_valid(messages, model, place, sampling, read, schema=wanted)

    async def weigh(
        self, messages: Sequence[Message], questions: Sequence[str], *, model: str, place: str
    ) -> dict[str, float]:
        """The probability of yes to each named question, or 0 or 1 from a server that gives none."""
        schema = _yes_or_no(tuple(questions))

        def read(text: str, call: Call) -> dict[str, float]:
            answer = read_answer(text, schema, cut_off=call.finish_reason == CUT_OFF)
            return {name: call.probabilities.get(name, float(said == "yes")) for name, said in answer}

        sampling = Sampling(temperature=0, max_tokens=40 + 15 * len(questions))
        form = {"schema": schema_of(schema), "logprobs": True}
        return await self._until_valid(messages, model, place, sampling, read, **form)

    async def yes_or_no(
        self, messages: Sequence[Message], *, model: str, place: str, sampling: Sampling
    ) -> float | bool:
        """As `weigh`, in one word for one question. A bool is from a server without probabilities."""

        def read(text: str, call: Call) -> float | bool:
            if not (said := _YES_OR_NO.match(text)):
                raise ValueError("the answer must be the one word Yes or No")
            return call.probabilities.get(ALONE, said[1].lower() == "yes")

        sampling = sampling.model_copy(update={"max_tokens": 16})  # the least that every provider takes
        return await self._until_valid(messages, model, place, sampling, read, logprobs=True)

    async def _until_valid[Answer](
        self,
        messages: Sequence[Message],
        model: str,
        place: str,
        sampling: Sampling,
        read: Callable[[str, Call], Answer],
        **form: Any,
    ) -> Answer:
        """`form` is the request's `schema` or its `tools`, and whether it asks for `logprobs`."""
        if wanted := form.get("schema"):
            messages = _with_note(messages, self._templates.render("retry/format", outline=outline(wanted)))
        asked, more_room = list(messages), False
        request = {"model": model, "sampling": sampling.model_dump(exclude_none=True)}
        request |= {key: value for key, value in form.items() if value}
        place = self._within + place
        places = [place, *(f"{place}#{attempt}" for attempt in range(2, ATTEMPTS + 1))]
        for here in places:
            seed = derive_seed(self._seed, here)
            call = await self._call(here, request | {"messages": asked, "seed": seed}, more_room)
            text = without_thinking(call.reply)
            ending = OUT_THOUGHT if call.finish_reason == CUT_OFF and not text else call.finish_reason
            more_room |= ending == OUT_THOUGHT
            if fault := _ENDED_BADLY.get(ending or ""):
                continue
            try:
                if not text and not (call.tool_calls and "tools" in request):
                    raise ValueError(_EMPTY + " but for thinking" * bool(call.reply.strip()))
                return read(text, call)
            except ValueError as error:
                fault = str(error).rstrip(".")
            asked = _with_note(
                messages, self._templates.render("retry/again", fault=fault, json="schema" in form)
            )
        self._journal.unanswered += places
        raise NoAnswer(fault)

    async def _call(self, place: str, request: dict[str, Any], more_room: bool) -> Call:
        if found := self._journal.find(place, request):
            return found
        done = asyncio.get_running_loop().create_future()
        self._under_way.add(done)
        try:
            try:
                return await self._make(place, request, more_room)
            finally:
                self._under_way.remove(done)
                done.set_result(None)
        except CapReached, BudgetSpent, CallFailed, ContextFull:
            # Raising cancels the calls gathered with this one, which are paid for: let them land first.
            if self._under_way:
                await asyncio.wait(self._under_way)
            raise

    async def _make(self, place: str, request: dict[str, Any], more_room: bool) -> Call:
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
            from folkmoot.models.sending import Asking, send

            call = await send(connection, Asking(place, request, more_room), limits, self._permit)
        self._journal.add(call)  # one short append, cheaper than a hop to a thread
        return call

    async def _connect(self, model: str) -> Connection:
        return await (adopt(model, self._objects[model]) if model in self._objects else connect(model))

    def _check_caps(self) -> None:
        if cap := cap_met(self.usage.calls + self._journal.in_flight, self.usage.cost, *self._caps):
            raise CapReached(cap)

    @contextmanager
    def _permit(self) -> Iterator[None]:
        self._check_caps()
        self._journal.in_flight += 1
        try:
            yield
        finally:
            self._journal.in_flight -= 1


def checking[T: BaseModel](check: Callable[[T], object] | None) -> Callable[[T], T]:
    def checked(answer: T) -> T:
        if check:
            check(answer)
        return answer

    return checked


@lru_cache(maxsize=256)
def _yes_or_no(questions: tuple[str, ...]) -> type[BaseModel]:
    fields: dict[str, Any] = dict.fromkeys(questions, Literal["yes", "no"])  # small models lean to `false`
    return create_model("Answers", **fields)


async def _default_limits() -> Limits:
    return Limits()


def _with_note(messages: Sequence[Message], note: str) -> list[Message]:
    """The note goes at the very end, so that a server's cached prefix still holds."""
    *earlier, last = messages
    if last["role"] != "user":
        return [*messages, {"role": "user", "content": note}]
    return [*earlier, {"role": "user", "content": last["content"] + f"\n\n{note}"}]
