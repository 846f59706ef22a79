"""Asking a judge's model: the transcript first, so that judges share a prefix, and then a task."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints, ValidationError, create_model, model_validator

from folkmoot.engine.context import Engine
from folkmoot.models.caller import Message
from folkmoot.models.errors import CapReached, NoAnswer
from folkmoot.nodes.judges.blinding import Line
from folkmoot.nodes.judges.parts import Part
from folkmoot.prompts.templates import quoted
from folkmoot.records.base import digest
from folkmoot.records.language import language_name
from folkmoot.records.scenario import Sampling
from folkmoot.records.text import words

Reason = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

_drafts: ContextVar[list[Any]] = ContextVar("drafts")  # the answers to one call, before validation


def offers_a_choice(question: str) -> bool:
    """As "Tram or bus?" does, which nobody can answer with yes or no."""
    return "or" in words(question)


def numbers_in(part: Part) -> tuple[int, ...]:
    return tuple(dict.fromkeys(line.number for line in part))


def cited(numbers: tuple[int, ...]) -> Any:
    """The type of a list of turns, all of which the model was shown."""
    if len(numbers) == numbers[-1] - numbers[0] + 1:
        return Annotated[list[Annotated[int, Field(ge=numbers[0], le=numbers[-1])]], Field(min_length=1)]
    shown: Any = Literal[numbers]
    return Annotated[list[shown], Field(min_length=1, max_length=6)]


@dataclass(frozen=True)
class JudgeModel:
    engine: Engine
    model: str
    place: str
    topic: str
    sampling: Sampling = field(default_factory=lambda: Sampling(temperature=0))
    setting: str = "judges/setting"  # the template of the system message
    barred: str = ""  # why this model may not be asked
    unfit: Mapping[str, str] = field(default_factory=dict)  # a dimension that it may not score: why
    read_from: set[str] = field(default_factory=set)  # how its yeses and noes have come

    def render(self, template: str, /, **values: Any) -> str:
        return self.engine.templates.render(template, **values)

    def _messages(self, part: Part, task: str) -> list[Message]:
        transcript = self.render("judges/transcript", lines=[line.shown for line in part]) if part else ""
        if language := language_name(self.engine.scenario.language):
            task += "\n" + self.render("judges/language", language=language)
        return [
            {"role": "system", "content": self.render(self.setting, topic=self.topic)},
            {"role": "user", "content": f"{transcript}\n\n{task}".lstrip()},
        ]

    async def ask[M: BaseModel](self, part: Part, task: str, schema: type[M], step: str, tokens: int) -> M:
        """Raises NoAnswer with the reason, also where the run's cap has been reached."""
        with self._permitted():
            return await self.engine.caller.ask(
                self._messages(part, task),
                schema,
                model=self.model,
                place=f"{self.place}/{step}" + (f"/{part[0].number}-{part[-1].number}" if part else ""),
                sampling=self.sampling.model_copy(update={"max_tokens": tokens}),
            )

    async def weigh(
        self, speech: Line, question: str, beside: str = "", instructions: str = ""
    ) -> float | str:
        """How likely a yes is, or the fault in words. The question comes last, so the speech is read once."""
        setting = self.render("judges/speech_setting", instructions=instructions)
        task = self.render("judges/speech", speech=speech.text, beside=beside, question=self.worded(question))
        messages: list[Message] = [{"role": "system", "content": setting}, {"role": "user", "content": task}]
        place = f"{self.place}/turn {speech.number}/{digest(task)[:8]}"
        try:
            with self._permitted():
                yes = await self.engine.caller.yes_or_no(
                    messages, model=self.model, place=place, sampling=self.sampling
                )
        except NoAnswer as error:
            return in_words(error)
        self.read_from.add("plain answers" if isinstance(yes, bool) else "probabilities")
        return float(yes)

    def worded(self, question: str) -> str:
        return question.replace("{topic}", quoted(self.topic))

    @contextmanager
    def _permitted(self) -> Iterator[None]:
        if self.barred:
            raise Barred(self.barred)
        try:
            yield
        except CapReached as reached:
            raise Barred(str(reached)) from None

    async def ask_each[M: BaseModel](
        self, part: Part, task: str, schemas: Mapping[str, type[M]], step: str, tokens_each: int
    ) -> dict[str, M | str]:
        """One call for several answers. One that stays invalid is its fault, in words; the others stand."""
        drafts: list[Any] = []
        schema, earlier = _all_of(tuple(schemas.items())), _drafts.set(drafts)
        try:
            answer = await self.ask(part, task, schema, step, 50 + tokens_each * len(schemas))
            return {key: value for key, (_, value) in zip(schemas, answer, strict=True)}
        except NoAnswer as error:
            fault = in_words(error)
        finally:
            _drafts.reset(earlier)
        found: dict[str, M | str] = dict.fromkeys(schemas, fault)
        for draft in drafts:
            for key in schemas.keys() & draft.keys():
                with suppress(ValidationError):
                    found[key] = schemas[key].model_validate(draft[key])
        return found


class Barred(NoAnswer):
    """The model was not asked at all."""


def in_words(error: NoAnswer) -> str:
    return str(error) if isinstance(error, Barred) else f"No valid answer: {error}."


class _Drafted(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _keep(cls, data: Any) -> Any:
        _drafts.get().append(data)
        return data


@lru_cache(maxsize=256)
def _all_of(schemas: tuple[tuple[str, type[BaseModel]], ...]) -> type[BaseModel]:
    # Aliases, since a user's dimension may be called anything, even `copy`.
    fields: dict[str, Any] = {f"f{n}": (each, Field(alias=key)) for n, (key, each) in enumerate(schemas)}
    return create_model("Answers", __base__=_Drafted, **fields)
