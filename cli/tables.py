"""Printing results. Every cell and line is shown as it is, never read as markup or as a terminal code."""

import sys
from collections.abc import Iterable, Sequence

from folkmoot.records.text import printable

UNWRAPPED = 10_000  # columns, for output that goes to a file or a pipe


def print_table(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1
) -> None:
    """Print a table and an empty line. Columns after the first `text_columns` are aligned as numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, name in enumerate(columns):
        table.add_column(
            Text(printable(name)), justify="left" if place < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else UNWRAPPED)
    console.print(Text(printable(title), style="bold"))
    console.print(table)
    console.print()


def print_list(title: str, lines: Sequence[str]) -> None:
    """Print sentences under a title, or nothing if there are none."""
    if lines:
        print(printable(title), *(f"- {printable(line)}" for line in lines), "", sep="\n")
