import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from folkmoot.cli import options


def command(
    source: Annotated[Path, Argument(metavar="RUN|FILE", help="A run's folder, or a transcript.")],
    speaker: Annotated[str, Option(metavar="NAME", help="Whom to reflect with.")],
    turns: Annotated[
        int | None, Option(metavar="N", help="The most exchanges, from 1 to 4 (the default).")
    ] = None,
    interactive: Annotated[
        bool, Option("--interactive", help="Answer and rate yourself. Ctrl-D stops, to go on later.")
    ] = False,
    model: options.Model = None,
    judge_model: Annotated[
        str | None, Option(metavar="M", help="The model that plays the speaker and rates, if it is another.")
    ] = None,
    assignments: options.Set = None,
    out: options.Out = None,
    no_judge_check: options.NoJudgeCheck = False,
) -> None:
    """Explore a deliberation's values with one of its speakers. The same command again resumes."""
    from folkmoot.config.reflection import set_up_reflection
    from folkmoot.runner.locating import only_record

    changes = options.changes_from_flags(
        assignments,
        speaker=speaker,
        turns=turns,
        interactive=interactive or None,
        model=model,
        judge_model=judge_model,
        judge_check=False if no_judge_check else None,
    )
    run, folder = only_record(source, out)
    setup, blank = set_up_reflection(run, *changes)

    from folkmoot.cli.live import describe_usage
    from folkmoot.cli.reflecting import LiveReflection
    from folkmoot.runner.driver import drive
    from folkmoot.runner.open_run import open_run
    from folkmoot.runner.reflecting import Reflecting

    with open_run(folder, Reflecting(setup, run, blank)) as current:
        print(f"Saving to {folder}", file=sys.stderr)
        live = LiveReflection(blank)
        drive(current, live.ask, lambda state: live.show(state.get("reflection", blank)))
    print(f"Used in all: {describe_usage(current.run.usage)}\nReport: {folder / 'report.html'}")
    if blank.rater is None:
        print(f"It holds these answers. For a page to share, use: folkmoot report {folder} --public")
