"""A trained coder: a linear model of a text's meaning, wording, spelling and length, stored as plain JSON."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import count, pairwise
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import ConfigDict, Field, ValidationError, model_validator
from scipy import sparse, special
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.kernel_approximation import RBFSampler
from sklearn.preprocessing import normalize

from folkmoot.records.base import Record, fault
from folkmoot.records.errors import InputError
from folkmoot.records.files import MEGABYTE, read_text, write_atomically
from folkmoot.records.text import words
from folkmoot.stats.design import Codes, Floats

MAX_BYTES = 50 * MEGABYTE
MAX_TERMS = 20_000  # of each kind
WAVES = 8192  # random Fourier features: a Gaussian kernel on embeddings, with no text's embedding to store
OPENING = 25  # words
TEXTS_AT_ONCE = 2000

Vectors = NDArray[np.floating]
Tally = tuple[sparse.csr_array, list[str]]  # a row a text and a column a term, and those terms

_cut_up = lru_cache(maxsize=20_000)(CountVectorizer(analyzer="char_wb", ngram_range=(2, 5)).build_analyzer())


def _tally(texts: Iterable[list[str]], known: Iterable[str] = ()) -> Tally:
    """The `known` terms come first, and then the others in order of first use."""
    numbers = count()
    places = defaultdict(numbers.__next__, zip(known, numbers, strict=False))
    used = [np.fromiter(map(places.__getitem__, terms), np.int32) for terms in texts]
    rows = np.repeat(np.arange(len(used)), [len(each) for each in used])
    columns = np.concatenate([np.empty(0, np.int32), *used])
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(used), len(places))), list(places)


def _phrases(texts: Iterable[str], known: Iterable[str] = ()) -> Tally:
    def phrases_of(text: str) -> list[str]:
        found = words(text)
        return [*found, *map(" ".join, pairwise(found)), *"?" * text.count("?")]

    return _tally(map(phrases_of, texts), known)


def _fragments(texts: Iterable[str], known: Iterable[str] = ()) -> Tally:
    """Each distinct word is cut up once, which is many times faster than cutting up each text."""
    of_words, distinct = _tally(text.lower().split() for text in texts)
    in_words, fragments = _tally(map(_cut_up, distinct), known)
    return of_words @ in_words, fragments


def _openings(texts: Iterable[str], known: Iterable[str] = ()) -> Tally:
    """Where a speaker turns to those who spoke before."""
    return _phrases((" ".join(text.split(maxsplit=OPENING)[:OPENING]) for text in texts), known)


def _rarities(counts: sparse.csr_array, terms: list[str]) -> dict[str, float]:
    """Of the commonest terms that two texts or more share."""
    texts_with = np.bincount(counts.indices)
    kept = np.argsort(-texts_with, kind="stable")[: min(MAX_TERMS, (texts_with > 1).sum())]
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + texts_with[kept]))
    return dict(zip((terms[place] for place in kept), rarity.round(4).tolist(), strict=True))


@cache
def _waves(size: int) -> RBFSampler:
    return RBFSampler(n_components=WAVES, random_state=0).fit(np.zeros((1, size), np.float32))


class Features(Record):
    """The terms of one training set, each with its rarity (inverse document frequency)."""

    model_config = ConfigDict(allow_inf_nan=False)

    phrases: dict[str, float]  # words, pairs of words and question marks
    fragments: dict[str, float]  # two to five characters of a word
    openings: dict[str, float]  # the phrases of its first words

    @classmethod
    def learn(cls, texts: Sequence[str]) -> Self:
        phrases, fragments, openings = (_rarities(*kind(texts)) for kind in (_phrases, _fragments, _openings))
        return cls(phrases=phrases, fragments=fragments, openings=openings)

    @property
    def width(self) -> int:
        return 1 + WAVES + len(self.phrases) + len(self.fragments) + len(self.openings)

    def of(self, texts: Sequence[str], vectors: Vectors) -> tuple[Floats, sparse.csr_array]:
        """A row a text: its length and meaning, and its terms by TF-IDF."""
        meaning = _waves(vectors.shape[1]).transform(vectors.astype(np.float32))
        blocks = [sparse.csr_array((len(texts), 0))]
        kinds = {_phrases: self.phrases, _fragments: self.fragments, _openings: self.openings}
        for kind, rarity in kinds.items():
            if rarity:
                counts = kind(texts, rarity)[0][:, : len(rarity)]
                blocks.append(normalize(counts.log1p().multiply(list(rarity.values()))))
        return np.hstack([log_lengths(texts), meaning]), sparse.hstack(blocks, format="csr")


class Classifier(Record):
    model_config = ConfigDict(allow_inf_nan=False)

    codes: list[float] | list[str] = Field(min_length=1)
    features: Features
    weights: list[list[float]]  # a row a code and a column a feature
    biases: list[float]
    of_judged: list[list[float]] = []  # a row for each of a judge's scores, and a column a code
    # A text gets the code whose chance, less its bar and times its stake, is highest.
    bars: list[float]
    stakes: list[float]

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        rows = {len(part) for part in (self.codes, self.weights, self.biases, self.bars, self.stakes)}
        if len(rows) > 1 or set(map(len, self.weights)) != {self.features.width}:
            raise fault("the weights do not fit the codes and terms")
        return self

    def code(
        self, texts: Sequence[str], vectors: Vectors, judged: Floats
    ) -> Iterator[tuple[float | str, float]]:
        """Each text's code, and the chance that it is right."""
        of_dense, of_terms = np.split(np.array(self.weights).T, [1 + WAVES])
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            batch = slice(start, start + TEXTS_AT_ONCE)
            dense, terms = self.features.of(texts[batch], vectors[batch])
            hints = judged[batch] @ np.reshape(self.of_judged, (judged.shape[1], len(self.codes)))
            chances = special.softmax(dense @ of_dense + terms @ of_terms + hints + self.biases, axis=1)
            for place, row in zip(choose(chances, self.bars, self.stakes), chances, strict=True):
                yield self.codes[place], float(row[place])


class Coder(Record):
    format: Literal[1] = 1
    dimension: str = Field(min_length=1)
    embedder: str
    examples: int
    macro_f1: float  # cross-validated, as is kappa
    kappa: float | None
    classifier: Classifier
    judged: dict[str, float] = {}  # the scores that it reads, as JUDGE.DIMENSION: what stands in for a gap

    def save(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json())

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(read_text(path, MAX_BYTES))
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
            raise InputError(f"{path}: this is not a coder ({cause}). `folkmoot fit` makes one.") from None


def choose(chances: Floats, bars: ArrayLike, stakes: ArrayLike) -> Codes:
    return np.asarray(((chances - np.asarray(bars)) * stakes).argmax(axis=1))


def log_lengths(texts: Sequence[str]) -> Floats:
    return np.log1p([[len(words(text))] for text in texts])
