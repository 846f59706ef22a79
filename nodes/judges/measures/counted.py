"""The measures that need only words: the floor, repeated phrases, openings, and who answers whom."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from folkmoot.nodes.phrases import LOOKBACK, PHRASE, repeated_phrases
from folkmoot.records.addressing import addresses
from folkmoot.records.score import Score
from folkmoot.records.text import sentences, words
from folkmoot.records.turn import PublicTurn

OPENING = 3  # words
RECENT_OPENINGS = 20

_CONCEDES = re.compile(r"\W*(?:(?:\w+ ){0,2}\w+, )?(?:while|whilst|although|though|even though)\b", re.I)
_ACKNOWLEDGES = re.compile(
    r"\b(?:I|we) (?:\w+ )?(?<!not )"
    r"(?:understand|appreciate|agree|respect|acknowledge|recogni[sz]e|hear|see)\b"
    r"|\b(?:valid|good|fair|great|important|excellent|interesting) (?:point|concern)"
    r"|\b(?:is|['’]s|are) (?:true|valid)\b"
    r"|\byou(?:['’]re| are) right\b|^\W*(?:indeed|true|granted|certainly|absolutely)\b",
    re.I,
)
_COUNTERS = re.compile(r"\b(?:but|however|yet|nevertheless|nonetheless|that said)\b", re.I)

score = partial(Score, judge="measures")


def ratio(dimension: str, part: float, whole: int, how: str, **about: Any) -> Score:
    """`part` over `whole`, or null where there is nothing to divide by. `about` are further fields."""
    if not whole:
        return score(dimension=dimension, value=None, reason=f"Too little was said. {how}", **about)
    value = round(part / whole, 4) or float(f"{part / whole:.2g}")  # only none is 0
    return score(dimension=dimension, value=value, reason=how, **about)


def share(dimension: str, hits: Sequence[PublicTurn], whole: int, how: str) -> Score:
    """The share of some turns, citing them."""
    return ratio(dimension, len(hits), whole, how, turns=[turn.id for turn in hits])


def floor(turns: Sequence[PublicTurn], names: Sequence[str]) -> Iterator[Score]:
    taken, spoken = dict.fromkeys(names, 0), dict.fromkeys(names, 0)
    for turn in turns:
        taken[turn.speaker] += 1
        spoken[turn.speaker] += len(words(turn.text)) if turn.kind == "speech" else 0
    total = sum(spoken.values())
    count_turns = partial(score, dimension="turns", reason="Turns, without the moderator's and closings.")
    count_words = partial(score, dimension="words", reason="Words in speeches.")
    yield count_turns(value=len(turns))
    yield count_words(value=total)
    speeches = sum(turn.kind == "speech" for turn in turns)
    yield ratio("words_per_speech", total, speeches, "Words, over the number of speeches.")
    yield ratio(
        "floor_inequality",
        float(np.arange(1 - len(names), len(names), 2) @ sorted(spoken.values())),
        total * (len(names) - 1),
        "The Gini coefficient of the speakers' words, from 0 (all speak equally) to 1 (one says it all).",
    )
    for name in names:
        yield count_turns(subject=name, value=taken[name])
        yield count_words(subject=name, value=spoken[name])
        yield ratio("share_of_floor", spoken[name], total, "Their words, over everyone's.", subject=name)


def phrases(speeches: Sequence[PublicTurn]) -> Score:
    sizes = [max(len(words(turn.text)) - PHRASE + 1, 0) for turn in speeches]
    repeated = sum(size * part for size, part in zip(sizes, repeated_phrases(speeches), strict=True))
    how = f"The share of {PHRASE}-word phrases that one of the {LOOKBACK} speeches before had used."
    return ratio("repeated_phrases", repeated, sum(sizes) if len(speeches) > 1 else 0, how)


def openings(speeches: Sequence[PublicTurn], names: Sequence[str], foreign: str) -> Iterator[Score]:
    """`foreign` says why English cue words cannot be used, if they cannot."""
    replies = speeches[1:]
    formulaic = share(
        "formulaic_openings",
        [turn for turn in replies if _is_formulaic(turn.text)],
        len(replies),
        "The share of speeches after the first that open by acknowledging and then countering "
        '("While ...", "I see your point, but ..."), by English cue words.',
    )
    yield score(dimension=formulaic.dimension, value=None, reason=foreign) if foreign else formulaic
    name_words = {word for name in names for word in words(name)}
    starts = [
        [word for word in words(turn.text[:300]) if re.sub("['’]s$", "", word) not in name_words][:OPENING]
        for turn in speeches
    ]
    yield share(
        "repeated_openings",
        [
            turn
            for place, (turn, start) in enumerate(zip(speeches, starts, strict=True))
            if len(start) == OPENING and start in starts[max(place - RECENT_OPENINGS, 0) : place]
        ],
        len(replies),
        f"The share of speeches after the first whose first {OPENING} words, names aside, also open one of "
        f"the {RECENT_OPENINGS} before.",
    )


def answers(turns: Sequence[PublicTurn], names: Sequence[str]) -> Iterator[Score]:
    pairs: dict[tuple[str, str], list[int]] = defaultdict(list)
    naming = []
    for turn, addressed in zip(turns, addresses(turns, names), strict=True):
        if turn.kind == "speech":
            naming += [turn] if any(address.named for address in addressed) else []
            for address in addressed:
                pairs[turn.speaker, address.to].append(turn.id)
    speeches = sum(turn.kind == "speech" for turn in turns)
    yield share("names_someone", naming, speeches, "The share of speeches that name another participant.")
    how = 'Speeches that name them, or that follow theirs with an English cue such as "you" or "I disagree".'
    for (speaker, other), ids in pairs.items():
        yield score(dimension="answers", subject=speaker, label=other, value=len(ids), reason=how, turns=ids)


def _is_formulaic(text: str) -> bool:
    first, second, *_ = *sentences(text[:1000]), "", ""
    nod = _ACKNOWLEDGES.search(first)
    return bool(_CONCEDES.match(first) or (nod and _COUNTERS.search(f"{first[nod.end() :]} {second}")))
