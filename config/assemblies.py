"""Resolving and checking a scenario's population, tables and questionnaire."""

from pathlib import Path

from folkmoot.config.people import draw_people
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError
from folkmoot.records.persona import Persona
from folkmoot.records.population import MAX_GROUPS, Population, Respondent, Tables
from folkmoot.records.questionnaire import Item, Questionnaire
from folkmoot.records.scenario import Scenario
from folkmoot.records.tables import column_called, is_missing
from folkmoot.records.text import counted

_DRAWN_BY = ("population", "questionnaire")
_WAYS_TO_SEAT = ("count", "size", "column")


def make_way(document: Document, key: str, value: object, origin: str) -> None:
    """Before a key is changed: what it takes the place of goes, and so do people who were drawn under it."""
    root, _, rest = key.lower().partition(".")
    given = {str(each).lower() for each, to in document.data.items() if to is not None}
    stale = ["population", "people"] if "population" in given and key.lower() == "personas" else []
    if (root == "population" and value is not None) or ("people" in given and root in _DRAWN_BY):
        stale = ["personas", "people", *["order"] * (root == "population")]
    if root == "tables" and rest in _WAYS_TO_SEAT:
        stale = [f"tables.{way}" for way in _WAYS_TO_SEAT]
    if rest and root in given & {"population", "tables"}:
        form, written = Tables if root == "tables" else Population, document.key(root)
        document.data[written] = form.spelt_out(document.data[written])
    for each in stale:
        document.set(each, None, origin)


def with_people(scenario: Scenario, document: Document, folder: Path) -> Scenario:
    """The scenario with its population drawn. A record's scenario keeps those that it has."""
    if not (population := scenario.population) or scenario.people:
        return scenario
    if scenario.personas:
        raise document.error("give `personas` or a `population`, not both.", "population")
    population.file = str((folder / Path(population.file).expanduser()).resolve())
    with document.at("population"):
        drawn = draw_people(scenario, population)
    document.data = {key: to for key, to in document.data.items() if str(key).lower() not in drawn} | drawn
    return document.validate(Scenario)


def check_assembly(scenario: Scenario, document: Document) -> None:
    """Each column also gets the file's own spelling, and each listed answer its value."""
    questionnaire, people = scenario.questionnaire, scenario.respondents
    if scenario.tables:
        with document.at("tables"):
            _check_tables(scenario, scenario.tables, people)
    if questionnaire:
        with document.at("questionnaire", "by"):
            questionnaire.by = [_column_of_groups(name, people) for name in questionnaire.by]
    if scenario.population:
        return
    asked = questionnaire.asked() if questionnaire else {}
    for name, item in asked.items():
        if item.known or item.real:
            message = "`known` and `real` name columns of a `population`. A listed persona has `answers`."
            raise document.error(message, "questionnaire", "items", name)
    for place, persona in enumerate(scenario.listed):
        with document.at("personas", place):
            _read_answers(persona, questionnaire, asked)


def _column(name: str, people: list[Respondent]) -> str:
    if not (people and people[0].columns):
        raise InputError(f"there is no column '{name}'. Give a `population`.")
    return column_called(name, people[0].columns)


def _check_tables(scenario: Scenario, tables: Tables, people: list[Respondent]) -> None:
    if not people:
        raise InputError("tables need a `population`, or the personas listed.")
    if scenario.moderator.name == "human" or any(persona.human for persona in scenario.cast):
        raise InputError("an assembly cannot wait for a person.")
    if 2 * (tables.count or 0) > len(people):
        raise InputError(f"{len(people):,} people are too few for {tables.count:,} tables.")
    tables.balance = [_column(name, people) for name in tables.balance]
    if tables.column:
        tables.column = _column(tables.column, people)
        if lost := next((each for each in people if is_missing(each.columns[tables.column])), None):
            advice = "Give them one, or choose the rows with the population's `where`."
            raise InputError(f"'{lost.id}' has no table under '{tables.column}'. {advice}")


def _column_of_groups(name: str, people: list[Respondent]) -> str:
    column = _column(name, people)
    groups = {cell.casefold() for each in people if not is_missing(cell := each.columns[column])}
    if not 0 < len(groups) <= MAX_GROUPS:
        raise InputError(f"'{column}' has {counted(len(groups), 'value')}. Groups need 1 to {MAX_GROUPS}.")
    return column


def _read_answers(persona: Persona, questionnaire: Questionnaire | None, asked: dict[str, Item]) -> None:
    for name, value in list(persona.answers.items()):
        try:
            if not questionnaire or name not in questionnaire.items:
                raise ValueError("the questionnaire has no such item.")
            read = asked[name].read(str(value)) if name in asked else value
        except ValueError as error:
            raise InputError(f"{persona.name}'s answer to '{name}': {error}") from None
        if read is None:
            del persona.answers[name]
        else:
            persona.answers[name] = read
