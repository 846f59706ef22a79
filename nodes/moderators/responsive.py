"""The floor goes to whoever was asked, challenged or named, once everyone has opened."""

from folkmoot.nodes.moderators.fairness import PATIENCE, Patience, eligible
from folkmoot.nodes.table import Move, Table
from folkmoot.records.addressing import addresses
from folkmoot.records.text import sentences


def responsive(table: Table, patience: Patience = PATIENCE) -> Move:
    unheard = [name for name in table.names if table.waited[name] == table.turns_taken]
    move = most_called_on(table, unheard or eligible(table, patience))
    move.trigger = move.trigger or ("opening" if unheard else "waiting")
    return move


def most_called_on(table: Table, allowed: list[str]) -> Move:
    """Of those addressed since they last spoke, or else the first of `allowed`. The trigger says why.

    A turn's closing question comes first, then a challenge, another question and a mention; then the latest.
    """
    speeches = [turn for turn in table.turns[-2 * len(table.names) - 1 :] if turn.takes_the_floor]
    recent = addresses(speeches, table.names, last=len(table.names))
    calls = []
    for ago, (turn, heard) in enumerate(zip(reversed(speeches), reversed(recent), strict=False)):
        for address in heard:
            calls_for_reply = address.named or address.challenges or address.asks  # unlike a bare "I agree"
            if calls_for_reply and address.to in allowed and ago < table.waited[address.to]:
                closes = address.asks and address.sentence == sentences(turn.text)[-1]
                calls.append(((closes, address.challenges, address.asks, -ago), address))
    if not calls:
        return Move(speakers=allowed[:1])
    _, address = max(calls, key=lambda call: call[0])
    why = "asked" if address.asks else "challenged" if address.challenges else "named"
    return Move(speakers=[address.to], trigger=why)
