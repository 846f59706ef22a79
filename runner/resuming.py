"""Which folder a run goes in, and what it may take up from the record that is there."""

from itertools import count
from pathlib import Path

from folkmoot.nodes.objects import CODE
from folkmoot.nodes.progress import Progress
from folkmoot.nodes.setup import Setup
from folkmoot.records.base import digest
from folkmoot.records.errors import InputError
from folkmoot.records.run import Run
from folkmoot.records.scenario import STOPS, Scenario

RUNS = Path("runs")


def default_folder(setup: Setup) -> Path:
    """The same scenario comes back to the same folder. Python objects may have changed, so get a new one."""
    folder = RUNS / f"{setup.name}-{digest(setup.scenario.essence())[:8]}"
    if not setup.objects.opaque:
        return folder
    for number in count(1):
        try:
            (fresh := folder.with_name(f"{folder.name}-{number}")).mkdir(parents=True)
            break
        except FileExistsError:
            continue
    return fresh


def take_up(scenario: Scenario, saved: Run | None, folder: Path) -> Run:
    """The record to go on with."""
    if saved is None or (
        saved.simulated and not saved.turns and not saved.usage.calls and _never_began(folder)
    ):
        return Run(scenario=scenario)
    if differences := _differences(scenario, saved):
        raise InputError(f"{folder} holds another run, with a different {differences}. Use another --out.")
    if saved.scenario.cast_by_model:
        scenario = scenario.model_copy(update={"personas": saved.scenario.personas, "cast_by_model": True})
    if (progress := Progress.of(scenario, saved.turns)).left < 0:
        too_few_turns = scenario.turns and scenario.turns < progress.taken
        enough = f"turns={progress.taken}" if too_few_turns else f"rounds={saved.scenario.rounds}"
        raise InputError(
            f"{folder} already has {progress.taken} turns, more than this asks for. "
            f"Give --set {enough}, or use another --out."
        )
    moved = any(getattr(scenario, stop) != getattr(saved.scenario, stop) for stop in STOPS)
    # A discussion that ended of itself stays ended, unless more of it is asked for.
    reopened = scenario.turn_limit != saved.scenario.turn_limit or (moved and saved.ended_by in STOPS)
    update = {"scenario": scenario, "status": "incomplete", "error": None}
    return saved.model_copy(update=update | ({"ended_by": None, "decision": None} if reopened else {}))


def _never_began(folder: Path) -> bool:
    return not any(folder.glob("journal.*"))


def _differences(scenario: Scenario, saved: Run) -> str:
    if saved.imported_from:
        return "origin (it is an imported transcript)"
    new, old = scenario.essence(), saved.scenario.essence()
    if saved.status == "incomplete":  # a plug-in that failed may be mended, and the run go on
        for essence in (new, old):
            essence["digests"] = {
                key: sha for key, sha in essence["digests"].items() if not key.startswith(CODE)
            }
    keys = [key for key in new if new[key] != old[key]]
    return ", ".join("document or plug-in file" if key == "digests" else key for key in keys)
