from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from folkmoot.cli import options
from folkmoot.records.errors import InputError


def command(
    run: Annotated[Path, Argument(help="A run's folder. It is left as it is.")],
    at: Annotated[int, Option(metavar="N", help="The last turn to keep, by its number. 0 keeps none.")],
    edit: Annotated[list[str] | None, Option(metavar="ID=TEXT", help="Give a kept turn new words.")] = None,
    model: options.Model = None,
    judge_model: options.JudgeModel = None,
    moderator: options.Moderator = None,
    assignments: options.Set = None,
    out: options.Out = None,
    no_judge_check: options.NoJudgeCheck = False,
) -> None:
    """Go on from a turn of a saved run, with another moderator, setting or words. It pays for what is new."""
    edits = {}
    for given in edit or ():
        turn, equals, text = given.partition("=")
        if not equals or not turn.strip().isdecimal():
            raise InputError(f'--edit {given}: write it as ID=TEXT, such as --edit "3=I disagree."')
        edits[int(turn)] = text
    flags = {"model": model, "judge_model": judge_model, "moderator": moderator}
    changes = options.changes_from_flags(assignments, **flags, judge_check=False if no_judge_check else None)

    from folkmoot.cli.running import carry_out
    from folkmoot.runner.forking import open_fork

    carry_out(open_fork(run, at, edits, out, changes))
