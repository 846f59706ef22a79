"""From a study's file to its grid. Every mistake is found here, before any call."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from folkmoot.nodes.setup import VERSION, Change, ScenarioSource, Setup, set_up
from folkmoot.presets.catalogue import open_scenarios
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError
from folkmoot.records.study import MAX_CELLS, MAX_CONDITIONS, MAX_RUNS, Study, StudyRecord
from folkmoot.runner.study.cells import Cell
from folkmoot.runner.study.factors import Factor, read_control, read_factors
from folkmoot.runner.study.inert import check_factors_matter
from folkmoot.runner.study.primary import read_primary
from folkmoot.runner.study.reading import StudyFile, StudySource, read_study, root_of


@dataclass(frozen=True)
class Plan:
    study: Study
    cells: list[Cell]
    record: StudyRecord

    def runs(self) -> Iterator[tuple[Cell, int]]:
        """Replicate by replicate, so that a study which is stopped early has whole sets of conditions."""
        return ((cell, number) for number in range(1, self.study.replicates + 1) for cell in self.cells)

    @property
    def models(self) -> set[str]:
        scenarios = (cell.setup.scenario for cell in self.cells)
        others = (model for each in scenarios for model in (each.moderator_model, each.judge_model) if model)
        return {*self.record.models, *others}

    @property
    def is_embedded(self) -> bool:
        """Whether a model that this machine itself would serve takes part."""
        return any(model.startswith("local:") for model in self.models)


def plan_study(source: StudySource, *flags: Change) -> Plan:
    study, file, shared = read_study(source, flags)
    factors = read_factors(study, file)
    control = read_control(study, factors, file)
    _check_size(study, factors, len(study.scenario), file)
    scenarios = _scenarios(study, file)
    _check_size(study, factors, len(scenarios), file)

    cells = [cell for name, each in scenarios.items() for cell in _cells(name, each, shared, factors)]
    check_factors_matter(factors, cells, file)
    played_by = (model for cell in cells for model in cell.models)
    record = StudyRecord(
        name=Path(file.document.name).stem,
        version=VERSION,
        scenarios=list(scenarios),
        factors={factor.name: list(factor.levels) for factor in factors},
        replicates=study.replicates,
        control=control,
        primary=read_primary(study.primary, cells, file, any(root_of(f.key) == "judges" for f in flags)),
        models=list(dict.fromkeys(played_by)),
        slots=[cell.slot(number) for number in range(1, study.replicates + 1) for cell in cells],
    )
    return Plan(study, cells, record)


def _check_size(study: Study, factors: list[Factor], scenarios: int, file: StudyFile) -> None:
    conditions = math.prod(len(factor.levels) for factor in factors)
    for size, what, limit, key in (
        (conditions, "conditions", MAX_CONDITIONS, "factors"),
        (conditions * scenarios, "cells (scenarios × conditions)", MAX_CELLS, "scenario"),
        (conditions * scenarios * study.replicates, "runs", MAX_RUNS, "replicates"),
    ):
        if size > limit:
            raise file.document.error(f"{size:,} {what} are past the limit of {limit:,}.", key)


def _scenarios(study: Study, file: StudyFile) -> dict[str, ScenarioSource]:
    found: list[tuple[str, ScenarioSource]] = []
    for place, given in enumerate(study.scenario):
        at = ("scenario", place) if isinstance(file.document.data["scenario"], list) else ("scenario",)
        own_name = "scenario" if len(study.scenario) == 1 else f"scenario-{place + 1}"
        if isinstance(given, str | Path):
            try:
                documents = open_scenarios(given, file.folder_of(*at))
            except InputError as error:
                raise file.document.error(str(error), *at) from None
            found += [(Path(document.name).stem, document) for document in documents]
        elif file.trusts(*at) and (isinstance(given, dict) or hasattr(given, "topic")):
            found.append((own_name, given))
        elif isinstance(given, dict):
            origins = {
                path[len(at) :]: to for path, to in file.document.origins.items() if path[: len(at)] == at
            }
            found.append((own_name, Document(given, file.document.origin(*at), file.folder_of(*at), origins)))
        else:
            raise file.document.error(f"a scenario is a preset's name or a file, not {given!r:.60}.", *at)
    name, count = Counter(name for name, _ in found).most_common(1)[0]
    if count > 1:
        raise file.document.error(f"two scenarios are called '{name}'. Drop or rename one.", "scenario")
    return dict(found)


def _cells(name: str, source: ScenarioSource, shared: Sequence[Change], factors: list[Factor]) -> list[Cell]:
    cells: list[Cell] = []
    varies_judge = any("judge_model" in factor.keys for factor in factors)
    for condition in product(*(factor.levels for factor in factors)):
        chosen = list(zip(factors, condition, strict=True))
        setup = set_up(
            source, *shared, *(change for factor, level in chosen for change in factor.levels[level])
        )
        _check_nobody_is_asked(name, setup)
        if cells and not varies_judge:
            _share_judge(cells[0].setup, setup)
        cells.append(Cell(name, {factor.name: level for factor, level in chosen}, setup))
    return cells


def _share_judge(first: Setup, other: Setup) -> None:
    """Otherwise each model would judge itself, and a lenient judge would pass for a good speaker."""
    model = other.scenario.judge_model = first.scenario.judge_model
    if model in first.objects.models:
        chat = first.objects.models[model]
        if other.objects.models.setdefault(model, chat) is not chat:
            other.scenario.judge_model = other.objects.adopt("judge_model", chat)


def _check_nobody_is_asked(name: str, setup: Setup) -> None:
    scenario = setup.scenario
    if scenario.moderator.name == "human" or any(persona.human for persona in scenario.cast):
        raise InputError(f"{name}: a study cannot wait for a person. Use `folkmoot run` for this scenario.")
