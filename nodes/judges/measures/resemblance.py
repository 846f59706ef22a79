"""Sentences whose embeddings resemble those of the `LOOKBACK` speeches before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from folkmoot.memory.embedder import Embedder, Vectors, dots
from folkmoot.memory.passages import passages
from folkmoot.nodes.phrases import LOOKBACK, REPETITIVE, repeated_phrases
from folkmoot.records.text import words
from folkmoot.records.turn import PublicTurn

LOOKBACK_POINTS = 4000  # for speeches that run to pages
POINT = 6  # the fewest words that make a point
SAME_POINT = 0.75  # the cosine from which one point paraphrases another


@dataclass(frozen=True, slots=True)
class Match:
    """A point, and the nearest to it in an earlier turn."""

    point: str
    earlier: PublicTurn
    earlier_point: str
    similarity: float


@dataclass(frozen=True, slots=True)
class Repetition:
    """How much of one speech had been said before, by anyone."""

    turn: PublicTurn
    points: int
    matches: tuple[Match, ...]  # one for each point, unless nothing came before
    phrases: float  # the share of its four-word phrases that were used before

    @property
    def repeats(self) -> list[Match]:
        """Its repeated points, the closest first."""
        repeated = (match for match in self.matches if match.similarity >= SAME_POINT)
        return sorted(repeated, key=lambda match: -match.similarity)

    @property
    def repetitive(self) -> bool:
        """Whether at least half of it was said before, in the same words or in others."""
        return self.points > 0 and max(self.phrases, len(self.repeats) / self.points) >= REPETITIVE


@dataclass(frozen=True, slots=True)
class Overlap:
    """A speech's points against the earlier ones."""

    turn: PublicTurn
    vectors: Vectors
    earlier: list[tuple[PublicTurn, str]]
    cosines: Vectors  # a row for each point, a column for each earlier one
    phrases: float

    @property
    def repetition(self) -> Repetition:
        matches = tuple(
            Match(point, *self.earlier[int(row.argmax())], float(row.max()))
            for point, row in zip(points(self.turn.text), self.cosines, strict=True)
            if self.earlier
        )
        return Repetition(self.turn, len(self.vectors), matches, self.phrases)


@lru_cache(maxsize=20_000)
def points(text: str) -> tuple[str, ...]:
    """The passages of a text that are long enough to make a point."""
    return tuple(part for part in passages(text) if len(words(part)) >= POINT)


def compare(speeches: Sequence[PublicTurn], embedder: Embedder) -> Iterator[Overlap]:
    """Set each speech against those before it. It blocks."""
    shares = repeated_phrases(speeches)
    # In steps, so that a long transcript's vectors are never all held at once.
    for step in range(0, len(speeches), 2 * LOOKBACK):
        start = max(step - LOOKBACK, 0)
        part = speeches[start : step + 2 * LOOKBACK]
        said = [(turn, point) for turn in part for point in points(turn.text)]
        vectors = embedder.vectors([point for _, point in said])
        edges = [0, *accumulate(len(points(turn.text)) for turn in part)]
        for place in range(step - start, len(part)):
            oldest, begin, end = edges[max(place - LOOKBACK, 0)], edges[place], edges[place + 1]
            oldest = max(oldest, begin - LOOKBACK_POINTS)
            own, before = vectors[begin:end], vectors[oldest:begin]
            yield Overlap(part[place], own, said[oldest:begin], dots(own, before), next(shares))
