"""`folkmoot agree`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from folkmoot.cli.tables import print_list, print_table
from folkmoot.records.errors import InputError
from folkmoot.records.text import counted

if TYPE_CHECKING:
    from folkmoot.stats.agreement import Agreement


def command(
    sources: Annotated[
        list[Path], typer.Argument(metavar="TABLE|RUN...", help="A table, or folders of runs or studies.")
    ],
    columns: Annotated[
        str, typer.Option(metavar="A,B", help="A table's two columns, or the dimensions on a sheet.")
    ] = "",
    group: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="A table's rows that share it are resampled together."),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="Write a blinded sample of turns for people to code.")
    ] = None,
    sample: Annotated[int, typer.Option(min=1, metavar="N", help="How many turns to export.")] = 100,
    codes: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="People's codes, to compare with the runs' judges.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For the sample and the intervals.")] = 42,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Measure how far two coders agree, or a judge and people.

    \b
    folkmoot agree TABLE --columns A,B    two columns with each other
    folkmoot agree RUN --export SHEET     write a blinded sheet for coders
    folkmoot agree RUN --codes SHEET      the judges against the filled sheet
    """
    if export and codes:
        raise InputError("Give --export to write a sheet, or --codes to read one, not both.")
    if not (export or codes):
        print_agreement(_two_columns(sources, columns, group, seed), as_json)
        return
    if group:
        raise InputError("--group is for a table. The turns on a sheet are grouped by their run.")

    from folkmoot.records.tables import read_table
    from folkmoot.runner.coding import masking, read_runs
    from folkmoot.stats.sheet import ITEM, TURN, agree_with_judges, export_sheet

    runs, dimensions = read_runs(sources), [name.strip() for name in columns.split(",") if name.strip()]
    if export:
        size = export_sheet(runs, export, dimensions, sample, seed, masking)
        print(f"Wrote {counted(size, 'turn')}. Once they are coded, read them with --codes.", file=sys.stderr)
        print(json.dumps({"sheet": str(export), "n": size}) if as_json else export)
    elif codes:
        results = agree_with_judges(runs, read_table(codes, [ITEM, TURN]), dimensions, seed)
        if as_json:
            print(json.dumps([result.model_dump() for result in results], indent=1))
        else:
            for result in results:
                print_agreement(result)


def _two_columns(sources: list[Path], columns: str, group: str | None, seed: int) -> Agreement:
    from folkmoot.records.tables import read_table

    if len(sources) > 1 or sources[0].is_dir() or sources[0].suffix == ".json":
        raise InputError("Give one table with --columns A,B, or runs with --export SHEET or --codes SHEET.")
    if len(names := columns.split(",")) != 2:
        raise InputError("Name the two columns to compare, as in --columns rater_a,rater_b.")
    table = read_table(sources[0], names)
    first, second = map(table.column, names)
    if first == second:
        raise InputError(f"'{first}' is named twice. Name two different columns.")

    from folkmoot.stats.agreement import agree
    from folkmoot.stats.columns import codes, levels

    groups = levels(table, group) if group else None
    return agree(codes(table, first), codes(table, second), (first, second), groups, seed)


def print_agreement(agreement: Agreement, as_json: bool = False) -> None:
    from folkmoot.stats.layout import agreement_tables

    if as_json:
        print(agreement.model_dump_json(indent=1))
        return
    for table in agreement_tables(agreement):
        print_table(*table)
    print_list("Notes", agreement.notes)
