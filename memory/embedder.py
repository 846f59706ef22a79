"""Turning texts into vectors, each text once."""

import asyncio
import weakref
from collections import OrderedDict
from collections.abc import Callable, Sequence
from itertools import count
from threading import Condition
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from folkmoot.memory import minilm
from folkmoot.records.errors import FolkmootError

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

Vectors = NDArray[np.float32]

CACHED_TEXTS = 50_000  # about 85 MB with the embedded model
BATCH = 64

# What a model finds alike in these, it finds alike in any two texts.
UNRELATED = (
    "The kettle is boiling.",
    "Saturn has dozens of moons.",
    "Who won the match on Sunday?",
    "Interest rates fell again.",
    "She painted the door green.",
    "Please restart the printer.",
    "Whales migrate south in winter.",
    "The treaty was signed in 1648.",
    "My knee hurts when I climb stairs.",
    "That violin needs new strings.",
    "Turn left after the bridge.",
    "The jury could not agree.",
)
CROWDED = 0.35  # the squared length of their mean, from which a model's cosines need spreading out

_spaces = count()


class Embedder:
    """The embedded model, or any LangChain embeddings. Embedders of the same model share one cache."""

    def __init__(self, embeddings: Embeddings | None = None) -> None:
        self._embeddings = embeddings
        self.name = minilm.REPOSITORY if embeddings is None else _name_of(embeddings)
        fresh = _Cache()
        self._cache = _caches.setdefault(id(embeddings), fresh)
        if self._cache is fresh and embeddings is not None:
            weakref.finalize(embeddings, _caches.pop, id(embeddings))
        self.space = self._cache.space  # equal where two embedders' vectors can be compared

    def __reduce__(self) -> tuple[Any, ...]:
        return Embedder, (self._embeddings,)

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """A row of unit length for each text. It blocks: in async code, use `embed`."""
        rows: list[Vectors] = []
        for start in range(0, len(texts), BATCH):
            rows += self._cache.get(texts[start : start + BATCH], self._compute)
        return np.array(rows) if rows else np.empty((0, 0), dtype=np.float32)

    async def embed(self, texts: Sequence[str]) -> Vectors:
        rows = [self._cache.known.get(text) for text in texts]
        if any(row is None for row in rows):
            return await asyncio.to_thread(self.vectors, texts)
        return np.array(rows) if rows else self.vectors([])

    def _compute(self, texts: list[str]) -> Vectors:
        if self._embeddings is None:
            return self._ask(texts)
        # Some models give any two texts a cosine of 0.8, which would make every point a repeat.
        if self._cache.common is None:
            mean = self._ask(list(UNRELATED)).mean(axis=0)
            self._cache.common = mean * (0.9 if mean @ mean >= CROWDED else 0)
        return unit(self._ask(texts) - self._cache.common)

    def _ask(self, texts: list[str]) -> Vectors:
        embed = minilm.embed_texts if self._embeddings is None else self._embeddings.embed_documents
        try:
            vectors = np.array(embed(texts), dtype=np.float32)
        except OSError as error:
            raise FolkmootError(f"The embeddings {self.name} failed: {error}") from error
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise FolkmootError(f"The embeddings {self.name} did not give a vector of numbers for each text.")
        return unit(vectors)


def unit(vectors: Vectors) -> Vectors:
    """Scaled to length 1, so that a dot product is a cosine."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def dots(rows: Vectors, columns: Vectors) -> Vectors:
    """Every pair's dot product. Unlike `@`, it starts no threads, and rounds alike in any shape."""
    products: Vectors = np.vecdot(columns[:, None], rows).T
    return products


class _Cache:
    """The newest vectors of one model. A text that one thread is embedding, the others wait for."""

    def __init__(self) -> None:
        self.space = next(_spaces)
        self.common: Vectors | None = None  # the part that all the model's vectors share
        self.known: OrderedDict[str, Vectors] = OrderedDict()
        self._under_way: set[str] = set()
        self._changed = Condition()

    def get(self, texts: Sequence[str], compute: Callable[[list[str]], Vectors]) -> list[Vectors]:
        with self._changed:
            self._changed.wait_for(lambda: self._under_way.isdisjoint(texts))
            found = {text: self.known[text] for text in texts if text in self.known}
            missing = [text for text in dict.fromkeys(texts) if text not in found]
            self._under_way.update(missing)
        fresh: dict[str, Vectors] = {}
        try:
            if missing:
                fresh = dict(zip(missing, compute(missing), strict=True))
        finally:
            with self._changed:
                self.known.update(fresh)
                while len(self.known) > CACHED_TEXTS:
                    self.known.popitem(last=False)
                self._under_way.difference_update(missing)
                self._changed.notify_all()
        found |= fresh
        return [found[text] for text in texts]


_caches: dict[int, _Cache] = {}  # by the id of the embeddings, most of which cannot be hashed


def _name_of(embeddings: Embeddings) -> str:
    model = getattr(embeddings, "model", None) or getattr(embeddings, "model_name", None)
    return type(embeddings).__name__ + (f":{model}" if isinstance(model, str) else "")
