"""Who may speak next, so that nobody keeps the floor and nobody starves."""

from typing import Annotated

from pydantic import Field

from folkmoot.nodes.table import Table

Patience = Annotated[int, Field(ge=1)]
PATIENCE = 2


def eligible(table: Table, patience: int) -> list[str]:
    """Longest silent first. Whichever is chosen, everyone speaks in any `patience` rounds' worth of turns."""
    queue = table.longest_silent()
    longest_wait = patience * len(queue) - 1
    # Several may fall due together, so each counts those ahead of them too.
    if any(table.waited[name] + ahead >= longest_wait for ahead, name in enumerate(queue)):
        return queue[:1]
    return without_last_speaker(table, queue)


def without_last_speaker(table: Table, names: list[str]) -> list[str]:
    """Unless that leaves nobody."""
    return [name for name in names if table.waited[name]] or names
