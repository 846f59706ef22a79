"""From what a user wrote to a scenario that is resolved, checked and ready to run."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from folkmoot.config.assemblies import check_assembly, make_way, with_people
from folkmoot.config.objects import Objects, file_digest
from folkmoot.config.persona_sheet import expand_persona_sheet
from folkmoot.config.plugins import JUDGES, MODERATORS, STRATEGIES
from folkmoot.config.questionnaires import expand_codebook, tidy_questionnaire
from folkmoot.config.registry import Registry
from folkmoot.memory.sources import load_sources
from folkmoot.models.providers.catalogue import check_name, default_model
from folkmoot.presets.catalogue import open_document
from folkmoot.prompts.templates import check_template
from folkmoot.records.base import Choice, digest
from folkmoot.records.document import Document, KeyPath
from folkmoot.records.documents import check_document
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.files import MEGABYTE, read_text
from folkmoot.records.persona import Persona
from folkmoot.records.population import check_crowd
from folkmoot.records.run import Run
from folkmoot.records.scenario import MAX_PERSONAS, MAX_TURNS, Scenario
from folkmoot.records.turn import Turn

ScenarioSource = str | Path | Scenario | Mapping[str, Any] | Document
VERSION = version("folkmoot")
TINY_MAX_TOKENS = 60  # it never stops by itself, and drifts further the longer it goes on


class Change(NamedTuple):
    """A value laid over a scenario, under a dotted key."""

    key: str
    value: Any
    origin: str  # as a message names it, such as "--model"
    trusted: bool = True  # False where it comes from a file or a form, which never run code
    folder: Path = Path()  # where its relative paths start


@dataclass(frozen=True)
class Setup:
    scenario: Scenario
    objects: Objects
    name: str = "run"
    inherited: Run | None = None  # for a fork: its parent, up to the point where they part


def changes_from(keywords: Mapping[str, Any]) -> list[Change]:
    """The changes that a Python function's keyword arguments stand for."""
    return [Change(key, value, f"{key}=") for key, value in keywords.items()]


def set_up(source: ScenarioSource, *changes: Change, objects: Objects | None = None) -> Setup:
    """Read a scenario and apply the changes in order. Every mistake is found here, before any call."""
    objects = objects or Objects()
    if isinstance(source, str | Path):
        document = open_document("scenarios", source)
    elif isinstance(source, Document):
        document = source.copy()
    else:
        document = Document(objects.adopt("", source), "scenario")

    folders: dict[str, Path] = {}  # where a changed key's relative paths start

    def anchor(key: str, path: str = "") -> Path:
        return folders.get(key, document.folder) / Path(path).expanduser()

    def expand_files() -> None:
        for key, value in list(document.data.items()):
            if str(key).lower() == "personas" and isinstance(value, str):
                with document.at(key, unless=Path(value).name):
                    expand_persona_sheet(document, anchor("personas", value))
            elif str(key).lower() == "questionnaire" and isinstance(value, dict | str):
                tidy_questionnaire(document, key, anchor("questionnaire"))
            elif str(key).lower() == "prompts" and isinstance(value, str):
                with document.at(key):
                    document.data[key] = _read_templates(anchor("prompts", value))

    expand_files()
    for key, value, origin, trusted, folder in changes:
        if key == "embeddings" and trusted:
            objects.embeddings = value
            continue
        make_way(document, key, value, origin)
        document.set(key, objects.adopt(key, value, trusted), origin)
        if "." not in key or key.endswith((".briefing", ".file", ".items")):
            folders[key.partition(".")[0]] = folder
        expand_files()

    expand_codebook(document)
    scenario = with_people(document.validate(Scenario), document, anchor("population"))
    check_assembly(scenario, document)
    scenario.version = VERSION
    scenario.fit_rounds()
    # A record's scenario may be given again, and changed.
    scenario.digests, scenario.cast_by_model = {}, False
    _check_size(scenario, document)
    _resolve_models(scenario, document, objects)
    for name, template in scenario.prompts.items():
        with document.at("prompts", name):
            check_template(name, template)
    for holder, path in _holders(scenario):
        key = "personas" if path else "briefing"
        holder.briefing = [str(anchor(key, file).resolve()) for file in holder.briefing]
    scenario.follows = [str(anchor("follows", run).resolve()) for run in scenario.follows]
    _digest_sources(scenario, document)
    for judge in scenario.judges:
        if JUDGES.takes_as_file(judge.name):
            judge.name = str(anchor("judges", judge.name).resolve())
    _check_plugins(scenario, document, objects)
    load_sources(scenario)  # last, as it is slow. The run finds the documents already read
    return Setup(scenario, objects, Path(document.name).stem)


