"""Sentences whose embeddings resemble those of the `LOOKBACK` speeches before."""

import logging
import time
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, repeat

import numpy as np

from folkmoot.memory.embedder import Embedder, Vectors, dots
from folkmoot.memory.passages import passages
from folkmoot.nodes.phrases import LOOKBACK, repeated_phrases
from folkmoot.records.text import words
from folkmoot.records.turn import PublicTurn

LOOKBACK_POINTS = 4000  # for speeches that run to pages
POINT = 6  # the fewest words that make a point
SAME_POINT = 0.75  # the cosine from which one point paraphrases another
TAKES_UP = 0.5  # the cosine from which a point takes up another's
AS_NEAR = 0.1
POINTS_AT_ONCE = 512
REPORT_EVERY = 3  # seconds


@dataclass(frozen=True, slots=True)
class Repeat:
    """A point, and the nearest to it in an earlier turn."""

    point: str
    earlier_turn: int
    earlier_point: str
    cosine: float


@dataclass(slots=True)
class Speech:
    """How much of one speech had been said before."""

    turn: PublicTurn
    points: list[str]
    phrases: float  # the share of its four-word phrases that were used before
    repeats: list[Repeat] = field(default_factory=list)
    repeats_self: bool = False
    reach: int = 0  # how many speeches back stands the furthest that it takes up
    meaning: Vectors | float = 0  # the sum of its points' vectors

    @property
    def said_before(self) -> float:
        """The share of it, in the same words or in others."""
        return max(self.phrases, len(self.repeats) / (len(self.points) or 1))


def compare(turns: Sequence[PublicTurn], embedder: Embedder, moves: Mapping[int, int] = {}) -> list[Speech]:
    """Set each speech against those before it. Turns that share a move did not hear each other. It blocks."""
    speeches = [
        Speech(turn, [part for part in passages(turn.text) if len(words(part)) >= POINT], phrases)
        for turn, phrases in zip(turns, repeated_phrases(turns), strict=True)
    ]
    made_at_once = groupby(turns, lambda turn: moves.get(turn.id, turn.id))
    # These have an entry a point.
    sizes = [len(speech.points) for speech in speeches]
    points = [point for speech in speeches for point in speech.points]
    places = np.repeat(np.arange(len(turns)), sizes)
    steps = np.repeat([step for step, (_, made) in enumerate(made_at_once) for _ in made], sizes)
    speakers = np.repeat(np.unique([turn.speaker for turn in turns], return_inverse=True)[1], sizes)

    for at, vector, earlier, cosines in _with_earlier(points, places.tolist(), embedder):
        speech = speeches[places[at]]
        speech.meaning = speech.meaning + vector
        if (nearest := float(cosines.max(initial=0))) >= SAME_POINT:
            source = earlier.start + cosines.argmax()
            speech.repeats.append(Repeat(points[at], turns[places[source]].id, points[source], nearest))
        own = speakers[earlier] == speakers[at]
        heard = ~own & (steps[earlier] < steps[at])
        of_own, of_heard = cosines[own].max(initial=0), cosines[heard].max(initial=0)
        speech.repeats_self |= bool(of_own >= SAME_POINT)
        # Saying one's own point again takes up nobody's, and of two sources as near the later is meant.
        if of_heard >= TAKES_UP and of_heard > of_own:
            step = steps[earlier][heard & (cosines >= of_heard - AS_NEAR)][-1]
            speech.reach = max(speech.reach, int(steps[at] - step))
    return speeches


def _with_earlier(
    points: list[str], places: list[int], embedder: Embedder
) -> Iterator[tuple[int, Vectors, slice, Vectors]]:
    """Each point's number and vector, the points that it is set against, and its cosines with them.

    `places` says which speech each is in. Only the vectors that are still looked back on are held.
    """

    def before(at: int) -> slice:
        end = bisect_left(places, places[at])
        return slice(max(bisect_left(places, places[at] - LOOKBACK), end - LOOKBACK_POINTS), end)

    held, oldest, reported = list[Vectors](), 0, time.monotonic()
    for start in range(0, len(points), POINTS_AT_ONCE):
        if time.monotonic() - reported >= REPORT_EVERY:
            logging.getLogger("folkmoot").warning(
                f"measures: {start:,} of {len(points):,} sentences compared"
            )
            reported = time.monotonic()
        del held[: before(start).start - oldest]
        oldest = before(start).start
        held += list(embedder.vectors(points[start : start + POINTS_AT_ONCE]))
        vectors = np.array(held)
        for _, of_a_speech in groupby(range(start, oldest + len(held)), places.__getitem__):
            numbers = np.array(list(of_a_speech))
            earlier, own = before(int(numbers[0])), vectors[numbers - oldest]
            cosines = dots(own, vectors[earlier.start - oldest : earlier.stop - oldest])
            yield from zip(numbers, own, repeat(earlier), cosines, strict=False)
