"""What every format's reader makes: labelled pieces of speech, not yet merged into turns."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

from folkmoot.transcripts.lexicon import NOT_SPEAKERS

UNKNOWN_SPEAKER = "Unknown Speaker"
CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,6})?(?: ?(?:[AaPp][Mm]\b|[AaPp]\. ?[Mm]\.))?"
_PARTS = re.compile(r"(?:(\d{1,3}):)??(?:(\d{1,4}):)?(\d{1,13}(?:[.,]\d{1,15})?(?:e[-+]?\d\d?)?)s?")
_TIME_OF_DAY = re.compile(r"(\d{1,2})(?:[.: ](\d\d))?(?::(\d\d))? ?([ap]m|noon|midnight)")
YEAR = 365 * 24 * 3600

_NOISE = (
    r"(?:laugh(?:s|ter|ing)?|chuckles?|applause|cheers|cheering|inaudible|unintelligible|indistinct|"
    r"indiscernible|cross[- ]?talk|interruption|music|silence|pauses?|sighs?|coughs?|coughing|"
    r"clears throat|noise|blank_audio|overlapping|(?:applaudissements|aplausos|applausi)[^()]{0,150})"
)
_DEGREE = r"(?:(?:long|short|loud|general|background|audience|all|both|more) )?"
_ASIDE = re.compile(
    rf"(?<=[.!?]) \({_NOISE}\)\.|"
    rf" ?[\[(](?:{_DEGREE}{_NOISE}(?:(?:,| and) {_NOISE})?\.?(?: {CLOCK})?)[\])]| ?\[{CLOCK}\]"
    r"| ?\(\d\d:\d\d:\d\d\)",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"[*_]{0,2}(?:\[[^\[\]“\"]{1,400}\]|\(([^()“\"]{1,600})\)\.?)[*_]{0,2}")
_HAPPENS = re.compile(
    r"\b(?:leaves|left|enters|exits|joins|joined|arrives|nods|shrugs|recording|break|recess|adjourn\w*|whereupon)\b",
    re.IGNORECASE,
)
_TITLE = re.compile(r"(?:topic|title|subject|meeting):\s*(.+)", re.IGNORECASE)
_RECORDING = re.compile(r"-\d{8}\\?_\d{6}(?:UTC)?-Meeting (?:Recording|Transcript)$")  # from Teams
_REMARK = re.compile(r"\b(?:that|this|it|not|but|which|because)\b", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(?:I|we|you|my|our|your)\b|\?", re.IGNORECASE)


@dataclass(slots=True)
class Piece:
    label: str  # the speaker, as the file writes them
    text: str
    start: float | None = None
    end: float | None = None
    spoken: bool = True  # False for "rose—" and the like


@dataclass
class Conversation:
    pieces: list[Piece]
    title: str = ""
    preamble: str = ""  # prose above the first speaker
    id: str = ""
    private: int = 0  # direct messages that were left out


@dataclass
class Transcript:
    format: str
    conversations: list[Conversation] = field(default_factory=list)
    joint: str = "\n\n"  # between one speaker's consecutive pieces
    doubt: str | None = None  # why this may be a misreading


def piece_of_speech(label: str, text: str, start: float | None = None, end: float | None = None) -> Piece:
    """A piece without its "[laughter]" and time stamps. One that has nothing else is not spoken."""
    spoken = _ASIDE.sub("", text).strip()
    if not spoken or is_direction(spoken):
        return Piece(label, text.strip(), start, end, spoken=False)
    return Piece(label, spoken, start, end)


def is_noise(text: str) -> bool:
    return bool(_ASIDE.fullmatch(f"[{text}]"))


def is_direction(line: str) -> bool:
    """Whether a whole line is a stage direction. Round brackets may also hold a spoken aside."""
    if not (found := _BRACKETED.fullmatch(line)):
        return False
    if found[1] and re.search(r"[\]\w]: ", found[1]) and "[" in found[1]:
        return True  # a heckle, as in "(Rita Falk [XYZ]: Why?)"
    noted = (
        found[1] is None
        or (found[1][0].isupper() and not _REMARK.search(line))
        or _ASIDE.search(line)
        or _HAPPENS.search(line)
    )
    return bool(noted) and not _PERSONAL.search(line)


def title_and_prose(above: list[str]) -> tuple[str, str]:
    """What stands above the first speaker, without its dates and lists of those present."""
    lines = [_RECORDING.sub("", line.replace("**", "").strip("# ")) for line in above]
    stated = next((found[1] for line in lines if (found := _TITLE.fullmatch(line))), "")
    kept = [x for x in lines if x.partition(":")[0].lower() not in NOT_SPEAKERS and not is_direction(x)]
    if not stated and kept and kept[0] == lines[0] and len(kept[0]) <= 200 and not kept[0].endswith("."):
        stated = kept.pop(0)
    return stated, "\n".join(line for line in kept if line.endswith((".", "?", "!", "。")) or len(line) > 60)


def seconds(stamp: str) -> float | None:
    """Read 1:02:03.5, 02:03, 123.5, 4.15 pm or an ISO date and time."""
    stamp = stamp.strip("[]() ").lower()
    if stamp.endswith("m."):
        stamp = re.sub(r"\. ?m\.", "m", stamp)
    if found := _PARTS.fullmatch(stamp):
        hours, minutes, rest = found.groups("0")
        return int(hours) * 3600 + int(minutes) * 60 + float(rest.replace(",", "."))
    if found := _TIME_OF_DAY.fullmatch(stamp):
        hours, minutes, rest, half = found.groups("0")
        return (int(hours) % 12 + 12 * (half in ("pm", "noon"))) * 3600.0 + int(minutes) * 60 + int(rest)
    try:
        moment = datetime.fromisoformat(stamp.upper())
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def from_the_start(pieces: list[Piece]) -> list[Piece]:
    """Turn dates into seconds since the first piece."""
    first = min((piece.start for piece in pieces if piece.start is not None), default=0)
    if first > YEAR:
        unit = 1000 if first > 1000 * YEAR else 1  # milliseconds since 1970
        for piece in pieces:
            piece.start, piece.end = (
                None if time is None else round((time - first) / unit, 3) for time in (piece.start, piece.end)
            )
    return pieces
