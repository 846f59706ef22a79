"""`folkmoot compare`."""

from pathlib import Path
from typing import Annotated

import typer

from folkmoot.cli.tables import print_list, print_table


def command(
    table: Annotated[Path, typer.Argument(help="A table with a row for each run or episode.")],
    score: Annotated[str, typer.Option(metavar="COLUMN", help="The numbers to compare.")],
    by: Annotated[str, typer.Option(metavar="COLUMN[,COLUMN]", help="The factors that make the conditions.")],
    control: Annotated[
        list[str] | None,
        typer.Option(metavar="LEVEL[,LEVEL]", help="The level to set the others against, for each factor."),
    ] = None,
    pair: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Rows that share its value, such as a scenario, are one cluster."
        ),
    ] = None,
    people: Annotated[str | None, typer.Option(metavar="COLUMN", help="Correct by people's codes.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Compare conditions in any table of scores."""
    from folkmoot.records.tables import read_table

    rows = read_table(table, [score, *by.split(",")])
    from folkmoot.stats.layout import comparison_tables
    from folkmoot.stats.table import compare_table

    comparison = compare_table(rows, score, by, control, pair, people)
    if as_json:
        print(comparison.model_dump_json(indent=1))
        return
    for layout in comparison_tables(comparison):
        print_table(*layout)
    print_list("Findings", comparison.findings)
    print_list("Notes", comparison.notes)
