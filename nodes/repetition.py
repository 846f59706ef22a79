"""The one repetition detector: for triggers, rule enforcement, the stall stop and the measures.

Only speech is compared, and a turn only with the `LOOKBACK` speeches before it. The functions are async
because they may have to embed.
"""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, islice

from folkmoot.memory.embedder import Embedder, Vectors, dots
from folkmoot.memory.passages import passages
from folkmoot.records.text import words
from folkmoot.records.turn import PublicTurn

LOOKBACK = 200
LOOKBACK_POINTS = 4000  # for speeches that run to pages
PHRASE = 4  # words
POINT = 6  # the fewest words that make a point
SAME_POINT = 0.75  # the cosine from which one point paraphrases another
REPETITIVE = 0.5  # the share of a turn's points, or of its phrases, from which it is a repeat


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
    def novelty(self) -> float | None:
        """The share of its points that are new. None if it makes no point."""
        return 1 - len(self.repeats) / self.points if self.points else None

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


async def examine(
    turns: Sequence[PublicTurn], embedder: Embedder, last: int | None = None
) -> list[Repetition]:
    """What each speech repeats, or each of the `last` speeches. Give `last` when asking turn after turn."""
    newest_first = (turn for turn in reversed(turns) if turn.kind == "speech")
    speeches = list(islice(newest_first, None if last is None else last + LOOKBACK))[::-1]
    first = 0 if last is None else max(len(speeches) - last, 0)
    if first == len(speeches):
        return []
    return await asyncio.to_thread(lambda: [each.repetition for each in compare(speeches, embedder, first)])


async def repeated_in(draft: str, turns: Sequence[PublicTurn], embedder: Embedder) -> Match | None:
    """The earlier point that a draft repeats most closely, if the draft as a whole is a repeat."""
    [found] = await examine([*turns, PublicTurn(0, 0, "", "speech", draft)], embedder, last=1)
    return max(found.matches, key=lambda match: match.similarity, default=None) if found.repetitive else None


async def stalled(turns: Sequence[PublicTurn], embedder: Embedder, last: int) -> bool:
    """Whether each of the `last` speeches is a repeat or makes no point, and at least one is a repeat."""
    found = await examine(turns, embedder, last)
    idle = all(each.repetitive or not each.points for each in found)
    return len(found) == last and idle and any(each.repetitive for each in found)


@lru_cache(maxsize=20_000)
def points(text: str) -> tuple[str, ...]:
    """The passages of a text that are long enough to make a point."""
    return tuple(part for part in passages(text) if len(words(part)) >= POINT)


def compare(speeches: Sequence[PublicTurn], embedder: Embedder, first: int = 0) -> Iterator[Overlap]:
    """Set each speech from `first` against those before it. It blocks."""
    shares = repeated_phrases(speeches, first)
    # In steps, so that a long transcript's vectors are never all held at once.
    for step in range(first, len(speeches), 2 * LOOKBACK):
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


def repeated_phrases(speeches: Sequence[PublicTurn], first: int = 0) -> Iterator[float]:
    """For each speech from `first`, the share of its phrases that the speeches before it hold."""
    asked = set(chain.from_iterable(_phrases(turn.text) for turn in speeches[first:]))
    last_used: dict[int, int] = {}
    for place, turn in enumerate(speeches):
        phrases = _phrases(turn.text)
        if place >= first:
            used = sum(place - last_used[phrase] <= LOOKBACK for phrase in phrases if phrase in last_used)
            yield used / len(phrases) if phrases else 0.0
        last_used.update(dict.fromkeys(asked.intersection(phrases), place))


@lru_cache(maxsize=5_000)
def _phrases(text: str) -> tuple[int, ...]:
    each = words(text)
    return tuple(map(hash, zip(*(each[start:] for start in range(PHRASE)), strict=False)))
