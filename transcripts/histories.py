"""What programs write: ConvoKit's utterances, and AutoGen's and AG2's histories and logs."""

import json
import re
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

from folkmoot.records.errors import InputError
from folkmoot.transcripts.cues import find_cues
from folkmoot.transcripts.pieces import (
    UNKNOWN_SPEAKER,
    Conversation,
    Piece,
    Transcript,
    from_the_start,
    seconds,
)

_HISTORY_KEYS = ("message_thread", "chat_history", "history")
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
    above = [cue.name for cue in find_cues(text[: headers[0].start()].split("\n")).values()]
    if len(set(above)) < len(above):
        return None  # a dialogue, with numbered notes below it
    if headers[0].re is _LOG_HEADERS[1] and not _LOG_FURNITURE.search(text):
        return None  # a script's "Ana (to Ben):"
    pieces = [
        Piece(
            header[1], _LOG_FURNITURE.sub("", text[header.end() : after.start() if after else None]).strip()
        )
        for header, after in zip_longest(headers, headers[1:])
        if not _NO_MESSAGE.match(header[0])
    ]
    return Conversation(pieces)


def read_json(path: Path, text: str) -> Transcript:
    data = _load(path, text)
    rows = _messages(data)
    if not rows:
        raise InputError(
            f"{path}: found no list of messages. JSON must be ConvoKit's utterances or an AutoGen history."
        )
    if not any("text" in row and ("speaker" in row or "user" in row) for row in rows):
        return Transcript("autogen", [_history(rows, data)])
    conversations: defaultdict[str, list[Piece]] = defaultdict(list)
    for row in rows:
        speaker = row.get("speaker", row.get("user"))
        name = speaker.get("id") if isinstance(speaker, dict) else speaker
        start, end = (
            seconds(str(row.get(key))) for key in ("start" if "start" in row else "timestamp", "end")
        )
        piece = Piece(
            UNKNOWN_SPEAKER if name in (None, "") else str(name), _content(row.get("text")), start, end
        )
        conversations[str(row.get("conversation_id", row.get("root", "")))].append(piece)
    return Transcript(
        "convokit", [Conversation(from_the_start(p), id=key) for key, p in conversations.items()]
    )


def _load(path: Path, text: str) -> Any:
    """One JSON value, or a list of them if there is one on each line."""
    decoder, values, at = json.JSONDecoder(), [], 0
    try:
        while found := re.compile(r"\S").search(text, at):
            value, at = decoder.raw_decode(text, found.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: this is not sound JSON ({error.msg}).") from None
    except RecursionError:
        raise InputError(f"{path}: this JSON is nested too deeply to be a transcript.") from None
    return values[0] if len(values) == 1 else values


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and not {"content", "text"}.isdisjoint(map(str.lower, value))


def _messages(data: Any) -> list[dict[str, Any]]:
    """The shared thread, or else the longest list of messages: each agent's own context repeats a part."""
    found: list[tuple[bool, list[dict[str, Any]]]] = []
    waiting = [("", [data] if _is_message(data) else data)]
    for key, value in waiting:
        if isinstance(value, list) and any(map(_is_message, value)):
            rows = [{k.lower(): v for k, v in row.items()} for row in value if isinstance(row, dict)]
            found.append((key.lower() in _HISTORY_KEYS, rows))
        elif isinstance(value, dict):
            waiting.extend(value.items())
        elif isinstance(value, list):
            waiting.extend((key, item) for item in value)
    return max(found, key=lambda pair: (pair[0], len(pair[1])), default=(False, []))[1]


def _history(rows: list[dict[str, Any]], data: Any) -> Conversation:
    pieces = [
        Piece(
            re.sub(
                r" \([^()]*\)$",
                "",
                str(row.get("name") or row.get("source") or row.get("role") or UNKNOWN_SPEAKER),
            ),
            _content(row.get("content")),
            seconds(str(row.get("created_at"))),
        )
        for row in rows
        if row.get("role") not in ("system", "tool", "function")
        and not str(row.get("type")).endswith(("Event", "SystemMessage"))
    ]
    stated = (data.get(key) for key in ("topic", "question", "task")) if isinstance(data, dict) else ()
    return Conversation(
        from_the_start(pieces), next((title for title in stated if isinstance(title, str)), "")
    )


def _content(value: Any) -> str:
    """A message's text. Images and tool calls are not speech."""
    if isinstance(value, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in value)
        return "\n\n".join(part.strip() for part in parts if isinstance(part, str))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None or value != value else str(value).strip()  # pandas writes NaN for no text
