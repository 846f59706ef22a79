"""A judge's scores, corrected by a random sample that people coded (prediction-powered inference)."""

from typing import TYPE_CHECKING

from folkmoot.records.errors import InputError

if TYPE_CHECKING:
    from pandas import Series

CORRECTED = " (corrected by people)"  # after the name of a score
FEWEST_CODES = 10  # in a condition


def corrected(judge: Series[float], people: Series[float], condition: Series[str]) -> Series[float]:
    """Values whose mean in a condition estimates the one that people would give to all its scored rows."""
    people = people.where(judge.notna())
    scored, coded = (side.groupby(condition).transform("count") for side in (judge, people))
    if len(short := coded[(scored > 0) & (coded < FEWEST_CODES)]):
        raise InputError(
            f"People's codes cannot correct {judge.name}: they cover {short.iloc[0]} of its scores in the "
            f"condition '{condition[short.index[0]]}'. Each needs {FEWEST_CODES} or more, drawn at random."
        )
    # Centred in each condition, so that a steady bias adds no noise. A useless judge gets no weight.
    centre = people.groupby(condition).transform("mean")
    above = judge - judge.where(people.notna()).groupby(condition).transform("mean")
    weight = (above * (people - centre)).sum() / ((above[people.notna()] ** 2).sum() or 1)
    predicted = centre + min(max(weight, 0), 1) * above
    # A code's error also stands for the uncoded rows, and is widened as Student's t is for so few codes.
    others = (scored / coded - 1) * (coded / (coded - 3)) ** 0.5
    return (people + (people - predicted) * others).fillna(predicted)
