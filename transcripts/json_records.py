"""JSON: a list of records with a speaker and a text, wherever it is nested and whatever its keys."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from folkmoot.records.errors import InputError
from folkmoot.records.json_values import json_key, parse_json
from folkmoot.transcripts import spreadsheet as columns
from folkmoot.transcripts.pieces import (
    UNKNOWN_SPEAKER,
    YEAR,
    Conversation,
    Piece,
    Transcript,
    from_the_start,
    piece_of_speech,
    seconds,
)

Row = dict[str, Any]
_AGENT_KEYS = ("name", "source", "role")
_SPEAKER = ("user profile", *columns.SPEAKER_COLUMNS, "speaker tag", "sender name", "source", "role")
_IN_PARTS = ("alternatives", "sentences", "elements", "text blocks")
_TEXT = (*columns.TEXT_COLUMNS, "punctuated word", "word", "value", *_IN_PARTS)
_NAME = ("real name", "nickname", "display name", "name", "username", "id")
_START = (*columns.START, "ts", "created at", "date", "timestamp ms", "start ms")
_HISTORY = ("message thread", "chat history", "history")
_NO_SPEECH = re.compile(
    r"Event$|SystemMessage|^(?:channel|group)_|MemberJoin|Pinned|ThreadCreated|^Recipient"
)


@dataclass
class _Records:
    place: tuple[str | int, ...]  # the keys that lead to the list
    rows: list[Row]
    speaker: list[str]  # the keys that may hold one, the best first
    text: str | None

    def label(self, row: Row) -> str:
        return next(filter(None, (_name(row.get(key)) for key in self.speaker)), "")

    def said(self, row: Row) -> str:
        return _content(row.get(self.text or ""))

    def is_words(self) -> bool:
        timed = any(_first(row, columns.END) is not None for row in self.rows[:5])
        return timed and not any(" " in self.said(row) for row in self.rows)

    def is_agents(self) -> bool:
        """Whether it has the marks of a chat model's messages or of AutoGen's."""
        marked = not {"message thread"}.isdisjoint(self.place) or any(
            row.get("role") in ("assistant", "system", "tool", "function")
            or (row.get("role") == "user" and "name" in row)
            or ("source" in row and ("models usage" in row or str(row.get("type")).endswith("Message")))
            for row in self.rows
        )
        return marked and self.text == "content" and set(self.speaker) <= {*_AGENT_KEYS, "sender", "agent"}


def read_json(
    path: Path, text: str, format: str | None, speaker_key: str | None, text_key: str | None, sole: str | None
) -> Transcript:
    """`sole` is the one speaker of records that name none."""
    data = parse_json(path, text)
    keys = [json_key(speaker_key)] if speaker_key else _SPEAKER, [json_key(text_key)] if text_key else _TEXT
    lists = list(_lists(data, *keys))
    spoken = [found for found in lists if found.text]
    if not any(found.speaker for found in spoken):
        _give_speakers(spoken, [found for found in lists if found.speaker], sole)
    if not (spoken := [found for found in spoken if found.speaker]):
        longest = max(lists, key=lambda found: (bool(found.text), len(found.rows)), default=None)
        known = ", ".join(list({key: 0 for row in longest.rows[:50] for key in row})[:40]) if longest else ""
        raise InputError(
            f"{path}: found no list of records with a speaker and a text."
            + f" Give `folkmoot import` --speaker-column and --text-column from: {known}." * bool(known)
            + " If one person says it all, give --speaker NAME." * any(found.text for found in lists)
        )
    # Whole utterances before words, and the shared thread before each agent's own part of it.
    best = max(spoken, key=lambda x: (x.place[-1] in _HISTORY, not x.is_words(), len(x.rows)))
    shape = len(best.place), best.speaker[0], best.text
    alike = [x for x in spoken if (len(x.place), x.speaker[0], x.text) == shape]
    if not format:
        threaded = any(key in best.rows[0] for key in ("reply to", "root", "conversation id"))
        format = "autogen" if best.is_agents() else "convokit" if threaded else "json"
    if format == "autogen" and not any(isinstance(key, int) for key in best.place):
        alike = [best]
    by_word = best.is_words()
    talks: defaultdict[str, list[Row]] = defaultdict(list)
    for number, found in enumerate(alike, 1):
        for row in found.rows:
            own = _first(row, (*columns.CONVERSATION, "root"))
            talks[str(own or ("" if by_word or len(alike) == 1 else number))].append(row)
    stated = map(data.get, ("topic", "question", "task", "title")) if isinstance(data, dict) else ()
    title = next((title for title in stated if isinstance(title, str)), "")
    conversations = [
        Conversation(_pieces(best, _in_order(rows, format), format, by_word), title, id=name)
        for name, rows in talks.items()
    ]
    timed = any(piece.end is not None for piece in conversations[0].pieces)
    return Transcript(format, conversations, " " if format == "json" and timed else "\n\n")


def _lists(data: Any, speaker_keys: Sequence[str], text_keys: Sequence[str]) -> Iterator[_Records]:
    """Every list of records, but for those inside a record of speech, such as its words or attachments."""
    waiting: list[tuple[tuple[str | int, ...], Any]] = [(("",), [data] if isinstance(data, dict) else data)]
    for place, value in waiting:
        rows = [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []
        if not rows:
            continue
        speaker = [key for key in speaker_keys if any(_name(row.get(key)) for row in rows)]
        texts = (key for key in text_keys if any(_is_text(row.get(key), speaker_keys) for row in rows))
        text = next(texts, None)
        yield _Records(place, rows, speaker, text)
        for number, row in enumerate(rows if not (speaker and text and len(rows) > 1) else ()):
            here = (*place, number) if len(rows) > 1 else place
            waiting += [((*here, k), [v] if isinstance(v, dict) else v) for k, v in row.items()]


def _is_text(value: Any, speaker_keys: Sequence[str]) -> bool:
    if isinstance(value, list) and any(isinstance(x, dict) and _first(x, speaker_keys) for x in value[:5]):
        return False  # these are records in their own right
    return isinstance(value, str | list) and bool(_content(value))


def _give_speakers(spoken: list[_Records], spans: list[_Records], sole: str | None) -> None:
    """AWS Transcribe keeps who spoke when in a list of its own."""
    starts = sorted((at, x.label(row)) for x in spans for row in x.rows if (at := _start(row)) is not None)
    for found in spoken:
        if sole or (starts and _start(found.rows[0]) is not None):
            found.speaker = ["speaker"]
            for row in found.rows:
                if starts and (at := _start(row)) is not None:
                    row["speaker"] = starts[max(bisect_right(starts, at, key=lambda x: x[0]) - 1, 0)][1]
                elif not starts:
                    row["speaker"] = sole


def _in_order(rows: list[Row], format: str) -> list[Row]:
    """By date where all have one, and no reply before what it answers."""
    times = [_start(row) for row in rows]
    if format != "autogen" and all(at is not None and (at > YEAR or format == "convokit") for at in times):
        rows = [row for _, row in sorted(zip(times, rows, strict=True), key=lambda pair: pair[0] or 0)]
    by_id = {str(row["id"]): row for row in rows if row.get("id") is not None}
    ordered: dict[int, Row] = {}
    for row in rows:
        thread, above = {}, row
        while above and id(above) not in ordered and id(above) not in thread:
            thread[id(above)], above = above, by_id.get(str(above.get("reply to")), {})
        ordered |= reversed(thread.items())
    return list(ordered.values())


def _pieces(records: _Records, rows: list[Row], format: str, by_word: bool) -> list[Piece]:
    # Slack gives a profile with only some of a user's messages.
    names = {str(row.get("user")): _name(row["user profile"]) for row in rows if row.get("user profile")}
    pieces: list[Piece] = []
    for row in rows:
        unspoken = format == "autogen" and row.get("role") in ("system", "tool", "function")
        if unspoken or _NO_SPEECH.search(str(row.get("subtype") or row.get("type"))):
            continue
        label, text = records.label(row), records.said(row)
        label = names.get(label, label) or (pieces[-1].label if by_word and pieces else UNKNOWN_SPEAKER)
        times = _start(row), seconds(str(_first(row, columns.END)))
        if format != "json":
            name = re.sub(r" \([^()]*\)$", "", label) if format == "autogen" else label
            pieces.append(Piece(name, text, *times))
        elif by_word and pieces and not any(map(str.isalnum, text)):
            pieces[-1].text += text
        else:
            text = re.sub(r"<@(\w+)>", lambda user: "@" + names.get(user[1], user[1]), text)
            pieces.append(piece_of_speech(f"Speaker {label}" if label.isdigit() else label, text, *times))
    paces = [(p.end - p.start) / len(p.text) for p in pieces if p.end and p.start is not None and p.text]
    # Five seconds a letter means that these are milliseconds.
    if paces and median(paces) > 5 and (pieces[0].start or 0) < YEAR:
        for piece in pieces:
            piece.start, piece.end = (time and time / 1000 for time in (piece.start, piece.end))
    return from_the_start(pieces)


def _first(row: Row, keys: Iterable[str]) -> Any:
    return next((row[key] for key in keys if row.get(key) not in (None, "")), None)


def _start(row: Row) -> float | None:
    return seconds(str(_first(row, _START)))


def _name(value: Any) -> str:
    name = _first(value, _NAME) if isinstance(value, dict) else value
    return str(name).strip() if isinstance(name, str | int) else ""


def _content(value: Any) -> str:
    """A record's text, which may come in parts. Images and tool calls are not speech."""
    if isinstance(value, list):
        keys = ("text", "content", "value", "word")
        parts = (_first(part, keys) if isinstance(part, dict) else part for part in value)
        texts = [part for part in parts if isinstance(part, str)]
        if any("confidence" in part and "content" in part for part in value[:1] if isinstance(part, dict)):
            return texts[0]  # the likeliest of several guesses
        spaced = any(text != text.strip(" ") for text in texts)
        paragraphs = any(isinstance(part, dict) and part.get("type") == "text" for part in value)
        return ("" if spaced else "\n\n" if paragraphs else " ").join(texts).strip()
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None or value != value else str(value).strip()  # pandas writes NaN for no text
