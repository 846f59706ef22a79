"""The deliberation as a reflection's models read it: whole if it fits, or else recalled from memory."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from folkmoot.engine.context import Engine
from folkmoot.nodes.judges.blinding import Blinded, Line
from folkmoot.nodes.judges.case import usable_model
from folkmoot.nodes.judges.judge_model import JudgeModel
from folkmoot.nodes.judges.parts import Part, room_for, shrinking, spread_over, tokens_of
from folkmoot.records.reflection import Reflection
from folkmoot.records.run import Run

ROOM = 6000  # tokens of transcript at most: the map and the dialogue need room too
PASSAGES_A_QUERY = 12


class TranscriptReader:
    def __init__(self, engine: Engine, run: Run) -> None:
        self.engine = engine
        self.topic = run.scenario.topic
        self.blinded = Blinded(run, named=True)
        self.recalled = False  # whether a model has had passages in place of the whole
        self._found: dict[tuple[str, str | None], list[Line]] = {}
        self._numbers = {turn.id: number for number, turn in enumerate(self.blinded.turns, 1)}

    def judge_model(self, reflection: Reflection, *, rater: bool = False) -> JudgeModel:
        """The means to ask the generator, or the model that plays the speaker."""
        model, flag = (reflection.rater, "--judge-model") if rater else (reflection.model, "--model")
        return JudgeModel(
            self.engine,
            usable_model(self.engine, model, flag),
            f"reflection/{reflection.speaker}",
            self.topic,
            reflection.sampling,
            "reflection/setting",
        )

    def numbers(self, ids: Sequence[int]) -> list[int]:
        return [self._numbers[turn] for turn in ids]

    async def read[T](
        self, judge_model: JudgeModel, queries: Mapping[str, str | None], read: Callable[[Part], Awaitable[T]]
    ) -> T:
        """What `read` makes of the transcript. `queries` say what to recall of a long one, and by whom."""
        lines = await asyncio.to_thread(lambda: self.blinded.lines)

        async def within(room: int) -> T:
            if tokens_of(lines) <= room:
                return await read(lines)
            self.recalled = True
            return await read(await self._recall(queries, room) or spread_over(lines, room))

        return await shrinking(min(ROOM, room_for(judge_model.model)), within)

    async def _recall(self, queries: Mapping[str, str | None], room: int) -> Part:
        """The nearest passage for each query, then the second nearest, and so on while there is room."""
        found = [await self._search(query, speaker) for query, speaker in queries.items()]
        chosen: dict[Line, int] = {}
        for line in (line for rank in zip_longest(*found) for line in rank if line):
            if line not in chosen and line.tokens <= room:
                chosen[line] = self.blinded.lines[line.number - 1].text.find(line.text)
                room -= line.tokens
        return sorted(chosen, key=lambda line: (line.number, chosen[line]))

    async def _search(self, query: str, speaker: str | None) -> list[Line]:
        if (query, speaker) not in self._found:
            turns = [turn for turn in self.blinded.turns if speaker in (None, turn.speaker)]
            memory = await self.engine.memory()
            self._found[query, speaker] = [
                replace(self.blinded.lines[self._numbers[each.turn] - 1], text=self.blinded.hide(each.text))
                for each in await memory.search(turns, query, PASSAGES_A_QUERY)
                if each.turn
            ]
        return self._found[query, speaker]
