"""Transcripts kept as a table, a row a piece."""

from collections import defaultdict
from pathlib import Path

from folkmoot.records.errors import InputError
from folkmoot.records.tables import DataTable, read_table
from folkmoot.transcripts.pieces import (
    UNKNOWN_SPEAKER,
    Conversation,
    Piece,
    from_the_start,
    piece_of_speech,
    seconds,
)

SPEAKER_COLUMNS = (
    *("speaker", "speaker name", "speakername", "speaker label", "name", "participant", "author", "who"),
    *("person", "speaker id", "participant id", "username", "user", "sender", "from", "character", "agent"),
)
TEXT_COLUMNS = (
    *("text", "utterance", "speech", "transcript", "transcription", "content", "message", "dialogue"),
    *("statement", "contribution", "comment", "body", "sentence", "said", "words", "line"),
)
START = ("start", "start time", "starttime", "begin", "timestamp", "time", "timecode", "minute")
END = ("end", "end time", "endtime", "stop")
CONVERSATION = ("conversation id", "conversation", "dialogue id", "meeting id", "session id", "debate id")


def read_spreadsheet(path: Path, speaker_column: str | None, text_column: str | None) -> list[Conversation]:
    chosen = [name for name in (speaker_column, text_column) if name]
    table = read_table(path, [*chosen, *SPEAKER_COLUMNS, *TEXT_COLUMNS], required=False)
    speaker = _column(table, speaker_column, SPEAKER_COLUMNS, "speaker")
    text = _column(table, text_column, TEXT_COLUMNS, "text")
    start, end, group = (table.find(*names) or "" for names in (START, END, CONVERSATION))
    conversations: defaultdict[str, list[Piece]] = defaultdict(list)
    label, conversation = UNKNOWN_SPEAKER, ""
    for row in table.rows:
        # An empty cell means "as above", as merged cells do.
        if row.get(group) not in (None, "", conversation):
            label, conversation = UNKNOWN_SPEAKER, row[group]
        label = row[speaker].rstrip(": ") or label
        if row[text]:
            times = seconds(row.get(start, "")), seconds(row.get(end, ""))
            conversations[conversation].append(piece_of_speech(label, row[text], *times))
    if not any(row[speaker] for row in table.rows):
        return []
    return [Conversation(from_the_start(pieces), id=name) for name, pieces in conversations.items()]


def _column(table: DataTable, chosen: str | None, usual: tuple[str, ...], what: str) -> str:
    if chosen:
        return table.column(chosen)
    table.find(*usual)  # only the likeliest column may not be repeated
    found = table.find_all(usual)
    if what == "text":  # "line" and "words" may be counts
        found = [column for column in found if not all(map(str.isdigit, table.texts(column) or [""]))]
    if found and (len(found) == 1 or what == "speaker" or table.find(what)):
        return found[0]
    choices = ", ".join(column[:40] for column in (found or table.columns)[:40])
    raise InputError(
        f"{table.path}: cannot tell which column holds the {what}. "
        f"Give `folkmoot import --{what}-column` one of: {choices}."
    )
