"""Phrases that were used before, word for word. It takes no model, and reads any language."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from folkmoot.records.text import stems, words
from folkmoot.records.turn import PublicTurn

LOOKBACK = 200  # speeches
PHRASE = 4  # words
REPETITIVE = 0.5  # the share of a speech from which it is a repeat
MANY = 0.3  # of a speech's words, by weight


def is_copied(text: str, turns: Sequence[PublicTurn]) -> bool:
    speeches = [turn for turn in turns[-LOOKBACK:] if turn.kind == "speech"]
    return (
        next(repeated_phrases([*speeches, PublicTurn(0, 0, "", "speech", text)], len(speeches))) >= REPETITIVE
    )


def likeliest_source(text: str, speaker: str, turns: Sequence[PublicTurn]) -> PublicTurn | None:
    """The speech that shares most of its words, or where none shares many, the speaker's own last."""
    speeches = [turn for turn in reversed(turns[-LOOKBACK:]) if turn.kind == "speech"]
    weights = stems(text)

    def likeness(turn: PublicTurn) -> float:
        shared = sum(weight for stem, weight in weights.items() if stem in stems(turn.text))
        return max(shared, MANY * sum(weights.values()) * (turn.speaker == speaker))

    return max(speeches, key=likeness, default=None)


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
