"""Mapping a deliberation: the values at stake, their tensions, and what is contested and agreed."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model

from folkmoot.nodes.judges.judge_model import Reason, cited, numbers_in
from folkmoot.nodes.judges.parts import Part
from folkmoot.nodes.reflection.reader import TranscriptReader
from folkmoot.records.reflection import Finding, Reflection

_KINDS: dict[str, Literal["value", "tension", "contention", "consensus"]] = {
    "values": "value",
    "tensions": "tension",
    "contention": "contention",
    "consensus": "consensus",
}
MOST_POINTS = 3  # of a kind; or of values, one for each


class Point(BaseModel):
    summary: Reason
    values: list[str]
    turns: list[int]


class Points(BaseModel):
    points: list[Point]


@lru_cache(maxsize=64)
def _points(values: tuple[str, ...], numbers: tuple[int, ...], most: int) -> type[Points]:
    named: Any = Literal[values]
    # Short lists leave a local server's token budget to the summary.
    few: Any = Annotated[cited(numbers), Field(max_length=4)]
    point: Any = create_model(
        "Point",
        __base__=Point,
        values=(list[named], Field(max_length=2)),
        turns=(few, ...),
    )
    return create_model("Points", __base__=Points, points=(list[point], Field(max_length=most)))


def value_queries(reflection: Reflection) -> list[str]:
    return [f"{name}: {definition}".rstrip(": ") for name, definition in reflection.values.items()]


async def with_map(reader: TranscriptReader, reflection: Reflection) -> Reflection:
    """The map does not depend on the speaker, so a reflection with another finds it in the journal."""
    judge_model, values = (
        replace(reader.judge_model(reflection), place="reflection"),
        tuple(reflection.values),
    )

    async def read(part: Part) -> dict[str, Points | str]:
        most = {key: len(values) if key == "values" else MOST_POINTS for key in _KINDS}
        schemas = {key: _points(values, numbers_in(part), most[key]) for key in _KINDS}
        task = judge_model.render("reflection/map", values=reflection.values)
        return await judge_model.ask_each(part, task, schemas, "map", 550)

    cues = judge_model.render("reflection/cues", topic=reader.topic).splitlines()
    found = await reader.read(judge_model, dict.fromkeys([*value_queries(reflection), *cues]), read)
    blinded = reader.blinded
    findings = [
        Finding(
            kind=_KINDS[key],
            summary=blinded.reveal(point.summary),
            values=list(dict.fromkeys(point.values)),
            turns=blinded.ids(point.turns),
        )
        for key, answer in found.items()
        if not isinstance(answer, str)
        for point in answer.points
    ]
    notes = ["The transcript is long, so the models read passages recalled from all of it."] * reader.recalled
    if faults := {key: answer for key, answer in found.items() if isinstance(answer, str)}:
        notes.append(f"The map lacks its {', '.join(faults)}. {next(iter(faults.values()))}")
    return reflection.model_copy(update={"map": findings, "note": " ".join(notes)})
