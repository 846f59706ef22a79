"""Telling a file's format from its content, and handing it to that format's reader."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from folkmoot.records.documents import read_document
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.files import MEGABYTE, check_file, read_text
from folkmoot.records.grids import WORKBOOKS
from folkmoot.records.text import counted
from folkmoot.transcripts import retyping
from folkmoot.transcripts.agent_logs import read_log
from folkmoot.transcripts.captions import TIMING, read_captions
from folkmoot.transcripts.cues import Hints, find_cues
from folkmoot.transcripts.dialogue import read_dialogue
from folkmoot.transcripts.doubts import doubt
from folkmoot.transcripts.hansard import find_headings, is_member
from folkmoot.transcripts.json_records import read_json
from folkmoot.transcripts.labels import parse_label
from folkmoot.transcripts.markup import read_parlparse, word_text
from folkmoot.transcripts.pages import plain_lines
from folkmoot.transcripts.pieces import Conversation, Transcript, piece_of_speech
from folkmoot.transcripts.spreadsheet import SPEAKER_COLUMNS, TEXT_COLUMNS, read_spreadsheet

MAX_BYTES = 50 * MEGABYTE
FORMATS = ("text", "timed-text", "hansard", "parlparse", "vtt", "srt", "table", "json", "convokit", "autogen")
_BY_SUFFIX = {".xml": "parlparse"} | dict.fromkeys((".csv", ".tsv", ".xls", ".ods", *WORKBOOKS), "table")
_UNREAD = (".doc", ".odt", ".rtf", ".pages", ".zip")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
# Colours, and marks of direction. WhatsApp puts one before its own words too, and that one is kept.
_INVISIBLE = re.compile(r"\x1b\[[\d;]{0,12}m|[\ufeff\u200b\u200f\u202a-\u202e\u2066-\u2069]|\u200e(?<!: .)")
_warn = logging.getLogger("folkmoot").warning


def read_file(
    path: Path,
    format: str | None = None,
    speakers: Sequence[str] = (),
    speaker_column: str | None = None,
    text_column: str | None = None,
    labels: Sequence[str] = (),
) -> Transcript:
    if (path / "utterances.jsonl").is_file():
        path /= "utterances.jsonl"
    check_file(path, MAX_BYTES)
    if not path.stat().st_size:
        raise InputError(f"{path}: the file is empty.")
    suffix = path.suffix.lower()
    if format and (format := format.lower()) not in FORMATS:
        raise InputError(f"unknown format '{format}'. {suggest(format, FORMATS)}")
    if suffix in _UNREAD:
        raise InputError(f"{path}: {suffix} files are not read. Save the transcript as plain text or .docx.")
    hints = Hints({parse_label(name).name.casefold(): name for name in speakers if name.strip()}, labels)
    kind = format or _BY_SUFFIX.get(suffix)
    text = "" if kind in ("parlparse", "table") else _text(path, suffix)
    is_json = suffix in (".json", ".jsonl") or _JSON.match(text)
    if kind == "parlparse":
        transcript = Transcript(kind, [read_parlparse(path)])
    elif kind in ("json", "convokit") or (kind in (None, "autogen") and is_json):
        sole = speakers[0] if len(speakers) == 1 else None
        transcript = read_json(path, text, kind, speaker_column, text_column, sole)
    elif kind == "table" or (not kind and (speaker_column or text_column or _has_table_header(text))):
        transcript = Transcript("table", read_spreadsheet(path, speaker_column, text_column))
    else:
        transcript = _read_text(text, kind, hints)
    for conversation in transcript.conversations:
        conversation.pieces = [piece for piece in conversation.pieces if piece.text]
    if private := sum(conversation.private for conversation in transcript.conversations):
        _warn("Left out %s, as private.", counted(private, "direct message"))
    transcript.conversations = [found for found in transcript.conversations if found.pieces]
    if not transcript.conversations:
        raise InputError(
            f"{path}: found no speakers with anything to say, reading it as {transcript.format}. Give "
            "`folkmoot import` one label as the file has it, like --label 'Ana:', or a --speaker NAME for "
            "each speaker (once, if one person says it all), or another --format."
        )
    if transcript.doubt and not (hints or format):
        raise InputError(
            f"{path}: this may be misread, since {transcript.doubt}\nIf the reading is right, give "
            f"--format {transcript.format}. These are options of `folkmoot import`."
        )
    if transcript.doubt and not format:
        _warn("%s: check the result, since %s", path, transcript.doubt)
    return transcript


def _text(path: Path, suffix: str) -> str:
    if suffix in (".pdf", ".html", ".htm"):
        return read_document(path, page_break="\f")
    return word_text(path, MAX_BYTES) if suffix == ".docx" else read_text(path, MAX_BYTES)


def _read_text(text: str, format: str | None, hints: Hints) -> Transcript:
    text = _INVISIBLE.sub("", text).replace("\xa0", " ").replace("\u202f", " ").replace("\u2028", "\n")
    if format in ("vtt", "srt") or (format is None and TIMING.search(text[:5000])):
        timing = TIMING.search(text)
        found = format or ("srt" if timing and "," in timing[1] else "vtt")
        return read_captions(text, found, hints)
    if format in (None, "autogen") and not hints.labels and (log := read_log(text)):
        return Transcript("autogen", [log])
    if format == "autogen":
        return Transcript(format)
    text = text if hints.labels else retyping.from_zoom_chat(text)
    text = retyping.from_teams_pane(retyping.from_markdown(text))
    transcript = _read_prose(plain_lines(retyping.with_breaks(text, hints.speakers.values())), format, hints)
    if len(hints.speakers) == 1 and not transcript.conversations[0].pieces:
        (name,) = hints.speakers.values()
        return Transcript("text", [Conversation([piece_of_speech(name, text)])])
    return transcript


def _read_prose(lines: list[str], format: str | None, hints: Hints) -> Transcript:
    """Labels before the speech compete with names on lines of their own."""
    cues = {} if format == "hansard" and not hints.labels else find_cues(lines, hints)
    found = "timed-text" if any(cue.header for cue in cues.values()) else "text"
    logged = any(cue.logged for cue in cues.values())
    headed = False
    if not (hints.labels or logged or format == "timed-text" or 2 * len(cues) > sum(map(bool, lines))):
        tidied, headings = find_headings(lines, hints.speakers)
        members = any(map(is_member, {cue.label for cue in headings.values()}))
        if headed := len(headings) + members > len(cues) and not (members and cues and format == "text"):
            lines, cues, found = tidied, headings, "hansard" if members or format == "hansard" else "text"
    conversation = read_dialogue(lines, cues, headed=headed)
    return Transcript(found, [conversation], doubt=doubt(conversation.pieces, lines, cues))


def _has_table_header(text: str) -> bool:
    """Excel saves tab-separated text as .txt."""
    for line in text[:2000].lower().split("\n"):
        cells = {cell.strip(' "').replace("_", " ") for cell in re.split(r"[\t;,]", line)}
        if not cells.isdisjoint(SPEAKER_COLUMNS) and not cells.isdisjoint(TEXT_COLUMNS) and ":" not in line:
            return True
    return False
