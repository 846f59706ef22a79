import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from folkmoot.cli import options
from folkmoot.records.errors import FolkmootError

if TYPE_CHECKING:
    from folkmoot.config.scenarios import Setup
    from folkmoot.records.run import Run


def command(
    source: Annotated[Path, Argument(metavar="RUN|FILE", help="A run, a folder of runs, or a transcript.")],
    judges: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="From `folkmoot list`, a rubric's YAML file, or FILE.py:ATTR."),
    ] = None,
    judge_model: options.JudgeModel = None,
    coder: Annotated[Path | None, Option(metavar="FILE", help="Code each turn with a `fit` coder.")] = None,
    assignments: options.Set = None,
    out: options.Out = None,
    no_judge_check: options.NoJudgeCheck = False,
) -> None:
    """Judge a run or a transcript, and add the scores to its record. Nothing is paid for twice."""
    from folkmoot.config.judging import set_up_judging
    from folkmoot.runner.locating import records_of

    names = [name.strip() for given in judges or () for name in given.split(",") if name.strip()]
    changes = options.changes_from_flags(
        assignments,
        judges=names if names or coder else None,
        judge_model=judge_model,
        judge_check=False if no_judge_check else None,
    )
    records = [(set_up_judging(run, *changes), run, folder) for run, folder in records_of(source, out)]

    from folkmoot.cli.live import describe_usage, print_outcome
    from folkmoot.cli.scores import print_speakers, working
    from folkmoot.engine.blocking import wait_for
    from folkmoot.engine.together import map_together
    from folkmoot.nodes.judges.identity import identity_of
    from folkmoot.runner.driver import adrive
    from folkmoot.runner.judging import AddingScores, add_codes
    from folkmoot.runner.open_run import open_run

    async def one(record: tuple[Setup, Run, Path]) -> list[str]:
        setup, run, folder = record
        asked = [choice.name for choice in setup.scenario.judges]
        heard = [identity_of(choice, setup.scenario, setup.objects).name for choice in setup.scenario.judges]
        by = f", by {setup.scenario.judge_model}" if set(asked) - {"measures"} else ""
        with open_run(folder, AddingScores(setup, run)) as current:
            doing = f"Judging {folder} with {', '.join(asked + ['the coder'] * bool(coder))}{by}"
            with working(doing, current.journal if len(records) == 1 else None):
                if coder:
                    add_codes(current.run, coder)
                await adrive(current)
        print_outcome(current.run)
        print_speakers(current.run)
        print(f"Used in all: {describe_usage(current.run.usage)}\nReport: {folder / 'report.html'}")
        if asked == ["measures"] and not names:
            print("For a model's scores too, add --judges measures,speech_dqi,stance.", file=sys.stderr)
        unfit = (
            "minutes" in heard
            and not current.run.minutes
            and any(j.check == "failed" for j in current.run.judgings)
        )
        return ["No minutes were taken."] * unfit + [
            f"{each.judge}: {each.shortfall}"
            for each in current.run.judgings
            if each.shortfall and each.judge in heard and each.model in (None, setup.scenario.judge_model)
        ]

    if shortfalls := [each for found in wait_for(map_together(records, one, 16)) for each in found]:
        raise FolkmootError(shortfalls[0])
