"""One run's passages, and the rows that hold their vectors."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from folkmoot.memory.embedder import Embedder, Vectors
from folkmoot.memory.passages import passages
from folkmoot.memory.sources import Source
from folkmoot.memory.store import STORE, Rows
from folkmoot.records.turn import PublicTurn, Recollection

Entry = PublicTurn | Source

SAMPLE = 64  # entries, for the centre of the discussion


@dataclass(frozen=True)
class Found:
    """Passages and their vectors."""

    excerpts: list[Recollection]
    vectors: Vectors
    centre: Vectors  # the mean vector of all that was searched: what every passage is about


@dataclass(frozen=True, slots=True)
class _Indexed:
    start: int  # the place of its first passage
    size: int
    mean: Vectors | None


class Index:
    """Entries are keyed by their content, so a fork's turn 5 and the abandoned turn 5 never meet."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._excerpts: list[Recollection] = []
        self._rows: Rows = np.zeros(0, dtype=np.int64)
        self._entries: dict[Entry, _Indexed] = {}
        self._held: list[int] = []
        weakref.finalize(self, STORE.release, self._held)

    def __len__(self) -> int:
        return len(self._entries)

    def nearest(self, groups: Sequence[tuple[Sequence[Entry], int]], cues: Vectors) -> Found:
        """From each group of entries, so many passages for each cue. New entries are indexed first."""
        indexed = self._catch_up([entry for entries, _ in groups for entry in entries])
        means = [each.mean for each in indexed if each.mean is not None]
        centre = np.mean(means[:: len(means) // SAMPLE + 1], axis=0) if means else 0 * cues[0]
        chosen: list[int] = []
        remaining = iter(indexed)
        for entries, size in groups:
            places = _places(list(islice(remaining, len(entries))))
            chosen += places[STORE.shortlist(self._rows[places], cues - centre, size)].tolist()
        vectors = STORE.fetch(self._rows[chosen]).reshape(len(chosen), cues.shape[1])
        return Found([self._excerpts[place] for place in chosen], vectors, centre)

    def _catch_up(self, entries: list[Entry]) -> list[_Indexed]:
        known = list(map(self._entries.get, entries))
        if new := {entry: _excerpts(entry) for entry, seen in zip(entries, known, strict=True) if not seen}:
            texts = [excerpt.text for excerpts in new.values() for excerpt in excerpts]
            rows = STORE.hold(texts, self._embedder, self._held)
            added = {}
            start = len(self._excerpts)
            for entry, excerpts in new.items():
                sample = self._embedder.vectors(
                    [each.text for each in excerpts[:: len(excerpts) // SAMPLE + 1]]
                )
                added[entry] = _Indexed(start, len(excerpts), sample.mean(axis=0) if excerpts else None)
                start += len(excerpts)
            self._entries |= added
            self._excerpts += [excerpt for excerpts in new.values() for excerpt in excerpts]
            self._rows = np.append(self._rows, np.array(rows, dtype=np.int64))
        return [seen or self._entries[entry] for entry, seen in zip(entries, known, strict=True)]


def _places(entries: list[_Indexed]) -> Rows:
    starts = np.array([entry.start for entry in entries], dtype=np.int64)
    sizes = np.array([entry.size for entry in entries], dtype=np.int64)
    return np.asarray(np.repeat(starts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum()))


def _excerpts(entry: Entry) -> Sequence[Recollection]:
    if isinstance(entry, Source):
        return entry.passages
    return [
        Recollection(kind="point", text=text, speaker=entry.speaker, round=entry.round, turn=entry.id)
        for text in passages(entry.text)
    ]
