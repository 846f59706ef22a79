"""From a transcript's pieces to ordinary run records."""

import unicodedata
from dataclasses import dataclass
from itertools import groupby, islice

from folkmoot.records.errors import InputError
from folkmoot.records.persona import Persona
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import Turn
from folkmoot.transcripts.anonymiser import Anonymiser
from folkmoot.transcripts.people import Person, identify
from folkmoot.transcripts.pieces import Conversation, Piece, Transcript
from folkmoot.transcripts.review import Additions

NEUTRAL_TOPIC = "A recorded discussion"
_MAX_NAME = 200


@dataclass(frozen=True)
class Imported:
    runs: dict[str, Run]  # by the conversation's id in the file
    key: dict[str, Person]  # who is behind each alias, if there are aliases
    anonymiser: Anonymiser | None = None


def make_records(
    transcript: Transcript, *, anonymise: bool, topic: str | None, additions: Additions | None = None
) -> Imported:
    labels = [piece.label for conversation in transcript.conversations for piece in conversation.pieces]
    if long := next((label for label in labels if len(label.partition(" (")[0]) > _MAX_NAME), None):
        raise InputError(f"'{long[:40]}...' is too long to be a speaker's name. Is it the right column?")
    people = identify(labels, shortens=transcript.format == "text")
    anonymiser = Anonymiser(people, transcript, additions) if anonymise else None
    behind_labels = iter(people)
    runs = {}
    for conversation in transcript.conversations:
        speakers = list(islice(behind_labels, len(conversation.pieces)))
        runs[conversation.id] = _run(transcript, conversation, speakers, anonymiser, topic)
    key = {alias: person for person, alias in anonymiser.aliases.items()} if anonymiser else {}
    return Imported(runs, key, anonymiser)


def _run(
    transcript: Transcript,
    conversation: Conversation,
    speakers: list[Person],
    anonymiser: Anonymiser | None,
    topic: str | None,
) -> Run:
    scrub = anonymiser.scrub if anonymiser else str
    personas = {
        person: Persona(name=anonymiser.aliases[person]) if anonymiser else _persona(person)
        for person in dict.fromkeys(speakers)
    }
    turns: list[Turn] = []
    for person, group in groupby(zip(speakers, conversation.pieces, strict=True), key=lambda pair: pair[0]):
        pieces: list[Piece] = [piece for _, piece in group]
        spoken = [piece.text for piece in pieces if piece.spoken]
        text = transcript.joint.join(spoken or [piece.text for piece in pieces])
        turns.append(
            Turn(
                id=len(turns) + 1,
                round=len(turns) // len(personas) + 1,
                speaker=personas[person].name,
                kind="speech" if spoken else "action",
                text=scrub(unicodedata.normalize("NFC", text)),
                start=pieces[0].start,
                end=pieces[-1].end,
            )
        )
    scenario = Scenario(
        topic=scrub((topic or "").strip() or conversation.title.strip()) or NEUTRAL_TOPIC,
        situation=scrub(conversation.preamble),
        personas=list(personas.values()),
        rounds=turns[-1].round,
        memory=False,
    )
    return Run(
        status="complete",
        simulated=transcript.format == "autogen",
        imported_from=transcript.format,
        scenario=scenario,
        turns=turns,
    )


def _persona(person: Person) -> Persona:
    role = "; ".join(person.offices)
    if person.party:
        return Persona(name=person.name[:_MAX_NAME], role=role, place=person.detail, background=person.party)
    return Persona(name=person.name[:_MAX_NAME], role=role or person.detail)
