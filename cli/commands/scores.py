from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo


def command(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Runs, studies, or folders of runs.")],
    out: Annotated[Path | None, Option(metavar="FILE.csv", help="Write here, not to the terminal.")] = None,
) -> None:
    """Put any runs, real or simulated, into one table for `compare`. No model is called."""
    from folkmoot.cli.progress import showing
    from folkmoot.records.tables import table_text, write_table
    from folkmoot.records.text import counted, printable
    from folkmoot.runner.score_table import ScoreTable

    with showing("Reading the runs"):
        table = ScoreTable(folders)
    for caution in table.cautions:
        echo(printable(f"warning: {caution}"), err=True)
    if out:
        write_table(out, table.columns, table.rows)
        echo(f"{counted(len(table.rows), 'row')} in {out}")
    else:
        echo(printable(table_text(table.columns, table.rows)), nl=False)
