"""The process's Chroma store: a row for each passage that some memory holds.

A row is a vector and nothing else. Memories that hold the same text share its row, so a briefing is stored
once however many runs read it, and a memory can only ask about rows that it holds.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from folkmoot.memory.embedder import Embedder, Vectors, dots

if TYPE_CHECKING:
    from chromadb import Collection

Rows = NDArray[np.int64]

BITS = 1024
BATCH = 2000


class Store:
    def __init__(self) -> None:
        self._lock = Lock()
        self._row_of: dict[tuple[int, str], int] = {}  # by the embedder's space and the text
        self._keys: list[tuple[int, str]] = []
        self._widths: list[int] = []
        self._holders: Counter[int] = Counter()
        self._released: deque[list[int]] = deque()
        # Chroma gives no memory back on a delete, and slows down after one, so freed rows are written over.
        self._free: dict[int, list[int]] = defaultdict(list)
        self._sketches = np.zeros((0, BITS // 64), dtype=np.uint64)

    def __len__(self) -> int:
        """How many rows are in use."""
        with self._lock:
            self._collect()
            return len(self._row_of)

    def hold(self, texts: Sequence[str], embedder: Embedder, held: list[int]) -> list[int]:
        """The row of each text, also added to `held`, which is for `release`."""
        rows: list[int] = []
        for start in range(0, len(texts), BATCH):
            keys = [(embedder.space, text) for text in texts[start : start + BATCH]]
            vectors = embedder.vectors(texts[start : start + BATCH])
            with self._lock:
                self._collect()
                if new := {key: place for place, key in enumerate(keys) if key not in self._row_of}:
                    self._write(list(new), vectors[list(new.values())])
                batch = [self._row_of[key] for key in keys]
                self._holders.update(batch)
            held += batch
            rows += batch
        return rows

    def release(self, held: list[int]) -> None:
        """Takes no lock, so that the event loop and the garbage collector may call it."""
        self._released.append(held)

    def shortlist(self, rows: Rows, cues: Vectors, size: int) -> Rows:
        """The places in `rows` of those that are likely nearest: `size` for each cue.

        Chroma's own search walks a graph that other runs keep changing, so its answer cannot be repeated.
        Sketches depend on their text alone: the more bits two of them share, the smaller the angle.
        """
        if len(rows) <= size:
            return np.arange(len(rows))
        sketches = np.ascontiguousarray(self._sketches.take(rows, axis=0).T)
        nearest = []
        for cue in _sketch(cues):
            differing = np.bitwise_count(sketches ^ cue[:, None]).sum(axis=0, dtype=np.int16)
            ranks = differing.astype(np.int64) * len(rows) + np.arange(len(rows))  # ties go to the earlier
            nearest.append(np.argpartition(ranks, size)[:size])
        return np.unique(nearest)

    def fetch(self, rows: Rows) -> Vectors:
        ids = list(map(str, rows))
        vectors: dict[str, Vectors] = {}
        distinct = list(dict.fromkeys(ids))
        for start in range(0, len(distinct), BATCH):
            with self._lock:
                found = _collection(self._widths[rows[0]]).get(
                    distinct[start : start + BATCH], include=["embeddings"]
                )
            vectors.update(zip(found["ids"], np.asarray(found["embeddings"]), strict=True))
        return np.array([vectors[row] for row in ids], dtype=np.float32)

    def _write(self, keys: list[tuple[int, str]], vectors: Vectors) -> None:
        width = vectors.shape[1]
        free = self._free[width]
        while len(free) < len(keys):
            free.append(len(self._keys))
            self._keys.append(keys[0])
            self._widths.append(width)
        if len(self._keys) > len(self._sketches):
            self._sketches = np.pad(self._sketches, ((0, len(self._keys)), (0, 0)))
        rows = free[-len(keys) :]
        _collection(width).upsert(list(map(str, rows)), vectors)
        del free[-len(keys) :]
        self._sketches[rows] = _sketch(vectors)
        for key, row in zip(keys, rows, strict=True):
            self._row_of[key], self._keys[row] = row, key

    def _collect(self) -> None:
        while self._released:
            for row in self._released.popleft():
                self._holders[row] -= 1
                if not self._holders[row]:
                    del self._holders[row], self._row_of[self._keys[row]]
                    self._free[self._widths[row]].append(row)


STORE = Store()


def _sketch(vectors: Vectors) -> NDArray[np.uint64]:
    # Whole numbers add up exactly, so that no bit depends on the processor.
    return np.packbits(dots(np.rint(vectors * 4096), _planes(vectors.shape[1])) > 0, axis=1).view(np.uint64)


@cache
def _planes(width: int) -> Vectors:
    return np.random.RandomState(0).choice([-1, 1], (width, BITS)).T.astype(np.float32, order="C")


@cache
def _collection(width: int) -> "Collection":
    """In memory, whatever the environment says, and apart from any Chroma client of the user's own."""
    from chromadb import Collection
    from chromadb.api import ServerAPI
    from chromadb.config import Settings, System

    settings = Settings(
        chroma_api_impl="chromadb.api.rust.RustBindingsAPI", is_persistent=False, anonymized_telemetry=False
    )
    system = System(settings)
    server = system.instance(ServerAPI)  # type: ignore[type-abstract]
    system.start()
    model = server.create_collection(
        f"folkmoot-{uuid4().hex}",
        configuration={"hnsw": {"space": "ip", "ef_construction": 4, "max_neighbors": 4, "num_threads": 1}},
    )
    return Collection(server, model, embedding_function=None)
