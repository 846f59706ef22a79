"""Resolving and checking a scenario's population, tables and questionnaire."""

from collections.abc import Callable
from pathlib import Path

from folkmoot.config.people import draw_people
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.item_sheet import expand_item_sheet
from folkmoot.records.population import MAX_GROUPS
from folkmoot.records.scenario import Scenario
from folkmoot.records.tables import is_missing, plain_name
from folkmoot.records.text import counted

Anchor = Callable[[str, str], Path]  # a key and a path in it: where that is
_DRAWN_BY = ("population", "questionnaire")
_WAYS_TO_SEAT = ("count", "size", "column")


def make_way(document: Document, key: str, value: object, origin: str) -> None:
    """Before a key is changed: what it takes the place of goes, and so do people who were drawn under it."""
    root, _, rest = key.lower().partition(".")
    given = {str(each).lower(): each for each, to in document.data.items() if to is not None}
    stale = ["population", "people"] if "population" in given and key.lower() == "personas" else []
    if (root == "population" and value is not None) or ("people" in given and root in _DRAWN_BY):
        stale = ["personas", "people", *["order"] * (root == "population")]
    if root == "tables" and rest in _WAYS_TO_SEAT:
        stale = [f"tables.{way}" for way in _WAYS_TO_SEAT]
    if (
        rest
        and root in ("population", "tables")
        and isinstance(short := document.data.get(given.get(root, "")), str | int)
    ):
        long = "file" if root == "population" else "column" if isinstance(short, str) else "count"
        document.data[given[root]] = {long: short}
    for each in stale:
        document.set(each, None, origin)


def tidy_questionnaire(document: Document, key: str, anchor: Anchor) -> None:
    """Into its long form, in which any key can be changed."""
    given = document.data[key] if isinstance(document.data[key], dict) else {"file": document.data[key]}
    keys = document.data[key] = {str(name).lower(): value for name, value in given.items()}
    if isinstance(items := keys.get("items"), str):
        keys["file"] = keys.pop("items")
    elif isinstance(items, dict):
        keys["items"] = {name: {"text": to} if isinstance(to, str) else to for name, to in items.items()}
    if keys.get("file") is not None:
        keys["file"] = str(anchor("questionnaire", str(keys["file"])).absolute())


def expand_questionnaire(document: Document) -> None:
    for key, keys in document.data.items():
        if (
            str(key).lower() == "questionnaire"
            and isinstance(keys, dict)
            and (file := keys.pop("file", None))
        ):
            if not isinstance(own := keys.get("items") or {}, dict):
                raise document.error("beside a `file`, give `items` by their names.", key)
            expand_item_sheet(document, key, Path(file), own)


def with_people(scenario: Scenario, document: Document, anchor: Anchor) -> Scenario:
    """The scenario with its population drawn. A record's scenario keeps those that it has."""
    if not (population := scenario.population) or scenario.people:
        return scenario
    if scenario.personas:
        raise document.error("give `personas` or a `population`, not both.", "population")
    population.file = str(anchor("population", population.file).resolve())
    try:
        drawn = draw_people(scenario, population)
    except InputError as error:
        raise document.error(str(error), "population") from None
    document.data = {key: to for key, to in document.data.items() if str(key).lower() not in drawn} | drawn
    return document.validate(Scenario)


def check_assembly(scenario: Scenario, document: Document) -> None:
    people = scenario.respondents

    def column(name: str, *path: str) -> str:
        columns = {plain_name(each): each for each in (people[0].columns if people else ())}
        if plain_name(name) not in columns:
            advice = suggest(name, columns.values()) if columns else "Give a `population`."
            raise document.error(f"there is no column '{name}'. {advice}", *path)
        return columns[plain_name(name)]

    if tables := scenario.tables:
        if not people:
            raise document.error("tables need a `population`, or the personas listed.", "tables")
        if scenario.moderator.name == "human" or any(persona.human for persona in scenario.cast):
            raise document.error("an assembly cannot wait for a person.", "tables")
        if 2 * (tables.count or 0) > len(people):
            raise document.error(f"{len(people):,} people are too few for {tables.count:,} tables.", "tables")
        tables.balance = [column(name, "tables") for name in tables.balance]
        if tables.column:
            tables.column = column(tables.column, "tables")
            if lost := next((each for each in people if is_missing(each.columns[tables.column])), None):
                advice = "Give them one, or choose the rows with the population's `where`."
                raise document.error(f"'{lost.id}' has no table under '{tables.column}'. {advice}", "tables")
    items = {}
    if questionnaire := scenario.questionnaire:
        questionnaire.by = [column(name, "questionnaire", "by") for name in questionnaire.by]
        for name in questionnaire.by:
            cells = {cell.casefold() for each in people if not is_missing(cell := each.columns[name])}
            if not 0 < (count := len(cells)) <= MAX_GROUPS:
                message = f"'{name}' has {counted(count, 'value')}. Groups need 1 to {MAX_GROUPS}."
                raise document.error(message, "questionnaire", "by")
        items = questionnaire.asked()
        if not scenario.population:
            for name in (name for name, item in items.items() if item.known or item.real):
                advice = "A listed persona has `answers`."
                raise document.error(
                    f"`known` and `real` name columns of a `population`. {advice}",
                    "questionnaire",
                    "items",
                    name,
                )
    for place, persona in enumerate(scenario.personas if isinstance(scenario.personas, list) else []):
        for name, value in () if scenario.people else list(persona.answers.items()):
            try:
                if not questionnaire or name not in questionnaire.items:
                    raise ValueError("the questionnaire has no such item.")
                if name in items and (read := items[name].read(str(value))) != value:
                    del persona.answers[name]
                    persona.answers |= {} if read is None else {name: read}
            except ValueError as error:
                raise document.error(
                    f"{persona.name}'s answer to '{name}': {error}", "personas", place
                ) from None
