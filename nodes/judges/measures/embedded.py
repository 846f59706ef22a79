"""The measures that compare embeddings: repeated points, loops, novelty, reach and theme flow."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from statistics import median

import numpy as np

from folkmoot.memory import minilm
from folkmoot.memory.embedder import Embedder, Vectors, dots
from folkmoot.nodes.judges.measures.counted import ratio, score, share
from folkmoot.nodes.judges.measures.resemblance import SAME_POINT, TAKES_UP, Speech, compare
from folkmoot.nodes.phrases import LOOKBACK, REPETITIVE
from folkmoot.records.errors import FolkmootError
from folkmoot.records.score import Score
from folkmoot.records.turn import PublicTurn

LOOP = 4  # speeches
ON_THEME = 0.1

_REPEATED = f"a cosine of {SAME_POINT} or more with a sentence in the {LOOKBACK} speeches before"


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
    descriptions = [f"{name}: {text}" if text != name else name for name, text in themes.items()]
    try:
        described, read = embedder.vectors(descriptions), compare(speeches, embedder, moves)
    except FolkmootError as error:
        return _missing(names, themes, str(error))
    compared = read if len(read) > 1 else []
    return [*_repetition(compared, names), *(_theme_flow(read, list(themes), described) if themes else ())]


def _missing(names: Sequence[str], themes: Mapping[str, str], reason: str) -> list[Score]:
    missing = [*_repetition([], names)] + [score(dimension="theme", value=None, reason="")] * bool(themes)
    return [each.model_copy(update={"reason": reason}) for each in missing]


def _repetition(read: list[Speech], names: Sequence[str]) -> Iterator[Score]:
    by_speaker: dict[str | None, list[Speech]] = {None: read, **{name: [] for name in names}}
    by_round: dict[int | None, list[Speech]] = {None: read}
    for speech in read:
        by_speaker[speech.turn.speaker].append(speech)
        by_round.setdefault(speech.turn.round, []).append(speech)
    for name, found in by_speaker.items():
        how = f"The share of sentences that have {_REPEATED}."
        turns = [each.turn.id for each in found if each.repeats]
        yield ratio("repeated_points", *_repeated(found), how, subject=name, turns=turns)
    for number, found in by_round.items():
        repeated, made = _repeated(found)
        how = f"The share of sentences without {_REPEATED}. A point in other words may count as new."
        yield ratio("novelty", made - repeated, made, how, round=number)
    yield share(
        "repetitive_turns",
        [each.turn for each in read if each.points and each.said_before >= REPETITIVE],
        len(read),
        "The share of speeches in which half the sentences, or half the four-word phrases, are repeats.",
    )
    yield from (_most_repeated(read), _loops(read), *_reach(read))


def _repeated(found: list[Speech]) -> tuple[int, int]:
    return sum(len(each.repeats) for each in found), sum(len(each.points) for each in found)


def _most_repeated(read: list[Speech]) -> Score:
    first_form: dict[str, tuple[int, str]] = {}
    made_in: dict[tuple[int, str], set[int]] = defaultdict(set)
    for speech in read:
        for repeat in sorted(speech.repeats, key=lambda each: -each.cosine):
            origin = first_form.get(repeat.earlier_point, (repeat.earlier_turn, repeat.earlier_point))
            first_form.setdefault(repeat.point, origin)
            made_in[origin] |= {origin[0], speech.turn.id}
    how = "How many speeches make the commonest point, following each repeat back to its first form."
    if not made_in:
        return ratio("most_repeated", 1, int(any(speech.points for speech in read)), how)
    (_, point), ids = max(made_in.items(), key=lambda item: len(item[1]))
    reason = f'{how} It is: "{point}"'
    return score(dimension="most_repeated", value=len(ids), reason=reason, turns=sorted(ids))


def _loops(read: list[Speech]) -> Score:
    stretches = (list(run) for stuck, run in groupby(read, lambda speech: speech.repeats_self) if stuck)
    loops = [run for run in stretches if len(run) >= LOOP]
    how = f"Stretches of {LOOP} or more speeches in which each repeats a point of its own speaker's."
    ids = [speech.turn.id for run in loops for speech in run]
    return ratio("loops", len(loops), int(len(read) > LOOP), how, turns=ids)


def _reach(read: list[Speech]) -> Iterator[Score]:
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


def _theme_flow(read: list[Speech], themes: list[str], described: Vectors) -> Iterator[Score]:
    cells: dict[tuple[str, int], list[Speech]] = defaultdict(list)
    for speech in read:
        if speech.points:
            cells[speech.turn.speaker, speech.turn.round].append(speech)
    for (name, number), said in cells.items():
        meaning = np.array([each.meaning for each in said]).sum(axis=0, keepdims=True)
        cosines = dots(meaning, described)[0] / sum(len(each.points) for each in said)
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
