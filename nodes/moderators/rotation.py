"""Policies that pay no heed to what is said."""

from folkmoot.nodes.table import Table


def round_robin(table: Table) -> str:
    return table.longest_silent()[0]


def simultaneous(table: Table) -> list[str]:
    return table.names
