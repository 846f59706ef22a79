"""The minutes of a discussion: what was found in it, each item with the words that it rests on."""

from typing import Literal

from folkmoot.records.base import Record

Kind = Literal["agreed", "disputed", "proposal", "for", "against", "open", "unanswered", "moved"]
Fate = Literal["accepted", "amended", "rejected", "left open"]


class Quote(Record):
    turn: int
    text: str  # cut from the turn by code, and never written by a model


class Minute(Record):
    kind: Kind
    text: str
    speakers: list[str]  # of its quotes
    quotes: list[Quote]
    fate: Fate | None = None  # of a proposal
