"""Playing a cell through the real graph with made-up replies, to see its prompts without making a call."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from folkmoot.models.prices import Price
from folkmoot.records.journal import Call, Journal
from folkmoot.records.outcome import Outcome
from folkmoot.records.run import Run
from folkmoot.records.text import estimate_tokens, sentences
from folkmoot.records.usage import Usage
from folkmoot.runner.driver import Driver
from folkmoot.runner.open_run import OpenRun
from folkmoot.studies.cells import Cell
from folkmoot.studies.work import StudyWork
from folkmoot.testing.invented import invent_instance, invent_text

SPEECH_WORDS = 80
_WORDS_A_TOKEN = 0.6  # of the made-up sentences
# By key: the answers that would cut a run short, and the one that stands in for them.
_ENDINGS = {"kind": (("pass", "leave"), "speech"), "satisfied": ((True,), False)}
_RECOGNISABLE = 20  # characters

Prices = Mapping[str, Price | None]  # by the model's name


class Rehearsal(Journal):
    """A journal that has an answer to every call, so that none is made."""

    def __init__(self, prices: Prices) -> None:
        super().__init__()
        self._prices = prices
        self._lines: dict[str, None] = {}
        self._made_up: set[str] = set()

    def find(self, place: str, request: dict[str, Any]) -> Call | None:
        if "messages" not in request:
            return None
        reply = self._invent(Random(place), request)
        if "#" in place:  # asked again, which a capable model seldom is
            return Call(place=place, request={}, reply=reply)
        prompt = "\n".join(message["content"] for message in request["messages"])
        self._lines |= dict.fromkeys(prompt.splitlines())
        usage = Usage(calls=1, input_tokens=estimate_tokens(prompt), output_tokens=estimate_tokens(reply))
        usage.cost = price(usage) if (price := self._prices.get(request["model"])) else None
        self.usage += usage
        return Call(place=place, request={}, reply=reply, usage=usage)

    @property
    def wording(self) -> list[str]:
        """The lines of all the prompts, but for those that quote a made-up reply or outline JSON."""
        left_out = re.compile("|".join([r'^\s*(\{"|$)', *map(re.escape, self._made_up)]))
        return [line for line in self._lines if not left_out.search(line)]

    def _invent(self, random: Random, request: dict[str, Any]) -> str:
        if schema := request.get("schema"):
            return json.dumps(self._noted(invent_instance(random, schema, schema)))
        if request.get("logprobs"):
            return "No"
        words = min(SPEECH_WORDS, int(request["sampling"]["max_tokens"] * _WORDS_A_TOKEN))
        return str(self._noted(invent_text(random, max(words, 1))))

    def _noted(self, value: Any) -> Any:
        if isinstance(value, dict):
            stays = {key: goes_on for key, (ends, goes_on) in _ENDINGS.items() if value.get(key) in ends}
            return {key: self._noted(item) for key, item in value.items()} | stays
        if isinstance(value, list):
            return [self._noted(item) for item in value]
        if isinstance(value, str):
            self._made_up |= {each[:_RECOGNISABLE] for each in sentences(value) if len(each) > _RECOGNISABLE}
        return value


class _Unsaved(OpenRun):
    def save(self) -> None:
        """A rehearsal writes nothing."""


class Played(NamedTuple):
    outcome: Outcome
    journal: Rehearsal
    casting: Usage


async def rehearse(cell: Cell, prices: Prices) -> Played:
    """The cell's first run."""
    cast, casting, journal = None, Rehearsal(prices), Rehearsal(prices)
    if cell.needs_cast:
        cast = (await _play(cell.casting(1)[1], casting)).scenario.cast
    work = cell.work(1, cast)
    return Played(work.outcome(await _play(work, journal)), journal, casting.usage)


async def _play(work: StudyWork, journal: Rehearsal) -> Run:
    from langchain_core.embeddings import DeterministicFakeEmbedding

    setup = work.setup
    scenario = setup.scenario.model_copy(update={"judge_check": False, "max_cost": None, "stop_on": []})
    objects = replace(setup.objects, embeddings=DeterministicFakeEmbedding(size=16))  # nothing to download
    work = replace(work, setup=replace(setup, scenario=scenario, objects=objects))
    current = _Unsaved(Path(), work, work.begin(), journal)
    await Driver(current, unwatched=True).advance()
    return current.run
