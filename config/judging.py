"""From what a user asked for to the judges that will hear a finished record."""

import logging
from pathlib import Path

from folkmoot.config.finished_runs import SHARED_KEYS, revisit
from folkmoot.config.objects import Objects
from folkmoot.config.plugins import JUDGES
from folkmoot.config.scenarios import Change, Setup
from folkmoot.records.base import Choice
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.run import Run

JUDGING_KEYS = ("judges", "themes", *SHARED_KEYS)


def set_up_judging(run: Run, *changes: Change, objects: Objects | None = None) -> Setup:
    """Without `judges`, those that the run asked for, and `dqi` if a model is named that none would use."""
    for change in changes:
        if (key := change.key.partition(".")[0]) not in JUDGING_KEYS:
            raise InputError(f"{change.origin}: judging has no setting '{key}'. {suggest(key, JUDGING_KEYS)}")
    named = {change.key for change in changes}
    if "judges" not in named:
        judges = [choice for choice in run.scenario.judges if _at_hand(choice)] or [Choice(name="measures")]
        if "judge_model" in named and all(choice.name == "measures" for choice in judges):
            judges.append(Choice(name="dqi"))
        as_written = [choice.model_dump() for choice in judges]
        changes = (Change("judges", as_written, "the run's judges", trusted=False), *changes)
    return revisit(run, *changes, objects=objects)


def _at_hand(choice: Choice) -> bool:
    if choice.name in JUDGES.entries or (JUDGES.takes_as_file(choice.name) and Path(choice.name).is_file()):
        return True
    logging.getLogger("folkmoot").warning("The run's judge %r is not at hand, and is left out.", choice.name)
    return False
