"""A trained coder: a linear model of a text's meaning, length and wording, stored as plain JSON."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, Field, ValidationError, model_validator
from scipy import sparse, special
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from folkmoot.records.base import Record, fault
from folkmoot.records.errors import InputError
from folkmoot.records.files import MEGABYTE, read_text, write_atomically
from folkmoot.records.text import words
from folkmoot.stats.design import Floats

MAX_BYTES = 50 * MEGABYTE

Vectors = NDArray[np.floating]


class Coder(Record):
    model_config = ConfigDict(allow_inf_nan=False)

    format: Literal[1] = 1
    dimension: str = Field(min_length=1)
    codes: list[float] | list[str] = Field(min_length=2)
    embedder: str
    examples: int
    macro_f1: float  # cross-validated, as is kappa
    kappa: float | None
    dimensions: int = Field(ge=1)  # of the embeddings
    terms: list[str]
    rarity: list[float]  # of each term
    weights: list[list[float]]  # a row a code: the embedding, the length, then the terms
    biases: list[float]

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if not len(self.terms) == len(set(self.terms)) == len(self.rarity):
            raise fault("each term must be there once, with its rarity")
        width = self.dimensions + 1 + len(self.terms)
        if len(self.biases) != len(self.codes) or list(map(len, self.weights)) != [width] * len(self.codes):
            raise fault("the weights do not fit the codes and terms")
        return self

    def probabilities(self, texts: Sequence[str], vectors: Vectors) -> Floats:
        """A row a text and a column a code."""
        if vectors.shape[1] != self.dimensions:
            raise InputError(f"The coder needs vectors of {self.dimensions} numbers, not {vectors.shape[1]}.")
        meaning, length, wording = np.split(np.array(self.weights).T, [self.dimensions, self.dimensions + 1])
        evidence = vectors @ meaning + log_lengths(texts) @ length + self.biases
        if self.terms:
            counts = CountVectorizer(analyzer=terms_of, vocabulary=self.terms).transform(texts)
            evidence += weigh_terms(counts, np.array(self.rarity)) @ wording
        return np.asarray(special.softmax(evidence, axis=1))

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


def terms_of(text: str) -> list[str]:
    """Words, pairs of words, and question marks."""
    found = words(text)
    return [*found, *map(" ".join, pairwise(found)), *"?" * text.count("?")]


def log_lengths(texts: Sequence[str]) -> Floats:
    return np.log1p([[len(words(text))] for text in texts])


def weigh_terms(counts: sparse.csr_matrix, rarity: Floats) -> sparse.csr_matrix:
    """TF-IDF, in rows of unit length."""
    return normalize(counts.log1p().multiply(rarity).tocsr()) if len(rarity) else counts
