"""What AutoGen and AG2 print on the console."""

import re
from itertools import zip_longest

from folkmoot.transcripts.cues import Hints, find_cues
from folkmoot.transcripts.pieces import Conversation, Piece

_LOG_HEADERS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^\[\d{1,5}\] {1,4}([^:\n]{1,100}):",
        r"^([^\s()][^()\n]{0,99}) \(to [^()\n]{1,100}\):[ \t]*$",
        r"^-{10} (?:\w+ \()?([^()\n]{1,100}?)\)? -{10}[ \t]*$",
    )
]
# Tool calls and thoughts are events. So is a message that was streamed.
_NO_MESSAGE = re.compile(r"-{10} (?:Summary -|(?!ModelClientStreaming)\w+Event \()")
_LOG_FURNITURE = re.compile(
    r"^(?:[-=]{40,}|Next speaker: .*|>{8} .*|\[Prompt tokens: .*\]|\[autogen\.[\w.]+: .*|"
    r"\*{5} (?:Suggested|Response from calling) .*(?:\n(?!\*{5}).*)*\n\*{20,})[ \t]*$",
    re.MULTILINE,
)


def read_log(text: str) -> Conversation | None:
    """A console log, or None if the text is not one. Agents write lists and headings, so all is speech."""
    headers = max((list(pattern.finditer(text)) for pattern in _LOG_HEADERS), key=len)
    if len(headers) < 2:
        return None
    above = [cue.name for cue in find_cues(text[: headers[0].start()].split("\n"), Hints()).values()]
    if len(set(above)) < len(above):
        return None  # a dialogue, with numbered notes below it
    if headers[0].re is _LOG_HEADERS[1] and not _LOG_FURNITURE.search(text):
        return None  # a script's "Ana (to Ben):"
    pieces = []
    for header, after in zip_longest(headers, headers[1:]):
        if not _NO_MESSAGE.match(header[0]):
            said = text[header.end() : after.start() if after else None]
            pieces.append(Piece(header[1], _LOG_FURNITURE.sub("", said).strip()))
    return Conversation(pieces)
