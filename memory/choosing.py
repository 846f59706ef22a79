"""Choosing among the passages that were found: relevant, varied, and within a budget."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from folkmoot.memory.embedder import Vectors, dots
from folkmoot.records.text import estimate_tokens
from folkmoot.records.turn import Recollection

Scores = NDArray[np.floating[Any]]

SAME = 0.85  # the cosine from which two passages say the same
ECHO = 0.95  # and from which a passage adds nothing to its cue
RELATED = 0.2  # and below which it has nothing to do with it
UNRELATED = -5
RIVALS = 6
PER_TOKEN = 0.003
VARIETY = 0.3


@dataclass(frozen=True)
class Found:
    excerpts: list[Recollection]
    vectors: Vectors
    centre: Vectors  # the mean vector of all that was searched: what every passage is about


def relevance(found: Found, cues: Vectors, head_starts: Scores) -> Scores:
    """How well each passage meets its best cue. What bears on no cue scores below `UNRELATED`.

    A commonplace is near to dozens of passages and needs none of them, so a match counts by how far it
    stands out from the discussion and from its rivals. Length costs.
    """
    cosines = dots(found.vectors, cues)
    telling = np.where(cosines > ECHO, 0, cosines - dots(found.vectors, found.centre[None]))
    rivals = np.sort(telling, axis=0)[-RIVALS - 1 : -1].sum(axis=0) / RIVALS
    scores = np.where(cosines < RELATED, cosines + 2 * UNRELATED, telling - rivals + head_starts)
    costs = [PER_TOKEN * estimate_tokens(each.text) for each in found.excerpts]
    return np.asarray(scores.max(axis=1) - costs)


class Chooser:
    def __init__(self, found: Found, scores: Scores, tokens: float = math.inf) -> None:
        self.chosen: list[Recollection] = []
        self._found = found
        self._scores = scores
        self._tokens = self._room = tokens
        self._overlap = np.zeros(len(scores))  # each passage's greatest cosine with one that is chosen

    def take(self, wanted: Callable[[Recollection], bool], above: float = -math.inf) -> bool:
        """Choose the best passage that is wanted, new and fits. False if there is none."""
        for place in np.argsort(VARIETY * self._overlap - self._scores, kind="stable"):
            excerpt = self._found.excerpts[place]
            if self._scores[place] <= above:
                return False
            if (
                self._overlap[place] < SAME
                and wanted(excerpt)
                and estimate_tokens(excerpt.text) <= self._room
            ):
                self.add(excerpt)
                return True
        return False

    def add(self, excerpt: Recollection) -> None:
        """Add an excerpt, in place of any part of it."""
        self.chosen = [each for each in self.chosen if each.text not in excerpt.text] + [excerpt]
        self._room = self._tokens - sum(estimate_tokens(each.text) for each in self.chosen)
        vectors = self._found.vectors
        for place, each in enumerate(self._found.excerpts):
            if each.text in excerpt.text:
                self._overlap = np.maximum(self._overlap, dots(vectors[[place]], vectors)[0])
                self._overlap[place] = 1