def amend(scenario: Scenario, *changes: Change, objects: Objects | None = None) -> Setup:
    """A resolved scenario with more changes. What was only worked out from a changed key follows it."""
    data = scenario.model_dump(mode="json")
    for key in ("moderator_model", "judge_model"):
        if data[key] == scenario.model:
            del data[key]
    if scenario.turns and scenario.rounds == math.ceil(scenario.turns / min(scenario.table_sizes)):
        del data["rounds"]
    if (scenario.model, scenario.sampling.max_tokens) == ("local:tiny", TINY_MAX_TOKENS):
        del data["sampling"]["max_tokens"]
    setup = set_up(Document(data, "the run's scenario"), *changes, objects=objects)
    setup.scenario.cast_by_model = scenario.cast_by_model and setup.scenario.personas == scenario.personas
    return setup


def check_speakers(scenario: Scenario, turns: Sequence[Turn]) -> None:
    names = [persona.name for persona in scenario.cast]
    if unknown := {turn.speaker for turn in turns if turn.kind != "moderator"}.difference(names):
        raise InputError(
            f"'{min(unknown)}' has a turn, but is not a persona. {suggest(min(unknown), names)} "
            "A word from outside has the kind 'moderator'."
        )


def _holders(scenario: Scenario) -> list[tuple[Scenario | Persona, KeyPath]]:
    """The scenario and its personas, which share several keys, each with its path in the document."""
    return [(scenario, ()), *((each, ("personas", place)) for place, each in enumerate(scenario.listed))]


def _read_templates(folder: Path) -> dict[str, str]:
    files = sorted(folder.rglob("*.jinja"))
    if not files:
        raise InputError(f"{folder} is not a folder with .jinja templates in it.")
    return {file.relative_to(folder).with_suffix("").as_posix(): read_text(file, MEGABYTE) for file in files}


def _check_size(scenario: Scenario, document: Document) -> None:
    with document.at("personas"):
        check_crowd(scenario.size)
    if (size := max(scenario.table_sizes)) > MAX_PERSONAS:
        advice = " Seat them at more `tables`." * bool(scenario.population or scenario.tables)
        raise document.error(f"{size:,} personas is past the limit of {MAX_PERSONAS}.{advice}", "personas")
    if scenario.turn_limit > MAX_TURNS:
        raise document.error(f"{scenario.turn_limit:,} turns is past the limit of {MAX_TURNS:,}.", "rounds")


def _resolve_models(scenario: Scenario, document: Document, objects: Objects) -> None:
    named = [(holder.model, (*path, "model")) for holder, path in _holders(scenario)]
    named += [(scenario.moderator_model, ("moderator_model",)), (scenario.judge_model, ("judge_model",))]
    for model, path in named:
        if model is not None and model not in objects.models:
            with document.at(*path):
                check_name(model)
    scenario.model = scenario.model or default_model()
    if scenario.model == "local:tiny" and "max_tokens" not in scenario.sampling.model_fields_set:
        scenario.sampling = scenario.sampling.model_copy(update={"max_tokens": TINY_MAX_TOKENS})
    scenario.moderator_model = scenario.moderator_model or scenario.model
    scenario.judge_model = scenario.judge_model or scenario.model


def _digest_sources(scenario: Scenario, document: Document) -> None:
    for holder, path in _holders(scenario):
        for place, file in enumerate(holder.briefing):
            with document.at(*path, "briefing", place):
                if not scenario.memory:
                    raise InputError("a briefing is recalled through memory, but `memory` is false.")
                check_document(Path(file))
            scenario.digests[".".join(map(str, (*path, "briefing", place)))] = file_digest(Path(file))
    for place, run in enumerate(scenario.follows):
        with document.at("follows", place):
            if not scenario.memory:
                raise InputError("earlier runs are recalled through memory, but `memory` is false.")
            (earlier := Run.read(Path(run))).refuse_an_assembly()
        scenario.digests[f"follows.{place}"] = digest([(turn.speaker, turn.text) for turn in earlier.turns])


def _check_plugins(scenario: Scenario, document: Document, objects: Objects) -> None:
    chosen: list[tuple[Registry, Choice, KeyPath]] = [(MODERATORS, scenario.moderator, ("moderator",))]
    for holder, path in _holders(scenario):
        strategies = enumerate(holder.reasoning or [])
        chosen += [(STRATEGIES, choice, (*path, "reasoning", place)) for place, choice in strategies]
    code = [choice.name for _, choice, _ in chosen]
    for place, persona in enumerate(scenario.listed):
        code += (own := [*filter(None, [persona.agent]), *persona.tools])
        for name in own:
            if not isinstance(name, str) or name not in objects.plugins | objects.models:
                raise document.error(
                    f"{persona.name}'s agent or tool {name!r:.60} is not at hand. A file never runs code: "
                    "give the object in Python, or FILE.py:NAME on the command line.",
                    "personas",
                    place,
                )
    scenario.digests |= objects.digests(code)
    chosen += [(JUDGES, choice, ("judges", place)) for place, choice in enumerate(scenario.judges)]
    # Names first: a misspelt one is then reported before anything slow is imported.
    for registry, choice, path in chosen:
        if choice.name not in objects.plugins:
            with document.at(*path):
                registry.check_name(choice.name)
    for registry, choice, path in chosen:
        if choice.settings or choice.name not in registry.built_in:
            with document.at(*path):
                registry.bind(choice, objects.plugins)
