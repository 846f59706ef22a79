"""EMP: a picture of what the others believe and want, and a way to one's goal that respects theirs."""

from functools import lru_cache
from typing import Any

from pydantic import BaseModel, Field, create_model

from folkmoot.nodes.reasoning.mind import Line, Mind

MOST_PICTURED = 12  # in a larger group, those who spoke last
TOKENS_EACH = 100


class Guess(BaseModel):
    believes: Line
    wants: Line


class Picture(BaseModel):
    others: dict[str, Guess]
    approach: str


async def emp(mind: Mind) -> Picture | None:
    last_spoke = {turn.speaker: turn.id for turn in mind.turns}
    present = mind.others
    latest = set(sorted(present, key=lambda label: -last_spoke.get(label, 0))[:MOST_PICTURED])
    if not (others := tuple(label for label in present if label in latest)):
        return None
    earlier = mind.previous["others"] if mind.previous else {}
    task = mind.render(
        "reasoning/emp", previous={label: earlier[label] for label in others if label in earlier}
    )
    answer = await mind.ask(task, _form_for(others), max_tokens=TOKENS_EACH * (len(others) + 2))
    return Picture.model_validate(answer.model_dump(by_alias=True))


@lru_cache(maxsize=256)
def _form_for(others: tuple[str, ...]) -> type[BaseModel]:
    """A key for each of the others, so that a valid answer pictures each of them exactly once."""
    guesses: dict[str, Any] = {f"other{at}": (Guess, Field(alias=label)) for at, label in enumerate(others)}
    return create_model("Picture", others=(create_model("Others", **guesses), ...), approach=(Line, ...))
