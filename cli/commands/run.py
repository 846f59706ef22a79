from typing import Annotated

from typer import Argument

from folkmoot.cli import options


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
    changes = options.changes_from_flags(assignments, **flags, judge_check=False if no_judge_check else None)
    setup = set_up(scenario, *changes)

    from folkmoot.cli.running import carry_out
    from folkmoot.runner.deliberating import Deliberating

    carry_out(Deliberating(setup).open(out))
