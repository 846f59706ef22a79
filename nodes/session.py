"""The live parts of one run, which a checkpoint cannot hold: its calls, its memory and its plug-ins."""

import asyncio
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from folkmoot.models.caller import Caller
from folkmoot.models.limits import Limits
from folkmoot.nodes.objects import Objects
from folkmoot.nodes.prompting import Prompter
from folkmoot.nodes.registry import Plugin, Registry
from folkmoot.nodes.view import Room
from folkmoot.prompts.templates import Templates
from folkmoot.records.base import Choice
from folkmoot.records.journal import Journal
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario

if TYPE_CHECKING:
    from folkmoot.memory.embedder import Embedder
    from folkmoot.memory.recall import Memory


@dataclass
class Session:
    scenario: Scenario
    objects: Objects
    journal: Journal
    earlier: Run | None = None  # the record to go on from
    limits: Limits | None = None  # shared by the runs of a study
    open_memory: "Memory | None" = None

    def __post_init__(self) -> None:
        self.templates = Templates(self.scenario.prompts)
        self.caller = Caller(
            self.scenario.seed,
            self.journal,
            templates=self.templates,
            objects=self.objects.models,
            max_calls=self.scenario.max_calls,
            max_cost=self.scenario.max_cost,
            limits=self.limits,
        )
        self._plugins: dict[tuple[str, str], Plugin] = {}

    async def check_prices(self) -> None:
        """Refuse a `max_cost` that cannot apply to some model, before another model has been paid."""
        scenario = self.scenario
        if scenario.max_cost is None or self.journal.usage.calls:
            return
        models = [*Run(scenario=scenario).speaking_models, scenario.moderator_model]
        if any(judge.name != "measures" for judge in scenario.judges):
            models.append(scenario.judge_model)
        for model in dict.fromkeys(filter(None, models)):
            await self.caller.check_price(model)

    def plugin(self, registry: Registry, choice: Choice) -> Plugin:
        key = (registry.kind, repr(choice))
        if key not in self._plugins:
            self._plugins[key] = registry.bind(choice, self.objects.plugins)
        return self._plugins[key]

    @cached_property
    def room(self) -> Room:
        """Not to be asked for before the personas are cast."""
        return Room(self.scenario)

    @cached_property
    def prompter(self) -> Prompter:
        return Prompter(self.scenario, self.templates, self.room)

    @cached_property
    def embedder(self) -> "Embedder":
        from folkmoot.memory.embedder import Embedder

        return Embedder(self.objects.embeddings)

    async def memory(self) -> "Memory":
        if self.open_memory is None:
            opened = await asyncio.to_thread(self._new_memory)
            self.open_memory = self.open_memory or opened  # another speaker may have been quicker
        return self.open_memory

    def _new_memory(self) -> "Memory":
        from folkmoot.memory.recall import Memory
        from folkmoot.memory.sources import load_sources

        return Memory(self.embedder, load_sources(self.scenario))

    def close(self) -> None:
        if self.open_memory is not None:
            self.open_memory.close()
            self.open_memory = None
