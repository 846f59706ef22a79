"""Slow thinking: take stock, face the strongest criticism that still stands, then repair or concede."""

from typing import Literal

from pydantic import BaseModel

from folkmoot.nodes.reasoning.mind import Line, Mind


class Reckoning(BaseModel):
    stock: Line
    criticism: Line
    verdict: Literal["repair", "concede"]
    answer: Line


async def slow(mind: Mind) -> Reckoning | None:
    if not any(turn.takes_the_floor for turn in mind.turns):
        return None  # nothing to take stock of
    return await mind.ask(mind.render("reasoning/slow", previous=mind.previous), Reckoning)
