"""Briefings' vectors on disk: a Chroma database for each document and model, which holds no text."""

import shutil
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from filelock import FileLock

from folkmoot.memory.chroma import Server, add_rows
from folkmoot.memory.embedder import Embedder, Vectors
from folkmoot.records.base import digest
from folkmoot.records.files import cache_home

CHECKED = 4  # passages that are embedded again: two models may share a name
SAME_MODEL = 0.999


def saved_vectors(texts: Sequence[str], embedder: Embedder) -> Vectors:
    from chromadb.errors import ChromaError

    folder = cache_home() / "briefings" / digest([embedder.name, texts])
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Chroma allows one process on a folder. The others wait, and so do not embed it too.
        with FileLock(f"{folder}.lock"):
            try:
                return _read(folder, texts, embedder)
            except ChromaError, ValueError:  # new, half written, damaged, or another model's
                shutil.rmtree(folder, ignore_errors=True)
            vectors = embedder.vectors(texts)
            with closing(Server(folder)) as server:
                add_rows(server.collection("passages"), list(map(str, range(len(texts)))), vectors)
            return vectors
    except OSError, ChromaError:  # a full or read-only disk costs only time
        return embedder.vectors(texts)


def _read(folder: Path, texts: Sequence[str], embedder: Embedder) -> Vectors:
    with closing(Server(folder)) as server:
        rows = server.collection("passages").get(include=["embeddings"])
    if len(rows["ids"]) != len(texts):
        raise ValueError("rows are missing")
    vectors = np.asarray(rows["embeddings"], dtype=np.float32)[np.argsort(list(map(int, rows["ids"])))]
    step = len(texts) // CHECKED + 1
    if (vectors[::step] * embedder.vectors(texts[::step])).sum(axis=1).min() < SAME_MODEL:
        raise ValueError("another model made them")
    return vectors
