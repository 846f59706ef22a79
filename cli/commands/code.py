"""`folkmoot code`."""

from pathlib import Path
from statistics import fmean
from typing import Annotated

from typer import Argument, Option

from folkmoot.cli import options
from folkmoot.cli.tables import print_list, print_table
from folkmoot.records.errors import FolkmootError


def command(
    table: Annotated[Path, Argument(help="A table with a row for each speech.")],
    text: Annotated[str, Option(metavar="COLUMN", help="What was said.")],
    judge: Annotated[
        str, Option(metavar="NAME", help="Such as speech_dqi, a rubric's file, or FILE.py:ATTR.")
    ],
    out: Annotated[Path, Option(metavar="FILE.csv", help="The table again, with a column a dimension.")],
    judge_model: options.JudgeModel = None,
    topic: Annotated[
        str, Option(metavar="TEXT", help="What the speeches are about. `stance` needs it.")
    ] = "",
    assignments: options.Set = None,
    no_judge_check: options.NoJudgeCheck = False,
) -> None:
    """Score each row of a table of texts. Nothing is paid for twice."""
    from folkmoot.cli.live import describe_usage
    from folkmoot.cli.progress import showing_count
    from folkmoot.reports.panels import cautions
    from folkmoot.reports.wording import amount
    from folkmoot.runner.rows import code_table

    check = False if no_judge_check else None
    changes = options.changes_from_flags(
        assignments, judges=[judge], judge_model=judge_model, judge_check=check
    )
    with showing_count(f"Coding {table} with {judge}") as on_row:
        coded = code_table(table, text, out, changes, topic, on_row)
    rows, notes = [], []
    for name in dict.fromkeys(name for row in coded.scores for name in row):
        scores = [row[name] for row in coded.scores if name in row]
        values = [score.value for score in scores if score.value is not None]
        missing = [score for score in scores if score.missing]
        counts = (len(values), len(scores) - len(values) - len(missing), len(missing))
        rows.append([name, amount(fmean(values)) if values else "", *(f"{count:,}" for count in counts)])
        notes += [score.reason for score in missing[:1]]
    judgings = [verdict.judging for verdict in coded.verdicts]
    print_table(judge, ["dimension", "mean", "scored", "does not apply", "missing"], rows)
    notes += [*cautions(judgings), judgings[0].note]
    print_list("Notes", list(dict.fromkeys(filter(None, notes))))
    print(f"Used in all: {describe_usage(coded.usage)}\nTable: {out}")
    if shortfall := next((each.shortfall for each in judgings if each.shortfall), None):
        raise FolkmootError(shortfall)
