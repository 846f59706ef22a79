"""The measures that compare embeddings: repeated points, loops, novelty, reach and theme flow."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

import numpy as np

from folkmoot.memory import minilm
from folkmoot.memory.embedder import Embedder, Vectors
from folkmoot.nodes.judges.measures.counted import ratio, score, share
from folkmoot.nodes.judges.measures.resemblance import SAME_POINT, Overlap, Repetition, compare, points
from folkmoot.nodes.phrases import LOOKBACK
from folkmoot.records.errors import FolkmootError
from folkmoot.records.score import Score
from folkmoot.records.turn import PublicTurn

LOOP = 4  # speeches
TAKES_UP = 0.5  # the cosine from which a point takes up another's
AS_NEAR = 0.1
ON_THEME = 0.1
REPORT_EVERY = 5000  # points

_REPEATED = f"a cosine of {SAME_POINT} or more with a sentence in the {LOOKBACK} speeches before"


@dataclass(frozen=True)
class _Speech:
    turn: PublicTurn
    repetition: Repetition
    repeats_self: bool
    reach: int | None  # how many speeches back stands the furthest that it takes up
    themes: Vectors  # for each theme, the sum of its points' cosines with the description


def content(
    speeches: Sequence[PublicTurn],
    names: Sequence[str],
    themes: Mapping[str, str],
    embedder: Embedder,
    moves: Mapping[int, int],
    foreign: str,
) -> list[Score]:
    """`foreign` says why English embeddings cannot be used, if they cannot."""
    if foreign and embedder.name == minilm.REPOSITORY:
        return _missing(names, themes, f"{foreign} Give `embeddings` that know the language.")
    made_at_once = groupby(speeches, lambda turn: moves.get(turn.id, turn.id))
    places = {turn.id: place for place, (_, turns) in enumerate(made_at_once) for turn in turns}
    try:
        described = embedder.vectors(
            [f"{name}: {text}" if text != name else name for name, text in themes.items()]
        )
        read = [_read(each, places, described) for each in _with_progress(speeches, embedder)]
    except FolkmootError as error:
        return _missing(names, themes, str(error))
    return _scores(read, names, list(themes))


def _missing(names: Sequence[str], themes: Mapping[str, str], reason: str) -> list[Score]:
    missing = _scores([], names, []) + [score(dimension="theme", value=None, reason="")] * bool(themes)
    return [each.model_copy(update={"reason": reason}) for each in missing]


def _with_progress(speeches: Sequence[PublicTurn], embedder: Embedder) -> Iterator[Overlap]:
    """Embedding a very long transcript takes minutes, so say how far it has got."""
    total, done, reported = sum(len(points(turn.text)) for turn in speeches), 0, -REPORT_EVERY
    comparisons = compare(speeches, embedder)
    for turn in speeches:
        if total > REPORT_EVERY and done - reported >= REPORT_EVERY:
            logging.getLogger("folkmoot").warning(f"measures: {done:,} of {total:,} sentences compared")
            reported = done
        yield next(comparisons)
        done += len(points(turn.text))


def _scores(read: list[_Speech], names: Sequence[str], themes: list[str]) -> list[Score]:
    compared = read if len(read) > 1 else []
    return [*_repeats(compared, names), _loops(compared), *_reach(compared), *_theme_flow(read, themes)]


def _read(comparison: Overlap, places: dict[int, int], themes: Vectors) -> _Speech:
    turn = comparison.turn
    own = np.array([earlier.speaker == turn.speaker for earlier, _ in comparison.earlier], dtype=bool)
    heard = ~own & (np.array([places[other.id] for other, _ in comparison.earlier]) < places[turn.id])
    distances = []
    for row in comparison.cosines:
        best = row[heard].max(initial=0)
        # Saying one's own point again takes up nobody's, and of two sources as near the later is meant.
        if best >= TAKES_UP and best > row[own].max(initial=0):
            source, _ = comparison.earlier[np.flatnonzero(heard & (row >= best - AS_NEAR))[-1]]
            distances.append(places[turn.id] - places[source.id])
    near = (
        comparison.vectors.sum(axis=0) @ themes.T if themes.size and comparison.vectors.size else themes[:0]
    )
    repeats_self = bool((comparison.cosines[:, own] >= SAME_POINT).any())
    return _Speech(turn, comparison.repetition, repeats_self, max(distances, default=None), near)


def _repeats(read: list[_Speech], names: Sequence[str]) -> Iterator[Score]:
    by_speaker: dict[str | None, list[Repetition]] = {None: [], **{name: [] for name in names}}
    by_round: dict[int | None, list[Repetition]] = {None: by_speaker[None]}
    for speech in read:
        by_speaker[None].append(speech.repetition)
        by_speaker[speech.turn.speaker].append(speech.repetition)
        by_round.setdefault(speech.turn.round, []).append(speech.repetition)
    for name, found in by_speaker.items():
        how = f"The share of sentences that have {_REPEATED}."
        result = ratio("repeated_points", *_repeated(found), how, name)
        yield result.model_copy(update={"turns": [each.turn.id for each in found if each.repeats]})
    for number, found in by_round.items():
        repeated, made = _repeated(found)
        how = f"The share of sentences without {_REPEATED}. A point in other words may count as new."
        yield ratio("novelty", made - repeated, made, how).model_copy(update={"round": number})
    yield share(
        "repetitive_turns",
        [each.turn for each in by_speaker[None] if each.repetitive],
        len(read),
        "The share of speeches in which half the sentences, or half the four-word phrases, are repeats.",
    )
    yield _most_repeated(by_speaker[None])


def _repeated(found: list[Repetition]) -> tuple[int, int]:
    return sum(len(each.repeats) for each in found), sum(each.points for each in found)


def _most_repeated(found: list[Repetition]) -> Score:
    first_form: dict[str, tuple[int, str]] = {}
    made_in: dict[tuple[int, str], set[int]] = defaultdict(set)
    for each in found:
        for match in each.repeats:
            origin = first_form.get(match.earlier_point, (match.earlier.id, match.earlier_point))
            first_form.setdefault(match.point, origin)
            made_in[origin] |= {origin[0], each.turn.id}
    how = "How many speeches make the commonest point, following each repeat back to its first form."
    if not made_in:
        return ratio("most_repeated", 1, int(any(each.points for each in found)), how)
    (_, point), ids = max(made_in.items(), key=lambda item: len(item[1]))
    return score(
        dimension="most_repeated", value=len(ids), reason=f'{how} It is: "{point}"', turns=sorted(ids)
    )


def _loops(read: list[_Speech]) -> Score:
    stretches = (list(run) for stuck, run in groupby(read, lambda speech: speech.repeats_self) if stuck)
    loops = [run for run in stretches if len(run) >= LOOP]
    how = f"Stretches of {LOOP} or more speeches in which each repeats a point of its own speaker's."
    ids = [speech.turn.id for run in loops for speech in run]
    return ratio("loops", len(loops), int(len(read) > LOOP), how).model_copy(update={"turns": ids})


def _reach(read: list[_Speech]) -> Iterator[Score]:
    reaches = {speech.turn: speech.reach for speech in read[2:] if speech.reach}
    takes_up = (
        f"A sentence takes up the latest of the others' that are nearest to it, from a cosine of {TAKES_UP}."
    )
    yield share(
        "reaches_back",
        [turn for turn, reach in reaches.items() if reach > 1],
        len(reaches),
        f"Of the speeches that take up another's point, the share that go beyond the last speech. {takes_up}",
    )
    how = f"The median number of speeches back to the furthest point that a speech takes up. {takes_up}"
    yield ratio("reach", median(reaches.values()) if reaches else 0, int(bool(reaches)), how)


def _theme_flow(read: list[_Speech], themes: list[str]) -> Iterator[Score]:
    cells: dict[tuple[str, int], list[_Speech]] = defaultdict(list)
    for speech in read:
        if speech.themes.size:
            cells[speech.turn.speaker, speech.turn.round].append(speech)
    for (name, number), said in cells.items():
        cosines = np.sum([each.themes for each in said], axis=0) / sum(
            each.repetition.points for each in said
        )
        near = cosines.max() >= ON_THEME
        yield score(
            dimension="theme",
            subject=name,
            round=number,
            label=themes[cosines.argmax()] if near else None,
            value=round(float(cosines.max()), 4) if near else None,
            reason="The theme whose description is nearest to their sentences, and the mean cosine."
            if near
            else f"No theme's description has a mean cosine of {ON_THEME} with their sentences.",
            turns=[each.turn.id for each in said],
        )
