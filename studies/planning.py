"""From a study's file to its grid. Every mistake is found here, before any call."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from folkmoot.config.scenarios import VERSION, Change
from folkmoot.models.providers.catalogue import is_embedded
from folkmoot.records.study import MAX_CELLS, MAX_CONDITIONS, MAX_RUNS, Study, StudyRecord
from folkmoot.studies.cells import Cell
from folkmoot.studies.factors import Factor, read_control, read_factors
from folkmoot.studies.identical_levels import refuse_identical_levels
from folkmoot.studies.primary import read_primary
from folkmoot.studies.reading import StudyFile, StudySource, as_given, read_study, root_of
from folkmoot.studies.reflections import Subject, read_subjects
from folkmoot.studies.scenarios import Named, read_scenarios


@dataclass(frozen=True)
class StudyPlan:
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
        return any(map(is_embedded, self.models))


def plan_study(source: StudySource, *flags: Change) -> StudyPlan:
    study, file, shared = read_study(source, flags)
    factors = read_factors(study, file)
    control = read_control(study, factors, file)
    _check_size(study, factors, len(study.scenario or study.transcripts), file)
    subjects = read_subjects(study, file) if study.transcripts else read_scenarios(study, file)
    _check_size(study, factors, len(subjects), file)

    cells = [cell for subject in subjects for cell in _cells(subject, shared, factors)]
    refuse_identical_levels(factors, cells, file)
    played_by = (model for cell in cells for model in cell.models)
    record = StudyRecord(
        name=Path(file.document.name).stem,
        version=VERSION,
        kind="reflection" if study.transcripts else "deliberation",
        scenarios=list(dict.fromkeys(cell.scenario for cell in cells)),
        factors={factor.name: list(factor.levels) for factor in factors},
        replicates=study.replicates,
        control=control,
        primary=read_primary(study.primary, cells, file, any(root_of(f.key) == "judges" for f in flags)),
        models=list(dict.fromkeys(played_by)),
        given=as_given(file, shared),
        slots=[cell.slot(number) for number in range(1, study.replicates + 1) for cell in cells],
    )
    if study.codes:
        from folkmoot.stats.sheet import read_codes

        record.codes = read_codes(file.folder_of("codes") / study.codes)
    return StudyPlan(study, cells, record)


def _check_size(study: Study, factors: list[Factor], scenarios: int, file: StudyFile) -> None:
    conditions = math.prod(len(factor.levels) for factor in factors)
    for size, what, limit, key in (
        (conditions, "conditions", MAX_CONDITIONS, "factors"),
        (conditions * scenarios, "cells (scenarios × conditions)", MAX_CELLS, "scenario"),
        (conditions * scenarios * study.replicates, "runs", MAX_RUNS, "replicates"),
    ):
        if size > limit:
            raise file.document.error(f"{size:,} {what} are past the limit of {limit:,}.", key)


def _cells(subject: Named | Subject, shared: list[Change], factors: list[Factor]) -> list[Cell]:
    cells: list[Cell] = []
    for condition in product(*(factor.levels for factor in factors)):
        chosen = list(zip(factors, condition, strict=True))
        changes = [change for factor, level in chosen for change in factor.levels[level]]
        # Otherwise each model would judge itself, and a lenient judge would pass for a good speaker.
        same_judge = (
            [_judge_of(cells[0])] if cells and not any("judge_model" in f.keys for f in factors) else []
        )
        levels = {factor.name: level for factor, level in chosen}
        cells.append(subject.cell(levels, [*shared, *same_judge, *changes]))
    return cells


def _judge_of(cell: Cell) -> Change:
    name = str(cell.setup.scenario.judge_model)
    return Change("judge_model", cell.setup.objects.models.get(name, name), "the first condition")
