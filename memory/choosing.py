"""Choosing among the passages that were found: relevant, varied, and within a budget."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from folkmoot.memory.index import Found
from folkmoot.records.text import estimate_tokens
from folkmoot.records.turn import Recollection

Scores = NDArray[np.floating[Any]]

SAME = 0.85  # the cosine from which two passages say the same
ECHO = 0.95  # and from which a passage adds nothing to its cue
RIVALS = 6
COMMONPLACE = 0.7
IN_VIEW = 0.2
VARIETY = 0.3


def relevance(cosines: Scores, head_starts: Scores, in_view: NDArray[np.bool_]) -> Scores:
    """How well each passage meets its best cue.

    A commonplace is near to dozens of passages and needs none of them, so a match counts by how far it
    stands out from its rivals. What the prompt already holds counts for less.
    """
    if not len(cosines):
        return np.zeros(0)
    cosines = np.where(cosines > ECHO, 0, cosines)
    rivals = np.sort(cosines, axis=0)[-RIVALS - 1 : -1].sum(axis=0) / RIVALS
    return np.asarray((cosines - COMMONPLACE * rivals + head_starts).max(axis=1) - IN_VIEW * in_view)


class Chooser:
    def __init__(self, found: Found, scores: Scores, tokens: float = math.inf) -> None:
        self.chosen: list[Recollection] = []
        self._found = found
        self._scores = scores
        self._tokens = self._room = tokens
        self._overlap = np.zeros(len(scores))  # each passage's greatest cosine with one that is chosen

    def take(self, wanted: Callable[[Recollection], bool]) -> bool:
        """Choose the best passage that is wanted, new and fits. False if there is none."""
        for place in np.argsort(VARIETY * self._overlap - self._scores, kind="stable"):
            excerpt = self._found.excerpts[place]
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
                self._overlap = np.maximum(self._overlap, vectors @ vectors[place])
                self._overlap[place] = 1
