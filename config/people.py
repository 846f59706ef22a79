"""From a survey's rows to personas. Only the card and the known answers get into a persona."""

import re
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

from folkmoot.prompts.templates import Templates
from folkmoot.records.base import derive_seed
from folkmoot.records.errors import InputError
from folkmoot.records.population import (
    MAX_PEOPLE,
    PLACEHOLDER,
    Population,
    Respondent,
    alike_together,
    columns_on,
)
from folkmoot.records.questionnaire import Item, Questionnaire, Value
from folkmoot.records.scenario import Scenario
from folkmoot.records.tables import NOTHING, DataTable, plain_name, read_table

STRONGEST_VIEWS = 3  # that a persona brings to the talk. Its prompt pays for them at every turn
_OWN_KEYS = ("name", "role", "position", "conviction")  # the rest of a card is its background
# Anything else may be an address, or a later answer.
_USUAL_COLUMNS = re.compile(
    r"(age|gender|sex|race|ethnicity|educ(?:ation)?|occupation|income|religion|region|party|ideology)"
    r"_?(?:before|pre|id|group|bracket|level)?"
)


def draw_people(scenario: Scenario, population: Population) -> dict[str, Any]:
    """The keys that stand for the survey from now on. Each column gets the file's own spelling."""
    items = scenario.questionnaire.asked() if scenario.questionnaire else {}
    answers = [column for item in items.values() for column in (item.known, item.real) if column]
    named = [population.id, population.weight, *population.strata, *answers]
    whole = read_table(Path(population.file), [*filter(None, named)], required=False)
    table = _rows_wanted(whole, population)
    population = population.model_copy(update={"card": _card(table, population, scenario.questionnaire)})
    population.seed = scenario.seed if population.seed is None else population.seed
    population.strata = [table.column(column) for column in population.strata]
    missing = scenario.questionnaire.missing if scenario.questionnaire else []
    known, real = (_answers(table, items, key, missing) for key in ("known", "real"))
    people = _respondents(table, population)
    templates, random = Templates(scenario.prompts), Random(derive_seed(population.seed, "population"))
    weights = _sample(people, population, random)
    personas, drawn = list[dict[str, Any]](), list[Respondent]()
    for place, person in enumerate(people):
        if person.id in weights:
            card = {"name": f"Participant {len(drawn) + 1}", "answers": known[place]}
            if views := _strongest(known[place], items, Random(derive_seed(population.seed, person.id))):
                card["position"] = templates.render("questionnaire/views", views=views)
            personas.append(card | _filled_in(population.card or [], person.columns))
            update = {"name": personas[-1]["name"], "weight": weights[person.id], "real": real[place]}
            drawn.append(person.model_copy(update=update))
    return {"population": population.model_dump(), "personas": personas, "people": drawn}


def _rows_wanted(table: DataTable, population: Population) -> DataTable:
    """With labels in place of codes, and whole numbers without the point that pandas adds."""
    for row in table.rows:
        row |= {key: cell[:-2] for key, cell in row.items() if cell.endswith(".0") and cell[:-2].isdecimal()}
    for name, labels in population.labels.items():
        column, labels = table.column(name), {code.casefold(): label for code, label in labels.items()}
        for row in table.rows:
            row[column] = labels.get(row[column].casefold(), row[column])
    places = list(range(len(table.rows)))
    for name, values in population.where.items():
        cells = [cell.casefold() for cell in table.texts(name)]
        wanted = {value.casefold() for value in values}
        if absent := wanted.difference(cells):
            raise InputError(f"{table.path}: nobody has '{min(absent)}' under '{name}'.")
        places = [place for place in places if cells[place] in wanted]
    if not places or (population.sample or len(places)) > MAX_PEOPLE:
        raise InputError(
            f"{table.path}: it gives {len(places):,} people. Draw a `sample` of 1 to {MAX_PEOPLE:,}."
        )
    return replace(table, rows=[table.rows[at] for at in places], lines=[table.lines[at] for at in places])


def _card(table: DataTable, population: Population, questionnaire: Questionnaire | None) -> list[str]:
    """Items that are not asked count too."""
    items = questionnaire.model_copy(update={"only": []}).asked().values() if questionnaire else ()
    real = {column for item in items if item.real and (column := table.find(item.real))}
    known = {column for item in items if item.known and (column := table.find(item.known))}
    if population.card is None:
        usual = (column for column in table.columns if _USUAL_COLUMNS.fullmatch(plain_name(column)))
        taken = {*real, *known, table.find(population.id)}
        card = [column for column in usual if column not in taken]
    else:
        card = [
            PLACEHOLDER.sub(lambda found: f"{{{table.column(found[1])}}}", line)
            if PLACEHOLDER.search(line)
            else table.column(line)
            for line in population.card
        ]
    if told := real & {*known, *columns_on(card)}:
        raise InputError(f"'{min(told)}' holds real later answers, which no persona may be told.")
    return card


