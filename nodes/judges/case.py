"""A case: the finished discussion as one judge gets it, with the means to ask the judge's model."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from folkmoot.engine.context import Engine
from folkmoot.models.providers.catalogue import check_name
from folkmoot.nodes.judges.blinding import Blinded, turns_of
from folkmoot.nodes.judges.check import Scorer, by_the_rubric
from folkmoot.nodes.judges.judge_model import Barred, JudgeModel
from folkmoot.nodes.judges.parts import Part, in_parts, room_for, split
from folkmoot.nodes.judges.qualifying import qualify
from folkmoot.records.errors import InputError
from folkmoot.records.rubric import Rubric
from folkmoot.records.run import Run
from folkmoot.records.score import Judging

if TYPE_CHECKING:
    from folkmoot.memory.embedder import Embedder


class Case:
    """`turns` and `speakers` have their real names. A model only ever reads `blinded`."""

    def __init__(self, engine: Engine, run: Run, name: str, within: str = "") -> None:
        self.engine = engine
        self.run = run
        self.blinded = Blinded(run)
        self.judging = Judging(judge=name)
        self.topic = run.scenario.topic
        self.themes = engine.scenario.themes
        self.turns = turns_of(run)  # the moderator's too
        spoke = {turn.speaker for turn in self.turns}
        self.speakers = [name for name in self.blinded.labels if name in spoke or not run.imported_from]
        self.is_a_row = bool(within)  # of a table, whose rows must all be asked the same
        self._place = f"judge/{name}{within}"
        self._read_from: set[Any] = set()
        self._qualify: Callable[[], Awaitable[JudgeModel]] | None = None

    @property
    def embedder(self) -> Embedder:
        return self.engine.context.embedder

    async def ask[M: BaseModel](self, task: str, schema: type[M], max_tokens: int = 400) -> list[M]:
        """The model's answer for each part of the blinded transcript, which mostly has one."""
        judge_model = await self.qualified()
        found = await self.read(lambda part: judge_model.ask(part, task, schema, "ask", max_tokens))
        return [answer for _, answer in found]

    async def qualified(self, rubric: Rubric | None = None, scorer: Scorer = by_the_rubric) -> JudgeModel:
        """The judge's model, once it has passed the check for this rubric. Raises Unfit."""
        if not any(turn.text.strip() for turn in self.blinded.turns):
            raise Barred("No participant said anything.")
        judge_model = JudgeModel(
            self.engine, self._model, self._place, self.blinded.hide(self.topic), read_from=self._read_from
        )
        await asyncio.to_thread(lambda: self.blinded.lines)
        self.judging.model = judge_model.model
        self.judging.self_judged = judge_model.model in self.run.speaking_models
        self._qualify = partial(qualify, judge_model, rubric, self.judging, scorer)
        return await self._qualify()

    async def confirm(self) -> bool:
        """Its answers have shown which model is behind the name, and it is that one which must pass.

        False if that one keeps other dimensions than the model that was expected.
        """
        expected = self.judging.unfit
        if self._qualify and self.judging.check == "passed" and (barred := (await self._qualify()).barred):
            raise Barred(barred)
        self.judging.served = self.engine.journal.served.get(self.judging.model or "")
        self.judging.read_from = sorted(self._read_from)
        return self.judging.unfit.keys() == expected.keys()

    async def read[T](
        self, read: Callable[[Part], Awaitable[T]], parts: Sequence[Part] | None = None
    ) -> list[tuple[Part, T]]:
        """What `read` finds in each part of the transcript, or of some of its `parts`."""
        found = await in_parts(self.parts() if parts is None else parts, read)
        self.judging.parts = max(self.judging.parts, len(found))
        return found

    def parts(self, most_tokens: int | None = None) -> list[Part]:
        room = room_for(self._model)
        return split(self.blinded.lines, min(room, most_tokens or room))

    def note(self, sentence: str) -> None:
        if sentence not in self.judging.note:
            self.judging.note = f"{self.judging.note} {sentence}".strip()

    @property
    def _model(self) -> str:
        return usable_model(self.engine, self.engine.scenario.judge_model, "--judge-model")


def usable_model(engine: Engine, model: str | None, flag: str) -> str:
    assert model, "a resolved scenario names its models"
    if model not in engine.context.models:
        try:
            check_name(model)
        except InputError:
            raise InputError(
                f"the run's model, {model}, was a Python object. Name one with {flag}."
            ) from None
    return model
