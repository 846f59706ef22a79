"""Findings that rest on quotes. A model points to the words, and code finds them or drops the finding."""

from functools import lru_cache
from itertools import islice
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model, field_validator

from folkmoot.nodes.judges.blinding import Blinded
from folkmoot.nodes.judges.judge_model import Reason
from folkmoot.nodes.judges.parts import Part
from folkmoot.records.minutes import Quote
from folkmoot.records.text import sentences_with

TOKENS_A_FINDING = 260
LONGEST_QUOTE = 70  # characters: enough to find its sentence, and a small model drifts as it copies on


class Cited(BaseModel):
    speaker: str
    quote: str = Field(max_length=LONGEST_QUOTE)

    @field_validator("quote", mode="before")
    @classmethod
    def _start_of(cls, quote: Any) -> Any:
        too_long = isinstance(quote, str) and len(quote) > LONGEST_QUOTE
        return quote[:LONGEST_QUOTE].rsplit(" ", 1)[0] if too_long else quote


class Claim(BaseModel):
    summary: Reason
    quotes: list[Cited]


class Claims(BaseModel):
    points: list[Claim]


def claims_about(part: Part, most: int, quotes: int = 1, **more: Any) -> type[Claims]:
    """The form of an answer: at most so many findings, each with so many quotes and `more` fields."""
    return _claims(tuple(dict.fromkeys(line.label for line in part)), most, quotes, tuple(more.items()))


@lru_cache(maxsize=128)
def _claims(speakers: tuple[str, ...], most: int, quotes: int, more: tuple[Any, ...]) -> type[Claims]:
    named: Any = Literal[speakers]
    cited: Any = create_model("Cited", __base__=Cited, speaker=(named, ...))
    claim: Any = create_model(
        "Claim", __base__=Claim, quotes=(list[cited], Field(max_length=quotes)), **dict(more)
    )
    return create_model("Claims", __base__=Claims, points=(list[claim], Field(max_length=most)))


def quotes_of(claim: Claim, part: Part, blinded: Blinded) -> list[Quote]:
    """Those that stand in a turn of the speaker whom the model named."""
    found: dict[tuple[int, str], None] = {}
    for cited in claim.quotes:
        words = cited.quote.rpartition(f"{cited.speaker}: ")[2]  # it may have copied the line from its start
        turns = (blinded.turn(line.number) for line in part if line.label == cited.speaker)
        said = ((turn.id, text) for turn in turns if (text := sentences_with(turn.text, words)))
        found |= dict.fromkeys(islice(said, 1))
    return [Quote(turn=turn, text=text) for turn, text in sorted(found)]
