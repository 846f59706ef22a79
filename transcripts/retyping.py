"""Layouts that are written again as `Name: text`, so that the one reader of dialogue can take them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from folkmoot.transcripts.pieces import CLOCK
from folkmoot.transcripts.spreadsheet import SPEAKER_COLUMNS

_TABLE_ROW = re.compile(r"^\|(.*)\|[ \t]*$", re.MULTILINE)
_IMAGE = re.compile(r"!\[[^\[\]\n]{0,200}\]\([^()\s]*\) ?")
_LINKED_TIME = re.compile(rf"\[({CLOCK})\]\(https?:[^()\s]{{1,500}}\)")

_SPELT_TIME = r"(?=\d)(?:(\d{1,2}) hours? ?)?(?:(\d{1,2}) minutes? ?)?(?:(\d{1,2}) seconds?)?"
# Above a change of speaker stand their initials unless they have a photo, their name, and the time twice.
_INITIALS = r"(?:([A-Z])[A-Z]{0,2} {0,9}\n{1,3}(?=.{0,100}\1))?"
_PANE_HEADING = re.compile(rf"^{_INITIALS}.{{1,100}}\n{{1,3}}{_SPELT_TIME}(?<=[a-z]){CLOCK} *$", re.MULTILINE)
_PANE_CUE = re.compile(rf"^(.{{1,100}}?) {_SPELT_TIME} *$", re.MULTILINE)
_ZOOM_TIME = r"(?m)^((?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d[ \t]{1,2})"


def from_zoom_chat(text: str) -> str:
    """A chat as Zoom saves it in English. Its words for "from" and "to" are those that every label has."""
    tabbed = re.findall(r"(?m)^\S.{0,200}?:\t", text)
    if tabbed and all(re.match(_ZOOM_TIME, label) for label in tabbed):  # a cloud recording has no "from"
        return re.sub(rf"{_ZOOM_TIME}(?!From )(?=[^:\n]{{1,200}}:\t)", r"\1From ", text)
    labels = [label.split() for _, label in re.findall(rf"{_ZOOM_TIME}(\w[^:\n]{{0,200}}):\s", text)]
    if len({words[0] for words in labels}) != 1 or len({tuple(words[:2]) for words in labels}) < 2:
        return text
    to = next((word for word in labels[0][2:-1] if all(word in words[2:-1] for words in labels)), "")
    if not to.isalpha() or 2 * max(Counter(words[-1] for words in labels).values()) <= len(labels):
        return text  # no one audience gets most of it
    return re.sub(rf"{_ZOOM_TIME}\S+ (.{{1,200}}?) {to} ", r"\1From \2 to ", text)


def from_teams_pane(text: str) -> str:
    """Text that was copied from the transcript pane of Teams, where a cue is "Ana 1 minute 3 seconds"."""
    if not _PANE_HEADING.search(text[:5000]):
        return text

    def cue(found: re.Match[str]) -> str:
        name, hours, minutes, seconds = found.groups("0")
        return f"{name}  {hours}:{minutes:0>2}:{seconds:0>2}"

    return _PANE_CUE.sub(cue, _PANE_HEADING.sub("", text))


def from_markdown(text: str) -> str:
    """Without photos and links around times. A table may be all of the dialogue, or one that is shown."""
    text = _LINKED_TIME.sub(r"\1", _IMAGE.sub("", text))
    rows, count = _TABLE_ROW.subn(lambda row: row_as_line(re.split(r"(?<!\\)\|", row[1])), text)
    return rows if count and 2 * len(_TABLE_ROW.sub("", text)) < len(text) else text


def with_breaks(text: str, speakers: Iterable[str]) -> str:
    """Start a line wherever one of these speakers follows another within it."""
    names = "|".join(map(re.escape, speakers))
    after_speech = r"(?:(?<=[.?!…)\]”\"-]) +|(?<=[a-z,]) +(?=[A-Z]{2}))"
    return re.sub(rf"{after_speech}(?=(?:{names}): )", "\n", text) if names else text


def row_as_line(cells: Sequence[str]) -> str:
    """A table's row, whose last cell is the speech. The header and the rule below it give nothing."""
    *before, said = [cell.strip() for cell in cells] or [""]
    is_header = any(cell.lower().strip("*") in SPEAKER_COLUMNS for cell in before) and " " not in said
    if is_header or re.fullmatch(":?-+:?", said):
        return ""
    label = " ".join(cell.rstrip(":") for cell in before if cell)
    return f"{label}: {said}" if label else said
