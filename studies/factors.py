"""Factors: their levels' names, and what each level changes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import Any

from folkmoot.config.registry import is_runnable
from folkmoot.config.scenarios import Change
from folkmoot.models.wrapped import innermost, model_name
from folkmoot.records.errors import suggest
from folkmoot.records.outcome import ALONGSIDE, BOOKKEEPING
from folkmoot.records.study import MAX_CONDITIONS, Study
from folkmoot.studies.reading import StudyFile, check_key

_COLUMNS = ("scenario", "transcript", "replicate", "reflecting", *ALONGSIDE, *BOOKKEEPING)


@dataclass(frozen=True)
class Factor:
    name: str
    levels: dict[str, list[Change]]

    @property
    def keys(self) -> set[str]:
        return {change.key for changes in self.levels.values() for change in changes}


def read_factors(study: Study, file: StudyFile) -> list[Factor]:
    factors = [_factor(name, file) for name in file.document.data.get("factors") or {}]
    if study.models:
        factors.append(_pairs(study.models, file))
    for first, second in combinations(factors, 2):
        for earlier, later in product(sorted(first.keys), sorted(second.keys)):
            if f"{earlier}.".startswith(f"{later}."):
                raise file.document.error(
                    f"'{first.name}' sets {earlier}, and '{second.name}' would undo that by setting {later}. "
                    "Set it in one factor only.",
                    "factors",
                    second.name,
                )
    return factors


def read_control(study: Study, factors: list[Factor], file: StudyFile) -> dict[str, str]:
    levels = {factor.name: factor.levels for factor in factors}
    control = {name: level_name(level) for name, level in study.control.items()}
    for name, level in control.items():
        if name not in levels:
            raise file.document.error(f"'{name}' is not a factor. {suggest(name, levels)}", "control", name)
        if level not in levels[name]:
            advice = suggest(level, levels[name])
            raise file.document.error(f"'{level}' is not a level of {name}. {advice}", "control", name)
    return control


def level_name(value: Any) -> str:
    """How a level that was given no name stands in tables."""
    if isinstance(value, list):
        return "+".join(map(level_name, value)) or "none"
    if isinstance(value, Mapping):
        named = (
            level_name(item) if key == "name" else f"{key}={level_name(item)}" for key, item in value.items()
        )
        return " ".join(named) or "none"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if is_runnable(value):  # a chat model or a graph
        return model_name(inner := innermost(value)) or getattr(inner, "name", None) or type(inner).__name__
    return (
        getattr(value, "__name__", type(value).__name__) if callable(value) else " ".join(str(value).split())
    )


def _pairs(models: list[str], file: StudyFile) -> Factor:
    """Each model guides each other one, which plays the speaker and rates."""
    if "pair" in (file.document.data.get("factors") or {}):
        raise file.document.error("`models` makes the factor 'pair'. Rename yours.", "factors", "pair")
    levels = {
        f"{guide} > {rater}": [
            *file.changes("model", guide, "models"),
            *file.changes("judge_model", rater, "models"),
        ]
        for guide, rater in permutations(dict.fromkeys(models), 2)
    }
    return Factor("pair", levels)


def _factor(name: str, file: StudyFile) -> Factor:
    given, at = file.document.data["factors"][name], ("factors", name)
    if name in _COLUMNS:
        advice = "List several under the study's own `scenario`." if name == "scenario" else "Rename it."
        raise file.document.error(f"a factor cannot be called '{name}', which is a column. {advice}", *at)
    if not isinstance(given, list | dict) or not given:
        raise file.document.error(f"list the levels of '{name}' in brackets, as in {name}: [a, b].", *at)
    if len(given) > MAX_CONDITIONS:
        raise file.document.error(f"{len(given):,} levels are past the limit of {MAX_CONDITIONS}.", *at)
    if isinstance(given, list):
        advice = f"If the name is your own, say what each level sets: {name}: {{a: {{rounds: 2}}, b: {{}}}}."
        check_key(name, file.document.origin(*at), advice)
    levels: dict[str, list[Change]] = {}
    for label, changes in _levels(name, given, file):
        if label in levels:
            raise file.document.error(
                f"'{name}' has two levels called '{label}'. Drop one, or name them: {{low: 20, high: 70}}.",
                *at,
            )
        levels[label] = changes
    return Factor(name, levels)


def _levels(
    name: str, given: list[Any] | dict[Any, Any], file: StudyFile
) -> Iterator[tuple[str, list[Change]]]:
    if isinstance(given, list):
        for place, value in enumerate(given):
            yield level_name(value), list(file.changes(name, value, "factors", name, place))
        return
    for label, value in given.items():
        at = ("factors", name, level_name(label))
        if isinstance(value, dict):
            changes = [change for key in value for change in file.changes(key, value[key], *at, key)]
        else:
            changes = [] if value is None else list(file.changes(name, value, *at))
        yield level_name(label), changes
