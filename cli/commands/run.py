import sys
from typing import Annotated

from typer import Argument

from folkmoot.cli import options
from folkmoot.records.errors import FolkmootError


def command(
    scenario: Annotated[str, Argument(help="A preset's name or a YAML file.")],
    model: options.Model = None,
    judge_model: options.JudgeModel = None,
    moderator: options.Moderator = None,
    assignments: options.Set = None,
    out: options.Out = None,
    no_judge_check: options.NoJudgeCheck = False,
) -> None:
    """Run a deliberation and judge it. The same command again resumes."""
    from folkmoot.config.scenarios import set_up

    flags = {"model": model, "judge_model": judge_model, "moderator": moderator}
    check = {"judge_check": False} if no_judge_check else {}
    setup = set_up(scenario, *options.changes_from_flags(assignments, **flags, **check))

    from folkmoot.cli.live import LiveRun, describe_usage, how_to_go_on, print_outcome
    from folkmoot.cli.scores import print_speakers
    from folkmoot.runner.deliberating import Deliberating, each_new_turn
    from folkmoot.runner.driver import drive

    with Deliberating(setup).open(out) as current:
        print(f"Saving to {current.folder}", file=sys.stderr)
        live = LiveRun(current)
        with live.showing():
            drive(current, live.ask, each_new_turn(current, live.show))
    print_outcome(current.run)
    print_speakers(current.run)
    print(f"Used: {describe_usage(current.run.usage)}\nReport: {current.folder / 'report.html'}")
    if advice := how_to_go_on(current.run):
        print(advice, file=sys.stderr)
    if current.run.error:
        raise FolkmootError(current.run.error)