def _filled_in(card: list[str], row: dict[str, str]) -> dict[str, str]:
    """A line is left out where a cell that it needs is empty."""
    keys, background = {}, []
    for line in card:
        if any(not row[column] or NOTHING.fullmatch(row[column]) for column in columns_on([line])):
            continue
        if line not in row:
            background.append(PLACEHOLDER.sub(lambda found: row[found[1]], line))
        elif plain_name(line) in _OWN_KEYS:
            keys[plain_name(line)] = row[line]
        else:
            usual = _USUAL_COLUMNS.fullmatch(plain_name(line))  # "party before" would read as one they left
            title = usual[1] if usual else plain_name(line).replace("_", " ")
            background.append(f"{title.capitalize()}: {row[line].rstrip('.')}.")
    return keys | {"background": " ".join(background)}


def _answers(
    table: DataTable, items: dict[str, Item], key: str, missing: list[str]
) -> list[dict[str, Value]]:
    found: list[dict[str, Value]] = [{} for _ in table.rows]
    for name, item in items.items():
        values: dict[str, Value | None] = {}
        for place, cell in enumerate(table.texts(column) if (column := getattr(item, key)) else []):
            try:
                value = values[cell] = values[cell] if cell in values else item.read(cell, missing)
            except ValueError as error:
                raise InputError(
                    f"{table.path}:{table.lines[place]}: under '{column}', {error} "
                    "If it stands for no answer, list it under the questionnaire's `missing`."
                ) from None
            if value is not None:
                found[place][name] = value
    return found


def _respondents(table: DataTable, population: Population) -> list[Respondent]:
    ids = table.texts(population.id) if population.id else [str(n + 1) for n in range(len(table.rows))]
    weights = table.numbers(population.weight) if population.weight else [1.0] * len(ids)
    people: dict[str, Respondent] = {}
    for row, line, id, weight in zip(table.rows, table.lines, ids, weights, strict=True):
        if not id or id in people:
            raise InputError(f"{table.path}:{line}: each row needs its own value under '{population.id}'.")
        if weight is None or weight < 0:
            raise InputError(f"{table.path}:{line}: '{population.weight}' needs a number, 0 or more.")
        people[id] = Respondent.model_construct(name="", id=id, weight=weight, columns=row)
    return list(people.values())


def _sample(people: list[Respondent], population: Population, random: Random) -> dict[str, float]:
    """A systematic draw with chances in proportion to weight. It gives the weight that is left to apply."""
    people = [each for each in people if each.weight]
    if (size := population.sample or len(people)) > len(people) or not people:
        raise InputError(f"{population.file} has only {len(people):,} people to draw from.")
    heaviest = sorted((each.weight for each in people), reverse=True)
    rest = list(accumulate(reversed(heaviest)))[::-1]
    # Whoever weighs a step or more is drawn for certain, and keeps what is over.
    step = next(rest[n] / (size - n) for n in range(size) if heaviest[n] * (size - n) <= rest[n] * (1 + 1e-9))
    drawn, walked = {}, random.uniform(1e-6, 1 - 1e-6)
    for each in alike_together(people, population.strata, random):
        before, walked = walked, walked + min(1, each.weight / step)
        if int(walked) > int(before):
            drawn[each.id] = max(each.weight, step) if population.sample else each.weight
    return drawn


def _strongest(
    known: dict[str, Value], items: dict[str, Item], random: Random
) -> list[tuple[str, str, bool]]:
    """Each as its question, the answer or else the end that it is nearer to, and which of these it is."""
    views: list[tuple[float, str, str, bool]] = []
    for name, value in random.sample(list(known.items()), len(known)):
        item = items[name]
        if isinstance(value, str):
            views.append((1, item.text, value, True))
        elif lean := 2 * item.points.index(value) / (len(item.points) - 1) - 1:
            end = item.labels.get(item.points[-1 if lean > 0 else 0], str(value))
            exact = value in item.labels or abs(lean) > 0.7
            views.append((abs(lean), item.text, item.labels.get(value, end), exact))
    return [view[1:] for view in sorted(views, key=lambda view: -view[0])[:STRONGEST_VIEWS]]
