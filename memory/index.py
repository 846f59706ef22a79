"""A Chroma collection of passages' vectors: of one transcript, or of one source."""

from collections.abc import Sequence
from hashlib import blake2b
from threading import Lock
from uuid import uuid4
from weakref import WeakValueDictionary

import numpy as np

from folkmoot.memory.chroma import add_rows, server_in_memory
from folkmoot.memory.embedder import Embedder, Vectors
from folkmoot.memory.saved_vectors import saved_vectors
from folkmoot.memory.sources import Source
from folkmoot.records.turn import Recollection

Passages = Sequence[Recollection]

SAMPLE = 128  # passages


class Index:
    """A search names the passages that it may find, so an abandoned branch's rows are never among them."""

    def __init__(self) -> None:
        self._server = server_in_memory()
        self._collection = self._server.collection(uuid4().hex)
        self.rows: dict[str, str] = {}  # a passage's text: the id of its row
        self._held: dict[str, Vectors] = {}  # by row: reading them back from Chroma costs more than a search

    def add(self, texts: Sequence[str], vectors: Vectors) -> None:
        # Equal vectors share a row, or Chroma would have ties to break.
        ids = [blake2b(vector.tobytes(), digest_size=12).hexdigest() for vector in vectors]
        places = {row: place for place, row in enumerate(ids)}
        add_rows(self._collection, list(places), vectors[list(places.values())])
        self._held.update(zip(ids, vectors, strict=True))
        self.rows.update(zip(texts, ids, strict=True))

    def sample(self, among: Passages) -> Vectors:
        return self._vectors({self.rows[each.text] for each in among[:: len(among) // SAMPLE + 1]})

    def nearest(self, among: Passages, cues: Vectors, size: int) -> tuple[Passages, Vectors]:
        """The `size` nearest to each cue, and their vectors. Of passages that are alike, the first."""
        by_row = {self.rows[each.text]: each for each in reversed(among)}
        answer = self._collection.query(cues, ids=list(by_row), n_results=size, include=[])
        found = {row for rows in answer["ids"] for row in rows}
        return [by_row[row] for row in sorted(found)], self._vectors(found)

    def _vectors(self, rows: set[str]) -> Vectors:
        """In the order of their ids."""
        return np.array([self._held[row] for row in sorted(rows)])


_of_sources: WeakValueDictionary[tuple[int, str], Index] = WeakValueDictionary()
_indexing = Lock()


def index_of(source: Source, embedder: Embedder) -> Index:
    """A collection of its own, which the runs that read the same words share while they last."""
    with _indexing:
        if not (index := _of_sources.get(key := (embedder.space, source.identity))):
            index, texts = Index(), [each.text for each in source.passages]
            index.add(texts, saved_vectors(texts, embedder) if source.text else embedder.vectors(texts))
            _of_sources[key] = index
        return index
