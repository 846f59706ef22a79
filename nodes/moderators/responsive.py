"""The floor goes to whoever was challenged or addressed."""

from folkmoot.nodes.moderators.fairness import PATIENCE, Patience, eligible
from folkmoot.nodes.table import Table
from folkmoot.records.addressing import addresses


def responsive(table: Table, patience: Patience = PATIENCE) -> str:
    return most_called_on(table, eligible(table, patience))


def most_called_on(table: Table, allowed: list[str]) -> str:
    """Of those addressed since they last spoke: challenged before asked before named, then the latest.

    Where nobody is, the first of `allowed`.
    """
    speeches = [turn for turn in table.turns[-2 * len(table.names) - 1 :] if turn.takes_the_floor]
    recent = addresses(speeches, table.names, last=len(table.names))
    calls = [
        ((address.challenges, address.asks, -ago), address.to)
        for ago, heard in enumerate(reversed(recent))
        for address in heard
        if address.to in allowed and ago < table.waited[address.to]
        if address.named or address.challenges or address.asks  # a bare "I agree" calls for no reply
    ]
    return max(calls, key=lambda call: call[0])[1] if calls else allowed[0]
