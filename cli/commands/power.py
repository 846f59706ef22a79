from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    folder: Annotated[Path, Argument(metavar="STUDY_DIR", help="The folder of a pilot.")],
    effect: Annotated[float, Option(help="A level less its control, in the outcome's units.")],
    outcome: Annotated[str, Option(metavar="SCORE", help="By default, the first primary one.")] = "",
    power: Annotated[float, Option(min=0.5, max=0.99, help="The chance of detecting the effect.")] = 0.8,
) -> None:
    """Find the replicates or scenarios needed to detect an effect, and their cost. No model is called."""
    from folkmoot.cli.tables import print_table
    from folkmoot.records.errors import InputError
    from folkmoot.reports.wording import cost
    from folkmoot.stats.power import units_needed
    from folkmoot.stats.results import StudyResults

    pilot, rows = StudyResults.read(folder), []
    score, used = outcome or next(iter(pilot.record.primary), ""), pilot.record.usage
    if not (score and (found := pilot.comparison) and (contrasts := found.outcomes[0].contrasts)):
        raise InputError("A pilot needs two conditions with scores, and a primary outcome or --outcome.")
    for each in contrasts:
        units = units_needed(pilot, score, each, effect, power)
        runs = units * len(pilot.record.slots) / found.clusters
        times = runs / (pilot.count("complete") + pilot.count("failed"))
        counts = (f"{count:,.0f}" for count in (units, runs, used.calls * times))
        rows.append([each.factor, each.level, each.control, *counts, cost(used.cost and used.cost * times)])
    title = f"Pilot: {pilot.record.grid}\nTo detect {effect:+g} in {score} with a chance of {power:.0%}:"
    print_table(title, ["factor", "level", "control", f"{found.pair}s", "runs", "calls", "cost"], rows, 3)
