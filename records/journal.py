"""The journal: a line for each finished call. It is the audit trail, and it is how work resumes."""

import contextlib
import io
import re
from collections.abc import Iterable, Iterator
from compression import zstd
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from folkmoot.records.base import Record, digest
from folkmoot.records.errors import InputError
from folkmoot.records.files import MEGABYTE, cannot_write, write_atomically
from folkmoot.records.turn import Recollection, ToolCall
from folkmoot.records.usage import Usage

OPEN_FILE = "journal.jsonl"
PACKED_FILE = "journal.jsonl.zst"
_FRAME = b"\x28\xb5\x2f\xfd"  # how each Zstandard frame begins
_STEP = 256  # packed bytes: what a step unpacks is lost if it meets damage
_LONGEST_LINE = 100 * MEGABYTE  # unpacked: more is damage, and no call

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
    # For each yes-or-no field of the reply, the probability of yes, where the server gave it.
    probabilities: dict[str, float] = Field(default={}, exclude_if=lambda found: not found)
    retracts: bool = False  # no call, but a note that the earlier ones at this place are to be made again


class Recall(Record):
    """What a search of memory found. The calls that followed from it are paid for, so it must not change."""

    recall: str  # a digest of all that the search was given
    found: list[Recollection]


_LINE: TypeAdapter[Call | Recall] = TypeAdapter(Annotated[Call | Recall, Field(union_mode="left_to_right")])


def read_journal(folder: str | Path) -> Iterator[Call]:
    """Every call in a run's folder that can be read, oldest first."""
    return (entry for entry in _read(folder) if isinstance(entry, Call))


def _read(folder: str | Path) -> Iterator[Call | Recall]:
    if (packed := Path(folder, PACKED_FILE)).exists():
        yield from _entries(_unpacked(packed.read_bytes()))
    if (unpacked_yet := Path(folder, OPEN_FILE)).exists():
        with unpacked_yet.open("rb") as file:
            yield from _entries(file)


def _unpacked(packed: bytes) -> Iterator[bytes]:
    """The lines of each frame, as far as it is sound. Damage to one frame costs nothing of the next."""
    starts = [found.start() for found in re.finditer(re.escape(_FRAME), packed)]
    edges = sorted({*starts, *range(0, len(packed), _STEP), len(packed)})
    for start in starts:  # the same bytes may occur inside a frame, so they do not mark its end
        frame, rest = zstd.ZstdDecompressor(), b""
        with contextlib.suppress(zstd.ZstdError, EOFError):  # also at a sound frame's end
            for begin, end in pairwise(edges[edges.index(start) :]):
                *lines, rest = (rest + frame.decompress(packed[begin:end])).split(b"\n")
                yield from lines
                if len(rest) > _LONGEST_LINE:
                    break


def _entries(lines: Iterable[bytes]) -> Iterator[Call | Recall]:
    for line in lines:
        with contextlib.suppress(ValidationError):  # a line torn by a crash: that call is made again
            yield _LINE.validate_json(line)


class OtherWork(InputError):
    """Going on would pay for another run, in place of the one to be rebuilt."""


class Journal:
    """The calls of one run. Without a folder it is kept in memory alone."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.usage = Usage()
        self.in_flight = 0  # calls, which count towards a cap
        self.rebuilding = False  # a record is being made again from it, so its requests must be the same
        self.unanswered: list[str] = []  # the places of the calls that came to nothing
        self.served: dict[str, str] = {}  # a model: what its server last called it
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
        if found := calls.get(digest(request)) if calls else None:
            self._note_model(request, found)
        elif calls and self.rebuilding:
            raise OtherWork(
                f"{self.folder} has a damaged run.json, and its journal is not of this command. Give the "
                "commands that made the run, in order and with that Folkmoot, or use another --out."
            )
        return found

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

    def make_up(self, usage: Usage) -> int:
        """Write down what a record says was spent on calls that are gone from here. Returns their number."""
        if (lost := usage.calls - self.usage.calls) > 0:
            self.add(Call(place=f"lost/{usage.calls}", request={}, reply="", usage=usage - self.usage))
        return max(lost, 0)

    def retract_unanswered(self, within: str = "") -> None:
        """Replaying the replies that ended some work would end it again. `within` starts its places."""
        for place in [place for place in self.unanswered if place.startswith(within)]:
            self.unanswered.remove(place)
            self.add(Call(place=place, request={}, reply="", retracts=True))

    def pack(self) -> None:
        """Compress the lines added since the last time. Prompts share prefixes, so they shrink greatly."""
        if self.folder is None or not (lines := self.folder / OPEN_FILE).exists():
            return
        packed = self.folder / PACKED_FILE
        frames = io.BytesIO()
        frames.write(packed.read_bytes() if packed.exists() else b"")
        with lines.open("rb") as file, zstd.ZstdFile(frames, "w") as out:
            for line in file:
                if line.endswith(b"\n"):
                    out.write(line)
                    out.flush()  # ends a block, so that a cut loses no line before it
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
            self._note_model(call.request, call)

    def _note_model(self, request: dict[str, Any], call: Call) -> None:
        if "model" in request:
            self.served[request["model"]] = call.model or ""


def _after_torn_line(file: io.BufferedRandom) -> bytes:
    if file.tell() == 0:
        return b""
    file.seek(-1, io.SEEK_END)
    return b"" if file.read(1) == b"\n" else b"\n"
