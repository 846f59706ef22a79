"""A run's services, and the engine that joins them to the scenario that the state holds."""

from __future__ import annotations  # so that `inspect.signature` needs none of the lazy imports

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from folkmoot.config.objects import Objects
from folkmoot.config.registry import Plugin, Registry
from folkmoot.engine.blocking import LoopThread
from folkmoot.engine.messages import Prompter
from folkmoot.engine.visibility import Visibility
from folkmoot.models.caller import Caller
from folkmoot.models.errors import NoAnswer
from folkmoot.models.limits import Limits
from folkmoot.prompts.templates import Templates
from folkmoot.records.base import Choice, digest
from folkmoot.records.journal import Journal
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.usage import Usage

if TYPE_CHECKING:
    from folkmoot.memory.embedder import Embedder
    from folkmoot.memory.recall import Memory

_MOST_KEPT = 64  # of what only saves work, in a context that serves many threads


@dataclass(eq=False)
class RunContext(Objects):
    """What a graph works with and a checkpoint cannot hold. All that a run has done is in its state.

    `models` and `plugins` are objects, under the names that a scenario may then use. With a `journal`, no
    call in it is made again, and its spending counts towards the caps.
    """

    journal: Journal | None = None
    limits: Limits | None = None  # shared by the runs of a study
    within: str = ""  # how the places of its calls begin, where tables share a journal

    def __post_init__(self) -> None:
        self._memories: dict[str, Memory] = {}
        self._paused: dict[str, Journal] = {}
        self._latest: Engine | None = None

    @contextmanager
    def engine(self, scenario: Scenario, usage: Usage, task: str) -> Iterator[Engine]:
        """For one step of a graph. Without a journal, it counts on from the `usage` of its own branch."""
        journal = self.journal or self._paused.pop(task, None) or Journal()
        journal.catch_up(usage)
        engine = self._latest
        if not (engine and engine.scenario is scenario and engine.journal is journal):
            engine = self._latest = Engine(scenario, self, journal)
        try:
            yield engine
        except BaseException as error:
            if isinstance(error, NoAnswer):
                engine.caller.retract_unanswered()
            # LangGraph starts an interrupted or failed step again, and its calls are paid for.
            if not self.journal and journal.usage != usage:
                _keep(self._paused, task, journal)
            raise

    @cached_property
    def loop(self) -> LoopThread:
        """Where the nodes run under plain `invoke`, so that connections last from step to step."""
        return LoopThread()

    @cached_property
    def embedder(self) -> Embedder:
        from folkmoot.memory.embedder import Embedder

        return Embedder(self.embeddings)

    def memory(self, scenario: Scenario) -> Memory:
        """An index that knows turns by their words, so that branches can share it. It blocks."""
        from folkmoot.memory.recall import Memory
        from folkmoot.memory.sources import load_sources

        readers = [(persona.name, persona.briefing) for persona in scenario.cast]
        key = digest([scenario.briefing, scenario.follows, scenario.digests, readers])
        return self._memories.get(key) or _keep(
            self._memories, key, Memory(self.embedder, load_sources(scenario))
        )


def _keep(kept: dict[str, Any], key: str, value: Any) -> Any:
    if len(kept) >= _MOST_KEPT:
        kept.pop(next(iter(kept)), None)
    return kept.setdefault(key, value)


@dataclass(eq=False)
class Engine:
    """Everything here follows from the scenario and the services, so any step may make a new one."""

    scenario: Scenario
    context: RunContext
    journal: Journal

    def __post_init__(self) -> None:
        scenario, context, journal = self.scenario, self.context, self.journal
        self.templates = Templates(scenario.prompts)
        self.caller = Caller(
            scenario.seed,
            journal,
            templates=self.templates,
            objects=context.models,
            max_calls=scenario.max_calls,
            max_cost=scenario.max_cost,
            limits=context.limits,
            within=context.within,
        )
        self._plugins: dict[tuple[str, str], Plugin] = {}
        self._memory: Memory | None = None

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
            self._plugins[key] = registry.bind(choice, self.context.plugins)
        return self._plugins[key]

    @cached_property
    def visibility(self) -> Visibility:
        """Not to be asked for before the personas are cast."""
        return Visibility(self.scenario)

    @cached_property
    def prompter(self) -> Prompter:
        return Prompter(self.scenario, self.templates, self.visibility)

    async def memory(self) -> Memory:
        self._memory = self._memory or await asyncio.to_thread(self.context.memory, self.scenario)
        return self._memory
