"""A cell: one scenario under one condition, checked once. Its runs differ only in seed and seating."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from folkmoot.config.scenarios import Setup
from folkmoot.nodes.judges.identity import Identity, identity_of
from folkmoot.records.base import derive_seed, digest
from folkmoot.records.persona import Persona
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.study import Slot
from folkmoot.studies.work import StudyDeliberation, StudyWork


@dataclass(frozen=True)
class Cell:
    scenario: str
    speaker: str | None
    levels: dict[str, str]
    setup: Setup

    def run_name(self, replicate: int) -> str:
        return f"{self._name}_{replicate:03}"

    def slot(self, replicate: int) -> Slot:
        return Slot(
            run=self.run_name(replicate),
            scenario=self.scenario,
            speaker=self.speaker,
            replicate=replicate,
            levels=self.levels,
        )

    @cached_property
    def _name(self) -> str:
        levels = sorted(self.levels.items())
        whose = [self.scenario, *([self.speaker] if self.speaker else [])]
        return folder_name([*whose, *(level for _, level in levels)], [*whose, levels])

    @property
    def models(self) -> list[str]:
        """Those that speak."""
        scenario = self.setup.scenario
        return Run(scenario=scenario).speaking_models or [str(scenario.model)]

    @property
    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in self.setup.scenario.as_data().items() if key != "digests"}

    @cached_property
    def judges(self) -> list[Identity]:
        scenario = self.setup.scenario
        return [identity_of(choice, scenario, self.setup.objects) for choice in scenario.judges]

    @property
    def needs_cast(self) -> bool:
        return isinstance(self.setup.scenario.personas, int)

    def casting(self, replicate: int) -> tuple[str, StudyDeliberation]:
        """A run of no rounds that only casts, and its name, which conditions on the same topic share."""
        scenario = self.setup.scenario
        brief = {key: getattr(scenario, key) for key in ("topic", "situation", "personas", "seed")}
        name = f"{folder_name([self.scenario], [self.scenario, brief])}_{replicate:03}"
        how = {key: getattr(scenario, key) for key in ("model", "sampling", "prompts", "version")}
        only_casts = Scenario(
            **brief | how | {"seed": self.seed(replicate)}, rounds=0, memory=False, judges=[]
        )
        return name, StudyDeliberation(replace(self.setup, scenario=only_casts))

    def work(self, replicate: int, cast: list[Persona] | None = None) -> StudyWork:
        scenario = self.setup.scenario
        if cast:
            scenario = scenario.model_copy(update={"personas": cast, "cast_by_model": True})
        order = scenario.order
        if not order and not self.setup.inherited:  # in a fork, everyone has taken a seat already
            order = seating([persona.name for persona in scenario.cast], replicate)
        scenario = scenario.model_copy(update={"seed": self.seed(replicate), "order": order})
        return StudyDeliberation(replace(self.setup, scenario=scenario))

    def seed(self, replicate: int) -> int:
        return derive_seed(self.setup.scenario.seed, f"{self.scenario}/{replicate}")


def folder_name(parts: list[str], identity: object) -> str:
    """Readable, safe on every file system, and told apart by a digest where the words are not."""
    in_ascii = (unicodedata.normalize("NFKD", part).encode("ascii", "ignore").decode() for part in parts)
    slugs = (re.sub(r"[^a-z0-9]+", "-", part.lower())[:24].strip("-") for part in in_ascii)
    return "_".join(filter(None, ["_".join(filter(None, slugs))[:80], digest(identity)[:8]]))


def seating[T](names: list[T], replicate: int) -> list[T]:
    """A row of a Williams square. Over its rows, each has every seat, and follows every other, equally often.

    It has as many rows as names, or twice as many for an odd number. The first is the order given.
    """
    size = len(names)
    if size < 2:
        return names
    first = [(seat + 1) // 2 if seat % 2 else -(seat // 2) % size for seat in range(size)]
    who = dict(zip(first, names, strict=True))
    lap, shift = divmod(replicate - 1, size)
    row = [who[(number + shift) % size] for number in first]
    return row[::-1] if size % 2 and lap % 2 else row
