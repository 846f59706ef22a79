"""`folkmoot minutes`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from folkmoot.cli import options
from folkmoot.cli.commands import judge


def command(
    source: Annotated[Path, Argument(metavar="RUN|FILE", help="A run, a folder of runs, or a transcript.")],
    judge_model: options.JudgeModel = None,
    assignments: options.Set = None,
    out: options.Out = None,
    no_judge_check: options.NoJudgeCheck = False,
) -> None:
    """Take the minutes of a run or a transcript. Each item rests on quotes that are checked."""
    judge.command(source, ["minutes"], judge_model, None, assignments, out, no_judge_check)
