"""A run's answers, joined to the people who gave them: as rows, and as a study's outcomes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from operator import eq, ne
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from folkmoot.records.population import Respondent
from folkmoot.records.questionnaire import POLL, WAVES, Item, Value
from folkmoot.records.run import Run
from folkmoot.records.tables import write_table

RESPONSES_FILE = "responses.csv"
COLUMNS = ("participant", "table", "wave", "item", "value")
_STEPS = {("before", "briefed"): "briefing", ("briefed", "after"): "talk"}


class Sheet(NamedTuple):
    """All that one person answered."""

    person: Respondent
    table: str
    waves: dict[str, dict[str, Value | None]]  # with "known" and "real" beside those that were asked


def sheets_of(run: Run) -> list[Sheet]:
    people, sheets = {each.name: each for each in run.scenario.respondents}, []
    for table, discussion in run.discussions.items():
        waves: dict[str, dict[str, dict[str, Value | None]]] = defaultdict(dict)
        for answers in discussion.answers:
            waves[answers.participant][answers.wave] = answers.values | dict.fromkeys(answers.failures)
        for ballot in discussion.decision.polls if discussion.decision else ():
            waves[ballot.voter].setdefault(ballot.stage, {})[POLL] = ballot.choice
        for persona in discussion.scenario.cast:
            person = people[persona.name]
            of_the_survey: dict[str, Any] = {"known": dict(persona.answers), "real": dict(person.real)}
            sheets.append(Sheet(person, table, waves[persona.name] | of_the_survey))
    return sheets


def items_of(run: Run) -> dict[str, Item]:
    return run.scenario.questionnaire.asked() if run.scenario.questionnaire else {}


def has_responses(run: Run) -> bool:
    return any(each.answers or (each.decision and each.decision.polls) for each in run.discussions.values())


def own_columns(run: Run) -> list[str]:
    """With the weight that estimates use, where a draw may have changed the survey's."""
    population, people = run.scenario.population, run.scenario.respondents
    columns = list(people[0].columns) if people else []
    return [*columns, "analysis_weight"] if population and population.weight else columns


def header(own: list[str], before: Sequence[str] = ()) -> list[str]:
    taken = [*before, *COLUMNS]
    return [*taken, *(f"own_{name}" if name.casefold() in map(str.casefold, taken) else name for name in own)]


def response_rows(run: Run, own: list[str]) -> Iterator[list[Any]]:
    for person, table, waves in sheets_of(run):
        columns = {"analysis_weight": person.weight} | person.columns
        cells = [columns.get(name) for name in own]
        for wave in WAVES:
            yield from ([person.id, table, wave, *answer, *cells] for answer in waves.get(wave, {}).items())


def write_responses(run: Run, folder: Path) -> None:
    if has_responses(run):
        own = own_columns(run)
        write_table(folder / RESPONSES_FILE, header(own), response_rows(run, own))


def item_outcomes(run: Run, sheets: list[Sheet]) -> dict[str, float | None]:
    """Weighted means, such as `fares.after`. A choice has the share that chose it: `mode.bus.after`."""
    waves, found = run.scenario.waves, dict[str, float | None]()
    steps = {"change": (waves[0], waves[-1])} if waves[1:] else {}
    steps |= {_STEPS[pair]: pair for pair in pairwise(waves) if waves[2:]}

    def mean(name: str, of: Any, *wanted: str) -> float | None:
        rows = (
            (each.person.weight, [each.waves.get(wave, {}).get(name) for wave in wanted]) for each in sheets
        )
        whole = [(of(*values), weight) for weight, values in rows if None not in values]
        return fmean(*zip(*whole, strict=True)) if whole else None

    for name, item in items_of(run).items():
        for label, worth in measures_of(name, item).items():
            found |= {f"{label}.{wave}": mean(name, worth, wave) for wave in waves}
            for step, pair in steps.items():
                found[f"{label}.{step}"] = mean(name, lambda a, b, worth=worth: worth(b) - worth(a), *pair)
        if steps:
            found[f"{name}.moved"] = mean(name, ne, *steps["change"])
    return found


def measures_of(name: str, item: Item) -> dict[str, Any]:
    """How an answer becomes a number: a point is itself, and each choice is 1 or 0."""
    if not item.choices:
        return {name: float}
    return {f"{name}.{choice}": partial(eq, choice) for choice in item.choices}
