import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from folkmoot.cli import options
from folkmoot.records.errors import FolkmootError


def command(
    source: Annotated[Path, Argument(metavar="RUN|FILE", help="A run's folder, or a transcript.")],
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
    shortfalls = []
    for run, folder in records_of(source, out):
        setup = set_up_judging(run, *changes)

        from folkmoot.cli.live import describe_usage, print_outcome
        from folkmoot.cli.scores import print_speakers, working
        from folkmoot.nodes.judges.identity import identity_of
        from folkmoot.runner.driver import drive
        from folkmoot.runner.judging import AddingScores, add_codes
        from folkmoot.runner.open_run import open_run

        asked = [choice.name for choice in setup.scenario.judges]
        heard = [identity_of(choice, setup.scenario, setup.objects).name for choice in setup.scenario.judges]
        by = f", by {setup.scenario.judge_model}" if set(asked) - {"measures"} else ""
        with open_run(folder, AddingScores(setup, run)) as current:
            doing = f"Judging {folder} with {', '.join(asked + ['the coder'] * bool(coder))}{by}"
            with working(doing, current.journal):
                if coder:
                    add_codes(current.run, coder)
                drive(current)
        print_outcome(current.run)
        print_speakers(current.run)
        print(f"Used in all: {describe_usage(current.run.usage)}\nReport: {folder / 'report.html'}")
        if asked == ["measures"] and not names:
            print("For a model's scores too, add --judges measures,dqi,stance.", file=sys.stderr)
        shortfalls += [
            f"{each.judge}: {each.shortfall}"
            for each in current.run.judgings
            if each.shortfall and each.judge in heard and each.model in (None, setup.scenario.judge_model)
        ]
    if shortfalls:
        raise FolkmootError(shortfalls[0])
