"""Policies that pay no heed to what is said."""

from folkmoot.nodes.moderators.fairness import PATIENCE, Patience, eligible
from folkmoot.nodes.table import Table


def round_robin(table: Table) -> str:
    return table.longest_silent()[0]


def simultaneous(table: Table) -> list[str]:
    return table.names


def random(table: Table, patience: Patience = PATIENCE) -> str:
    return table.random.choice(eligible(table, patience))
