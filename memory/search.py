"""Narrowing a transcript that is too long to embed, by the words of a query."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from folkmoot.memory.passages import passages
from folkmoot.records.text import words
from folkmoot.records.turn import PublicTurn

WHOLE_UP_TO = 300_000  # characters
NARROWED_TO = 500  # passages
STEM = 5


def worth_embedding(turns: Sequence[PublicTurn], query: str) -> Sequence[PublicTurn]:
    """All the turns, or of a long transcript the passages that hold the query's rarest words."""
    if sum(len(turn.text) for turn in turns) <= WHOLE_UP_TO:
        return turns
    parts = [(turn, text) for turn in turns for text in passages(turn.text)]
    texts = [text.lower() for _, text in parts]
    scores = np.zeros(len(parts))
    for stem in dict.fromkeys(word[:STEM] for word in words(query)):
        holds = np.array([stem in text for text in texts], dtype=bool)
        scores += holds * math.log((1 + len(parts)) / (1 + holds.sum())) ** 2
    best = sorted(np.argsort(-scores, kind="stable")[:NARROWED_TO].tolist())
    return [replace(parts[place][0], text=parts[place][1]) for place in best]
