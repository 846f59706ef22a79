"""`folkmoot fit`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from folkmoot.cli.commands.agree import print_agreement
from folkmoot.records.errors import InputError


def command(
    table: Annotated[Path, typer.Argument(help="A table with a row for each coded turn.")],
    text: Annotated[str, typer.Option(metavar="COLUMN", help="What was said.")],
    label: Annotated[str, typer.Option(metavar="COLUMN", help="The code that it was given.")],
    group: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Keep rows that share it, such as a speaker, within one fold."),
    ] = None,
    judge: Annotated[
        str, typer.Option(metavar="NAME", help="Also learn from this judge's columns, as `code` wrote them.")
    ] = "",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the coder, for `folkmoot judge --coder`.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Train an offline coder on coded turns, and measure it."""
    from folkmoot.cli.progress import showing_count
    from folkmoot.runner.coding import fit_table
    from folkmoot.stats.coder import Coder

    if out and out.exists():
        try:
            Coder.read(out)
        except InputError:
            raise InputError(f"{out} exists and is not a coder. Give --out another name.") from None
    with showing_count("Fitting and cross-validating...") as on_step:
        coder, agreement = fit_table(table, text, label, group, judge, on_step)
    print_agreement(agreement, as_json)
    if out:
        coder.save(out)
    print(f"Saved the coder as {out}." if out else "To keep this coder, add --out FILE.", file=sys.stderr)
