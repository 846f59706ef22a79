"""The journal: a line for each finished call. It is the audit trail, and it is how work resumes."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import zstandard
from pydantic import Field, TypeAdapter, ValidationError

from folkmoot.records.base import Record, digest
from folkmoot.records.errors import InputError
from folkmoot.records.files import cannot_write, write_atomically
from folkmoot.records.turn import Recollection, ToolCall
from folkmoot.records.usage import Usage

OPEN_FILE = "journal.jsonl"
PACKED_FILE = "journal.jsonl.zst"

# What a reply's `finish_reason` is, where it did not simply end.
CUT_OFF, OUT_THOUGHT, REFUSED, BROKEN = "length", "thinking", "content_filter", "error"


class Call(Record):
    place: str
    request: dict[str, Any]
    reply: str  # raw, before any mending
    finish_reason: str | None = None
    seed: int | None = None
    model: str | None = None  # as the server named it
    usage: Usage = Usage()
    room_to_think: bool = False  # it was allowed more tokens than the request says
    bounded: bool = False  # the server was told to close strings at a length
    tool_calls: list[ToolCall] = Field(default=[], exclude_if=lambda calls: not calls)
    # For each true-or-false field of the reply, the probability of true, where the server gave it.
    probabilities: dict[str, float] = Field(default={}, exclude_if=lambda found: not found)
    retracts: bool = False  # no call, but a note that the earlier ones at this place are to be made again


class Recall(Record):
    """What a search of memory found. The calls that followed from it are paid for, so it must not change."""

    recall: str  # a digest of all that the search was given
    found: list[Recollection]


_LINE: TypeAdapter[Call | Recall] = TypeAdapter(Annotated[Call | Recall, Field(union_mode="left_to_right")])


def read_journal(folder: str | Path) -> Iterator[Call]:
    """Every call in a run's folder, oldest first."""
    return (entry for entry in _read(folder) if isinstance(entry, Call))


def _read(folder: str | Path) -> Iterator[Call | Recall]:
    if (packed := Path(folder, PACKED_FILE)).exists():
        try:
            with packed.open("rb") as file:
                unpacked = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
                yield from _entries(io.BufferedReader(unpacked))
        except zstandard.ZstdError:
            raise InputError(f"{packed} is damaged. Restore it, or move it away to go on.") from None
    if (unpacked_yet := Path(folder, OPEN_FILE)).exists():
        with unpacked_yet.open("rb") as file:
            yield from _entries(file)


def _entries(lines: io.BufferedReader) -> Iterator[Call | Recall]:
    for line in lines:
        with contextlib.suppress(ValidationError):  # a line torn by a crash: that call is made again
            yield _LINE.validate_json(line)


class Journal:
    """The calls of one run. Without a folder it is kept in memory alone."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.usage = Usage()
        self.unanswered: list[str] = []  # the places of the calls that came to nothing
        self._by_place: dict[str, dict[str, Call]] = {}
        self.recalls: dict[str, list[Recollection]] = {}
        self._unwritten: list[Recall] = []
        for entry in _read(folder) if folder else ():
            if isinstance(entry, Call):
                self._remember(entry)
            else:
                self.recalls[entry.recall] = entry.found

    def find(self, place: str, request: dict[str, Any]) -> Call | None:
        """The finished call with this place and request, if there is one."""
        calls = self._by_place.get(place)
        return calls.get(digest(request)) if calls else None

    def add_recall(self, key: str, found: list[Recollection]) -> None:
        """It is written with the next call: until then, nothing that was paid for rests on it."""
        self.recalls[key] = found
        self._unwritten.append(Recall(recall=key, found=found))

    def add(self, call: Call) -> None:
        recalls, self._unwritten = self._unwritten, []
        if self.folder:
            lines = "".join(f"{entry.model_dump_json()}\n" for entry in (*recalls, call))
            path = self.folder / OPEN_FILE
            try:
                with path.open("ab+") as file:
                    file.write(_after_torn_line(file) + lines.encode())
            except OSError as error:
                raise cannot_write(path, error) from None
        self._remember(call)

    def catch_up(self, usage: Usage) -> None:
        """Count what a record or a checkpoint says was spent, where this journal has seen less."""
        if usage.calls > self.usage.calls:
            self.usage = usage

    def retract_unanswered(self) -> None:
        """Replaying the replies that ended a run would end it again."""
        while self.unanswered:
            self.add(Call(place=self.unanswered.pop(0), request={}, reply="", retracts=True))

    def pack(self) -> None:
        """Compress the lines added since the last time. Prompts share prefixes, so they shrink greatly."""
        if self.folder is None or not (lines := self.folder / OPEN_FILE).exists():
            return
        packed = self.folder / PACKED_FILE
        frames = io.BytesIO()
        frames.write(packed.read_bytes() if packed.exists() else b"")
        with lines.open("rb") as file, zstandard.ZstdCompressor().stream_writer(frames, closefd=False) as out:
            for line in file:
                if line.endswith(b"\n"):
                    out.write(line)
        write_atomically(packed, frames.getvalue())
        lines.unlink()

    def _remember(self, call: Call) -> None:
        calls = self._by_place.setdefault(call.place, {})
        if call.retracts:
            calls.clear()
        # A crash while packing leaves a call in both files, and it must count once.
        elif (key := digest(call.request)) not in calls:
            calls[key] = call.model_copy(update={"request": {}})
            self.usage += call.usage


def _after_torn_line(file: io.BufferedRandom) -> bytes:
    if file.tell() == 0:
        return b""
    file.seek(-1, io.SEEK_END)
    return b"" if file.read(1) == b"\n" else b"\n"
