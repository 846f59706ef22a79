"""What judging and reflecting share: finding a finished record, and the models to work on it."""

import re
from pathlib import Path

from folkmoot.config.objects import Objects
from folkmoot.config.scenarios import Change, Setup, set_up
from folkmoot.models.providers.catalogue import default_model
from folkmoot.records.errors import InputError
from folkmoot.records.run import RUN_FILE, Run

# The keys of a scenario that apply to any work on a finished record.
SHARED_KEYS = ("judge_model", "judge_check", "prompts", "seed", "max_calls", "max_cost", "embeddings")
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


def revisit(run: Run, *changes: Change, objects: Objects | None = None) -> Setup:
    """What work on this record needs of a scenario. The run's caps were for the run, and do not carry over.

    The models are the run's unless others are named, but a record never chooses the model that real
    people's words are sent to.
    """
    run.refuse_an_assembly()
    own = run.scenario
    kept = {"themes": own.themes, "prompts": own.prompts, "seed": own.seed}
    setup = set_up({"topic": own.topic, "personas": 2, "judges": [], **kept}, *changes, objects=objects)
    named, scenario = {change.key for change in changes}, setup.scenario
    trusted = run.simulated and not run.imported_from
    if "model" not in named:
        scenario.model = (own.model if trusted else None) or default_model()
    if "judge_model" not in named:
        apart = own.judge_model if trusted and own.judge_model != own.model else None
        scenario.judge_model = apart or scenario.model
    return setup
