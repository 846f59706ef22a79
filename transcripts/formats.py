"""Telling a file's format from its content, and handing it to that format's reader."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from folkmoot.records.errors import InputError, suggest
from folkmoot.records.files import MEGABYTE, check_file, read_text
from folkmoot.records.grids import WORKBOOKS
from folkmoot.transcripts.captions import TIMING, read_captions
from folkmoot.transcripts.dialogue import read_dialogue
from folkmoot.transcripts.hansard import is_member, read_hansard
from folkmoot.transcripts.histories import read_json, read_log
from folkmoot.transcripts.markup import read_parlparse, word_text
from folkmoot.transcripts.pieces import Conversation, Transcript, piece_of_speech
from folkmoot.transcripts.retyping import from_teams_pane, with_colons, without_markdown_links
from folkmoot.transcripts.spreadsheet import SPEAKER_COLUMNS, TEXT_COLUMNS, read_spreadsheet

MAX_BYTES = 50 * MEGABYTE
FORMATS = ("text", "timed-text", "hansard", "parlparse", "vtt", "srt", "table", "convokit", "autogen")
_BY_SUFFIX = {".xml": "parlparse"} | dict.fromkeys((".csv", ".tsv", ".xls", ".ods", *WORKBOOKS), "table")
_UNREAD = (".pdf", ".doc", ".odt", ".rtf", ".html", ".htm", ".pages", ".zip")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,12}m")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_INVISIBLE = str.maketrans(
    {"\xa0": " ", "\u202f": " ", "\u2028": "\n", "\f": "\n", "\ufeff": "", "\u200b": ""}
)


def read_file(
    path: Path,
    format: str | None = None,
    speakers: Sequence[str] = (),
    speaker_column: str | None = None,
    text_column: str | None = None,
) -> Transcript:
    if (path / "utterances.jsonl").is_file():
        path /= "utterances.jsonl"
    check_file(path, MAX_BYTES)
    suffix = path.suffix.lower()
    if format and (format := format.lower()) not in FORMATS:
        raise InputError(f"unknown format '{format}'. {suggest(format, FORMATS)}")
    if suffix in _UNREAD:
        raise InputError(f"{path}: {suffix} files are not read. Save the transcript as plain text or .docx.")
    format = format or ("table" if speaker_column or text_column else _BY_SUFFIX.get(suffix))
    if format == "parlparse":
        transcript = Transcript(format, [read_parlparse(path)])
    elif format == "table":
        transcript = Transcript(format, read_spreadsheet(path, speaker_column, text_column))
    else:
        text = word_text(path, MAX_BYTES) if suffix == ".docx" else read_text(path, MAX_BYTES)
        transcript = _read_text(path, text, format, speakers)
    for conversation in transcript.conversations:
        conversation.pieces = [piece for piece in conversation.pieces if piece.text]
    transcript.conversations = [found for found in transcript.conversations if found.pieces]
    if not transcript.conversations:
        raise InputError(
            f"{path}: found no speakers with anything to say, reading it as {transcript.format}. Start each "
            "turn with `Name: `, or give `folkmoot import` a --speaker NAME for each speaker (once, if one "
            "person says it all) or another --format."
        )
    return transcript


def _read_text(path: Path, text: str, format: str | None, speakers: Sequence[str]) -> Transcript:
    is_json = path.suffix.lower() in (".json", ".jsonl") or _JSON.match(text)
    if format == "convokit" or (format in (None, "autogen") and is_json):
        return read_json(path, text)
    text = _COLOUR.sub("", text).translate(_INVISIBLE)
    names = {" ".join(name.split()).casefold(): name for name in speakers}
    if format in ("vtt", "srt") or (format is None and TIMING.search(text[:5000])):
        timing = TIMING.search(text)
        found = format or ("srt" if timing and "," in timing[1] else "vtt")
        return Transcript(found, [read_captions(text, names)], joint=" ")
    if format in (None, "autogen") and (log := read_log(text)):
        return Transcript("autogen", [log])
    if format == "autogen":
        return Transcript(format)
    if format is None and _has_table_header(text):
        return Transcript("table", read_spreadsheet(path, None, None))
    text = from_teams_pane(without_markdown_links(text))
    transcript = _read_prose(text, format, names)
    if not transcript.conversations[0].pieces and format != "hansard":
        retyped = read_dialogue(with_colons(text), names)
        labels = [piece.label for piece in retyped.conversations[0].pieces]
        if 1 < len(set(labels)) < len(labels):  # a list of terms has no one who comes back
            return retyped
    if len(speakers) == 1 and not transcript.conversations[0].pieces:
        return Transcript("text", [Conversation([piece_of_speech(speakers[0], text)])])
    return transcript


def _read_prose(text: str, format: str | None, speakers: Collection[str]) -> Transcript:
    if format in ("text", "timed-text"):
        return read_dialogue(text, speakers)
    headed = read_hansard(text, speakers)
    members = any(is_member(label) for label in {piece.label for piece in headed.pieces})
    if format is None:
        dialogue = read_dialogue(text, speakers)
        if len(dialogue.conversations[0].pieces) >= len(headed.pieces) + members:
            return dialogue
    return Transcript("hansard" if members or format else "text", [headed])


def _has_table_header(text: str) -> bool:
    """Excel saves tab-separated text as .txt."""
    for line in text[:2000].lower().split("\n"):
        cells = {cell.strip(' "').replace("_", " ") for cell in re.split(r"[\t;,]", line)}
        if not cells.isdisjoint(SPEAKER_COLUMNS) and not cells.isdisjoint(TEXT_COLUMNS) and ":" not in line:
            return True
    return False
