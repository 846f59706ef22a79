"""Text in which each piece opens with a cue: typed `Name: text`, Markdown, Otter, Rev, Teams and Zoom."""

import re
from collections.abc import Collection
from itertools import pairwise

from folkmoot.transcripts.cues import find_cues, is_section, split_stamp
from folkmoot.transcripts.hansard import is_member, is_procedure
from folkmoot.transcripts.labels import has_party, parse_label
from folkmoot.transcripts.pieces import (
    CLOCK,
    Conversation,
    Transcript,
    is_direction,
    piece_of_speech,
    seconds,
    title_and_prose,
)

_FURNITURE = re.compile(
    rf"[-=_* ]{{3,}}|```\w*|[\[(]?{CLOCK}[\])]?:?|Transcribed by https://otter\.ai|Page \d+(?: of \d+)?|"
    r"(?:[*(]{0,2}[^\Wa-z]\S{0,30} ){1,5}(?:(?:started|stopped) transcription|(?:joined|left) the meeting)|"
    r"(?i:end of (?:transcript|recording)\.?)|PART \d+ OF \d+ ENDS.{0,15}|"
    rf"(?:Meeting|Transcription) ended after {CLOCK}.{{0,3}}|"
    r"This editable transcript was computer generated.*|AI-generated content may be incorrect\.?"
)
_HEADING = re.compile(r"#{1,6} .*")
_ENDS_SENTENCE = tuple('.?!…。”"')


def read_dialogue(text: str, speakers: Collection[str] = ()) -> Transcript:
    lines = [line.strip() for line in text.split("\n")]
    cues = find_cues(lines, speakers)
    parliament = any(has_party(parse_label(c.label)) and is_member(c.label) for c in set(cues.values()))
    pieces = []
    for at, following in pairwise([*cues, len(lines)]):
        cue = cues[at]
        below = (_speech(line, parliament) for line in lines[at + 1 : following])
        said = _paragraphs([cue.rest, *(line for line in below if line is not None)])
        if not said and following == at + 2:  # a direction is all that there is
            said = lines[at + 1] if is_direction(lines[at + 1]) else ""
        if said:
            stamp_above = seconds(lines[at - 1]) if at and ":" in lines[at - 1][:6] else None
            pieces.append(piece_of_speech(cue.label, said, stamp_above if cue.time is None else cue.time))
    above = [line for line in lines[: next(iter(cues), 0)] if line and not _FURNITURE.fullmatch(line)]
    timed = any(cue.header for cue in cues.values())
    return Transcript("timed-text" if timed else "text", [Conversation(pieces, *title_and_prose(above))])


def _speech(line: str, parliament: bool) -> str | None:
    """What is spoken in a line below a cue, or None if nothing is."""
    if _FURNITURE.fullmatch(line) or _HEADING.fullmatch(line) or is_direction(line):
        return None
    if parliament and is_procedure(line):
        return None
    bare = line.strip("*")
    if len(bare) < 80 and is_section(bare.partition(":")[0]) and bare.lower().startswith(("agenda", "item")):
        return line if bare.endswith(_ENDS_SENTENCE) else None
    return split_stamp(line)[1] if line.startswith(("[", "(")) else line


def _paragraphs(lines: list[str]) -> str:
    """Join lines again. A break before a lower-case letter was made by a page, not by the speaker."""
    parts: list[str] = []
    gap = "\n"
    for line in lines:
        if not line:
            gap = "\n\n"
            continue
        if parts:
            parts.append(" " if line[0].islower() and not parts[-1].endswith(_ENDS_SENTENCE) else gap)
        parts.append(line)
        gap = "\n"
    return "".join(parts)
