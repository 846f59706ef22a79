"""Scenarios from SOTOPIA's published profile files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from pydantic import AliasChoices, Field, ValidationError

from folkmoot.records.base import Record
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError
from folkmoot.records.files import MEGABYTE, read_text
from folkmoot.records.scenario import Relationship, Scenario

PREFIX = "sotopia:"
CHARACTERS = "agent_profiles.jsonl"
SITUATIONS = "environment_profiles.jsonl"
PAIRINGS = "env_agent_combo_storages.jsonl"
# relationship_profiles.jsonl is left unread: its background stories give away both characters' secrets.

MAX_BYTES = 50 * MEGABYTE
_RELATIONSHIPS = get_args(Relationship)  # in the order of SOTOPIA's codes
# Marked for one viewer, such as the judge: "They have 1 common friends: Alvin."
_NOT_FOR_ALL = re.compile(r"<p\s+viewer=.*?(?:</p>|\Z)", re.DOTALL)
_TAG = re.compile(r"</?(?:extra_info|strategy_hint|clarification_hint)>")


class _Character(Record):
    id: str = Field(validation_alias=AliasChoices("agent_id", "pk"))
    first_name: str
    last_name: str = ""
    age: int | None = None
    occupation: str | None = None
    gender: str | None = None
    gender_pronoun: str | None = None
    public_info: str | None = None
    personality_and_values: str | None = None
    secret: str | None = None


class _Situation(Record):
    id: str = Field(validation_alias=AliasChoices("env_id", "pk"))
    codename: str = ""
    scenario: str
    agent_goals: list[str]
    relationship: int = Field(ge=0, lt=len(_RELATIONSHIPS))


class _Pairing(Record):
    env_id: str
    agent_ids: list[str]


def read_sotopia(folder: str | Path) -> Iterator[Scenario]:
    """A scenario for each pairing of characters with a situation, in the order of the file."""
    return (document.validate(Scenario) for document in open_sotopia(Path(folder).expanduser()))


def open_sotopia(folder: Path) -> list[Document]:
    if not folder.is_dir():
        raise InputError(
            f"{folder}: no such folder. Write sotopia:FOLDER, sotopia:FOLDER#12 or sotopia:FOLDER#1-30, "
            f"where the folder holds {CHARACTERS}, {SITUATIONS} and {PAIRINGS}."
        )
    characters = {each.id: each for _, each in _read(folder / CHARACTERS, _Character)}
    situations = {each.id: each for _, each in _read(folder / SITUATIONS, _Situation)}
    documents = []
    for number, (where, pairing) in enumerate(_read(folder / PAIRINGS, _Pairing), 1):
        if not (situation := situations.get(pairing.env_id)):
            raise InputError(f"{where}: {SITUATIONS} has no '{pairing.env_id}'.")
        if unknown := set(pairing.agent_ids) - characters.keys():
            raise InputError(f"{where}: {CHARACTERS} has no '{min(unknown)}'.")
        if len(pairing.agent_ids) != len(situation.agent_goals):
            raise InputError(f"{where}: the situation does not have one goal for each character.")
        codename = re.findall(r"[a-z0-9]+", situation.codename.lower()[:40])
        data = _scenario(situation, [characters[each] for each in pairing.agent_ids])
        documents.append(Document(data, "-".join(["sotopia", f"{number:03}", *codename])))
    return documents


def _scenario(situation: _Situation, cast: list[_Character]) -> dict[str, Any]:
    return {
        "topic": _NOT_FOR_ALL.sub("", situation.scenario).strip(),
        "personas": [
            {
                "name": f"{character.first_name} {character.last_name}".strip(),
                "role": character.occupation,
                "age": character.age,
                "gender": character.gender,
                "pronouns": character.gender_pronoun,
                "background": character.public_info,
                "personality": character.personality_and_values,
                "goal": _TAG.sub("", goal),
                "secret": character.secret,
            }
            for character, goal in zip(cast, situation.agent_goals, strict=True)
        ],
        "relationship": _RELATIONSHIPS[situation.relationship],
        "actions": True,
        "turns": 20,
        "memory": False,
        "guidance": False,
        "judges": ["measures", "social"],
    }


def _read[R: Record](path: Path, form: type[R]) -> list[tuple[str, R]]:
    """Each line's record, with its file and line."""
    records = []
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        if not line.strip():
            continue
        try:
            records.append((f"{path}:{number}", form.model_validate_json(line)))
        except ValidationError as error:
            fault = error.errors()[0]
            cause = f"{fault['loc'][0]}: {fault['msg']}" if fault["loc"] else "expected a JSON object a line"
            raise InputError(f"{path}:{number}: {cause}.") from None
    if not records:
        raise InputError(f"{path}: the file is empty.")
    return records
