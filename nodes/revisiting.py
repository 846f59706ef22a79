"""Setting up work on a finished record: judging it, or reflecting on it."""

import logging
import re
from pathlib import Path

from folkmoot.models.names import default_model
from folkmoot.nodes.judges import JUDGES
from folkmoot.nodes.setup import Change, Setup, set_up
from folkmoot.records.base import Choice
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.run import RUN_FILE, Run

KEYS = (
    "judges",
    "judge_model",
    "judge_check",
    "themes",
    "prompts",
    "seed",
    "max_calls",
    "max_cost",
    "embeddings",
)

_RECORD = re.compile(rb'\s*\{\s*"format"\s*:\s*\d+\s*,\s*"status"')


def is_record(path: Path) -> bool:
    """Whether a path is a run's folder or its record, and not a transcript."""
    if path.is_dir():
        return (path / RUN_FILE).exists()
    if path.name == RUN_FILE:
        return True
    try:
        with path.open("rb") as file:
            return path.suffix.lower() == ".json" and bool(_RECORD.match(file.read(200)))
    except OSError:
        return False


def read_source(path: Path) -> Run:
    """The record of a run's folder or of a transcript, with nothing written."""
    if is_record(path):
        return Run.read(path)
    from folkmoot.transcripts.formats import read_file
    from folkmoot.transcripts.record import make_records

    run, *others = make_records(read_file(path), anonymise=False, topic=None).runs.values()
    if others:
        raise InputError(f"{path} holds several conversations. Import it, and give the folder of one.")
    return run


def revisit(run: Run, *changes: Change) -> Setup:
    """What work on this record needs of a scenario. The run's caps were for the run, and do not carry over.

    The models are the run's unless others are named, but a record never chooses the model that real
    people's words are sent to.
    """
    own = run.scenario
    kept = {"themes": own.themes, "prompts": own.prompts, "seed": own.seed}
    setup = set_up({"topic": own.topic, "personas": 2, "judges": [], **kept}, *changes)
    named, scenario = {change.key for change in changes}, setup.scenario
    trusted = run.simulated and not run.imported_from
    if "model" not in named:
        scenario.model = (own.model if trusted else None) or default_model()
    if "judge_model" not in named:
        apart = own.judge_model if trusted and own.judge_model != own.model else None
        scenario.judge_model = apart or scenario.model
    return setup


def set_up_judging(run: Run, *changes: Change) -> Setup:
    """Without `judges`, those that the run asked for, and `dqi` if a model is named that none would use."""
    for change in changes:
        if (key := change.key.partition(".")[0]) not in KEYS:
            raise InputError(f"{change.origin}: judging has no setting '{key}'. {suggest(key, KEYS)}")
    if all(change.key != "judges" for change in changes):
        judges = [choice for choice in run.scenario.judges if _at_hand(choice)] or [Choice(name="measures")]
        if any(change.key == "judge_model" for change in changes) and {c.name for c in judges} == {
            "measures"
        }:
            judges.append(Choice(name="dqi"))
        as_written = [choice.model_dump() for choice in judges]
        changes = (Change("judges", as_written, "the run's judges", trusted=False), *changes)
    return revisit(run, *changes)


def _at_hand(choice: Choice) -> bool:
    if choice.name in JUDGES.entries or (JUDGES.takes_as_file(choice.name) and Path(choice.name).is_file()):
        return True
    logging.getLogger("folkmoot").warning("The run's judge %r is not at hand, and is left out.", choice.name)
    return False
