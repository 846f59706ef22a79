"""`folkmoot compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkmoot.cli.tables import print_list, print_table

if TYPE_CHECKING:
    from folkmoot.stats.comparison import Comparison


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
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Compare conditions in any table of scores."""
    from folkmoot.records.tables import read_table

    rows = read_table(table, [score, *by.split(",")])
    from folkmoot.stats.table import compare_table

    comparison = compare_table(rows, score, by, control, pair)
    if as_json:
        print(comparison.model_dump_json(indent=1))
    else:
        print_comparison(comparison)


def print_comparison(comparison: "Comparison") -> None:
    from folkmoot.stats.layout import comparison_tables

    for table in comparison_tables(comparison):
        print_table(*table)
    print_list("Findings", comparison.findings)
    print_list("Notes", comparison.notes)
