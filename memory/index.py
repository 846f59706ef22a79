"""One run's passages, and the rows that hold their vectors."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from folkmoot.memory.embedder import Embedder, Vectors
from folkmoot.memory.passages import passages
from folkmoot.memory.sources import Source
from folkmoot.memory.store import STORE, Rows
from folkmoot.records.turn import PublicTurn, Recollection


@dataclass(frozen=True)
class Found:
    """Passages, with their vectors and a column of cosines for each cue."""

    excerpts: list[Recollection]
    vectors: Vectors
    cosines: NDArray[np.float32]


class Index:
    """Entries are keyed by their content, so a fork's turn 5 and the abandoned turn 5 never meet."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._excerpts: list[Recollection] = []
        self._rows: Rows = np.zeros(0, dtype=np.int64)
        self._places: dict[PublicTurn | Source, range] = {}
        self._held: list[int] = []
        weakref.finalize(self, STORE.release, self._held)

    def places(self, entries: Sequence[PublicTurn | Source]) -> list[range]:
        """Where each entry's passages stand. Those that are new are indexed first."""
        known = list(map(self._places.get, entries))
        new = {entry: _excerpts(entry) for entry, at in zip(entries, known, strict=True) if at is None}
        if new:
            texts = [excerpt.text for excerpts in new.values() for excerpt in excerpts]
            rows = STORE.hold(texts, self._embedder, self._held)
            self._rows = np.append(self._rows, np.array(rows, dtype=np.int64))
            for entry, excerpts in new.items():
                self._places[entry] = range(len(self._excerpts), len(self._excerpts) + len(excerpts))
                self._excerpts += excerpts
        return [self._places[entry] if at is None else at for entry, at in zip(entries, known, strict=True)]

    def nearest(self, groups: Sequence[tuple[Sequence[PublicTurn | Source], int]], cues: Vectors) -> Found:
        """From each group of entries, about so many passages for each cue, in the order of the entries."""
        chosen: list[int] = []
        for entries, size in groups:
            places = _flattened(self.places(entries))
            chosen += places[STORE.shortlist(self._rows[places], cues, size)].tolist()
        vectors = STORE.fetch(self._rows[chosen]).reshape(len(chosen), cues.shape[1])
        return Found([self._excerpts[place] for place in chosen], vectors, vectors @ cues.T)


def _flattened(ranges: list[range]) -> Rows:
    starts = np.array([span.start for span in ranges], dtype=np.int64)
    sizes = np.array([len(span) for span in ranges], dtype=np.int64)
    return np.asarray(np.repeat(starts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum()))


def _excerpts(entry: PublicTurn | Source) -> Sequence[Recollection]:
    if isinstance(entry, Source):
        return entry.passages
    return [
        Recollection(kind="point", text=text, speaker=entry.speaker, round=entry.round, turn=entry.id)
        for text in passages(entry.text)
    ]
