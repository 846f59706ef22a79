"""A study's results as they may be shown to participants."""

import re

from folkmoot.records.outcome import Outcome
from folkmoot.records.scenario import Sampling, Scenario
from folkmoot.records.study import StudyRecord
from folkmoot.reports.public import BY_NAME, SETTINGS, without_folders
from folkmoot.stats.results import StudyResults

_OPEN_FACTORS = {*SETTINGS, *BY_NAME, *Sampling.model_fields}
_OPEN_FACTORS |= {"conviction", "identity", "relationship", "remind", "role"}
_OF_THE_RECORD = {"name", "version", "kind", "status", "scenarios", "replicates", "primary", "usage"}
_OF_A_RUN = {"status", "usage", "alongside", "scores", "scales", "judgings", "served"}


def public_results(results: StudyResults) -> StudyResults:
    record = results.record
    names = {factor: _level_names(factor, levels) for factor, levels in record.factors.items()}

    def renamed(levels: dict[str, str]) -> dict[str, str]:
        return {factor: names[factor][level] for factor, level in levels.items()}

    shown = StudyRecord(
        **record.model_dump(include=_OF_THE_RECORD),
        judges=record.judges,
        factors={factor: list(levels.values()) for factor, levels in names.items()},
        control=renamed(record.control),
        models=[without_folders(model) for model in record.models],
        slots=[slot.model_copy(update={"levels": renamed(slot.levels)}) for slot in record.slots],
    )
    outcomes = {run: Outcome(**each.model_dump(include=_OF_A_RUN)) for run, each in results.outcomes.items()}
    return StudyResults(results.folder, shown, outcomes)


def _level_names(factor: str, levels: list[str]) -> dict[str, str]:
    """A level without a name of its own is called by its value, which may be a secret or a path."""
    keys = re.sub(r"[ -]", "_", factor.lower()).split(".")
    key = keys[-1] if keys[0] in ("personas", "sampling") else ".".join(keys)
    has_settings = key in BY_NAME and any("=" in level for level in levels)
    is_open = keys[0] not in Scenario.model_fields or (key in _OPEN_FACTORS and not has_settings)
    names = {level: "".join(map(without_folders, re.split(r"( > |\+)", level))) for level in levels}
    if is_open and len(set(names.values())) == len(levels):
        return names
    return {level: f"level {number}" for number, level in enumerate(levels, 1)}
