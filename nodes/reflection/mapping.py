"""Mapping a deliberation: the values at stake, their tensions, and what is contested and agreed."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from folkmoot.nodes.judges.parts import Part
from folkmoot.nodes.judges.quoting import TOKENS_A_FINDING, Claims, claims_about, quotes_of
from folkmoot.nodes.reflection.reader import TranscriptReader
from folkmoot.records.reflection import Finding, Reflection
from folkmoot.records.text import counted

_KINDS: dict[str, Literal["value", "tension", "contention", "consensus"]] = {
    "values": "value",
    "tensions": "tension",
    "contention": "contention",
    "consensus": "consensus",
}
MOST_POINTS = 3  # of a kind; or of values, one for each


def value_queries(reflection: Reflection) -> list[str]:
    return [f"{name}: {definition}".rstrip(": ") for name, definition in reflection.values.items()]


async def with_map(reader: TranscriptReader, reflection: Reflection) -> Reflection:
    """The map does not depend on the speaker, so a reflection with another finds it in the journal."""
    judge_model, values = (
        replace(reader.judge_model(reflection), place="reflection"),
        tuple(reflection.values),
    )

    named: Any = Literal[values]
    concerned = (Annotated[list[named], Field(max_length=2)], ...)

    async def read(part: Part) -> tuple[Part, dict[str, Claims | str]]:
        most = {key: len(values) if key == "values" else MOST_POINTS for key in _KINDS}
        schemas = {key: claims_about(part, most[key], 2, values=concerned) for key in _KINDS}
        task = judge_model.render("reflection/map", values=reflection.values)
        return part, await judge_model.ask_each(part, task, schemas, "map", MOST_POINTS * TOKENS_A_FINDING)

    cues = judge_model.render("reflection/cues", topic=reader.topic).splitlines()
    part, found = await reader.read(judge_model, dict.fromkeys([*value_queries(reflection), *cues]), read)
    claims: list[tuple[str, Any]] = [
        (key, claim)
        for key, answer in found.items()
        if not isinstance(answer, str)
        for claim in answer.points
    ]
    findings = [
        Finding(
            kind=_KINDS[key],
            summary=reader.blinded.reveal(claim.summary),
            values=list(dict.fromkeys(claim.values)),
            turns=sorted({quote.turn for quote in quotes}),
            quotes=quotes,
        )
        for key, claim in claims
        if (quotes := quotes_of(claim, part, reader.blinded))
    ]
    notes = ["The transcript is long, so the models read passages recalled from all of it."] * reader.recalled
    if dropped := len(claims) - len(findings):
        notes.append(f"Dropped from the map, as no quote was found: {counted(dropped, 'point')}.")
    if faults := {key: answer for key, answer in found.items() if isinstance(answer, str)}:
        notes.append(f"The map lacks its {', '.join(faults)}. {next(iter(faults.values()))}")
    return reflection.model_copy(update={"map": findings, "note": " ".join(notes)})
