"""MRO: draft five candidate turns, then choose the best."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from folkmoot.engine.turn_context import Action, Draft
from folkmoot.nodes.reasoning.mind import Line, Mind

CANDIDATES = 5


class Speeches(BaseModel):
    candidates: list[Line] = Field(min_length=CANDIDATES, max_length=CANDIDATES)


class Actions(BaseModel):
    candidates: list[Action] = Field(min_length=CANDIDATES, max_length=CANDIDATES)


class Pick(BaseModel):
    reason: Line
    chosen: int = Field(ge=1, le=CANDIDATES)


async def propose(mind: Mind) -> list[Draft]:
    def mended(answer: Speeches | Actions) -> list[Draft]:
        return [
            mind.mended(Action(kind="speech", text=each) if isinstance(each, str) else each)
            for each in answer.candidates
        ]

    form: type[Speeches | Actions] = Actions if mind.actions else Speeches
    task = mind.render("reasoning/mro_propose", count=CANDIDATES)
    return mended(await mind.ask(task, form, check=mended, max_tokens=mind.room_for(CANDIDATES)))


async def choose(mind: Mind, candidates: Sequence[Draft]) -> Pick:
    return await mind.ask(mind.render("reasoning/mro_choose", candidates=candidates), Pick)
