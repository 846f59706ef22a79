import sys
from typing import Annotated

from typer import Argument, Option

from folkmoot.cli import options
from folkmoot.records.errors import FolkmootError
from folkmoot.records.text import counted


def command(
    study: Annotated[str, Argument(help="A preset's name or a YAML file.")],
    model: options.Model = None,
    judge_model: options.JudgeModel = None,
    moderator: options.Moderator = None,
    assignments: options.Set = None,
    out: options.Out = None,
    no_judge_check: options.NoJudgeCheck = False,
    concurrency: Annotated[
        int | None, Option(metavar="N", help="Calls in flight at once, in all. 16, or 2 for a local: model.")
    ] = None,
    workers: Annotated[int, Option(metavar="N", help="Processes on this machine.")] = 1,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Dask scheduler, such as tcp://127.0.0.1:8786.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the cells, their prompts and the likely cost. Make no call.")
    ] = False,
) -> None:
    """Run scenarios under several conditions, and compare them. The same command again resumes."""
    from folkmoot.cli.progress import showing
    from folkmoot.cli.study_tables import describe_design, print_forecast, print_results
    from folkmoot.engine.blocking import wait_for
    from folkmoot.studies.dry_run import forecast
    from folkmoot.studies.ledger import Ledger
    from folkmoot.studies.planning import plan_study
    from folkmoot.studies.running import Means, carry_out

    means = Means(concurrency, workers, cluster)
    flags = {"model": model, "judge_model": judge_model, "moderator": moderator}
    changes = options.changes_from_flags(assignments, **flags, judge_check=False if no_judge_check else None)
    with showing("Checking the study"):
        plan = plan_study(study, *changes)
        ledger = Ledger.find(plan, out)
        expected = wait_for(forecast(ledger)) if dry_run else None
    if expected:
        print_forecast(ledger, expected)
        return
    print(f"{describe_design(plan.record)}\nSaving to {ledger.folder}", file=sys.stderr)
    if workers > 1 and plan.is_embedded:
        print("Using one process, since a local: model takes every core.", file=sys.stderr)
    if 0 < (saved := len(ledger.runs) - len(ledger.runs_left())) < len(ledger.runs):
        print(f"Going on from {counted(saved, 'saved run')}.", file=sys.stderr)
    with showing("Writing the report"):
        results = wait_for(carry_out(ledger, means))
    print_results(results)
    if results.record.error:
        raise FolkmootError(results.record.error)
