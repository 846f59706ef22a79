"""Opening Chroma: with telemetry off, whatever the environment says, and apart from the user's clients."""

import weakref
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from folkmoot.memory.embedder import Vectors

if TYPE_CHECKING:
    from chromadb import Collection

BATCH = 2000  # rows in one write
SHARERS = 16  # collections on one server in memory
BREADTH = 2000  # rows that a search weighs: all, in most runs
LINKS = 64  # of a row: with Chroma's 16, one odd passage among many alike is now and then cut off


class Server:
    """Chroma in this process: in memory, or on a folder. It stops on `close`, or when nobody holds it."""

    def __init__(self, folder: Path | None = None) -> None:
        from chromadb.api.rust import RustBindingsAPI
        from chromadb.config import Settings, System

        settings = Settings(
            chroma_api_impl="chromadb.api.rust.RustBindingsAPI",
            is_persistent=bool(folder),
            persist_directory=str(folder),
            anonymized_telemetry=False,
        )
        system = System(settings)
        self._api = system.instance(RustBindingsAPI)
        # Its cache is sized by the limit on open files, and an index in memory that drops out of it is lost.
        self._api.hnsw_cache_size = 256 * SHARERS
        system.start()
        self.close = weakref.finalize(self, system.stop)

    def collection(self, name: str) -> Collection:
        from chromadb import Collection

        hnsw: Any = {"space": "ip", "ef_construction": 40, "ef_search": BREADTH, "max_neighbors": LINKS}
        model = self._api.get_or_create_collection(name, configuration={"hnsw": hnsw})
        return Collection(self._api, model, embedding_function=None)


def add_rows(collection: Collection, ids: list[str], vectors: Vectors) -> None:
    for start in range(0, len(ids), BATCH):
        collection.add(ids[start : start + BATCH], vectors[start : start + BATCH])


def server_in_memory() -> Server:
    """Chroma frees a collection only when its server stops, and each server has threads: a few share one."""
    global _servers
    with _starting:
        if (server := next(_servers, None)) is None:
            _servers = repeat(server := Server(), SHARERS - 1)
        return server


_servers: Iterator[Server] = iter(())
_starting = Lock()
