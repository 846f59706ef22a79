"""How a group moved: what follows from the positions that `stance` found."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from statistics import fmean, pstdev

from folkmoot.nodes.judges.rating import all_cited
from folkmoot.records.score import Score

WIDEST = 2  # positions run from -2 to 2
A_SIDE = 0.5  # nearer to 0 is a hedge

score = partial(Score, judge="stance")


def movement(positions: Sequence[Score]) -> Iterator[Score]:
    """The positions are in order of round."""
    by_speaker: dict[str | None, list[Score]] = defaultdict(list)
    by_round: dict[int | None, list[Score]] = defaultdict(list)
    for position in positions:
        by_speaker[position.subject].append(position)
        by_round[position.round].append(position)
    last = [each[-1] for each in by_speaker.values()]
    again = [each for each in by_speaker.values() if len(each) > 1]
    ends = [*(each[0] for each in again), *(each[-1] for each in again)]  # the firsts, and then the lasts
    half = len(again)

    spread = "The standard deviation of positions, from 0 (all alike) to 1 (half at each end)"
    yield _from(last, 1, fmean, "mean_position", "The mean of the speakers' last positions.")
    yield _from(last, 2, _spread, "polarisation", f"{spread}, over each speaker's last.")
    how = "Polarisation of first positions less that of last ones, among those who spoke in several rounds."
    yield _from(ends, 4, lambda values: _spread(values[:half]) - _spread(values[half:]), "convergence", how)
    how = f"Of the {half} who spoke in several rounds, the share who changed sides."
    all_theirs = [position for each in again for position in each]
    yield _from(all_theirs, 2, lambda _: fmean(map(_changed_sides, again)), "shifted", how)
    for first, *_, final in again:
        how = "Their last position less their first."
        shift = _from([first, final], 2, lambda values: values[1] - values[0], "shift", how)
        yield shift.model_copy(update={"subject": first.subject})
    for number, each in by_round.items():
        if len(each) > 1:
            yield _from(each, 2, _spread, "polarisation", f"{spread}.").model_copy(update={"round": number})


def _spread(values: list[float]) -> float:
    return pstdev(values) / WIDEST


def _changed_sides(positions: Sequence[Score]) -> bool:
    """To be undecided is a side only where it lasts for two rounds, or else one hedge would count."""
    sides = [((each.value or 0) >= A_SIDE) - ((each.value or 0) <= -A_SIDE) for each in positions]
    held = [side for side, rounds in groupby(sides) if side or len(list(rounds)) > 1]
    return held[:1] != held[-1:]


def _from(
    positions: Sequence[Score], fewest: int, figure: Callable[[list[float]], float], dimension: str, how: str
) -> Score:
    if missing := next((each for each in positions if each.value is None), None):
        return score(dimension=dimension, value=None, reason=f"A position is missing. {missing.reason}")
    if len(positions) < fewest:
        return score(dimension=dimension, value=None, reason=f"Too few speakers or rounds. {how}")
    value = round(figure([each.value or 0 for each in positions]), 4)
    return score(dimension=dimension, value=value, reason=how, turns=all_cited(positions))
