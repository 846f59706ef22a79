"""From what a user asked for to the judges that will hear a finished record."""

import logging
from pathlib import Path

from folkmoot.nodes.judges import JUDGES
from folkmoot.nodes.revisiting import revisit
from folkmoot.nodes.setup import Change, Setup
from folkmoot.records.base import Choice
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.run import Run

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
