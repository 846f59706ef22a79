"""How far two coders agree, with bootstrap intervals."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from folkmoot.records.base import Record
from folkmoot.records.errors import InputError
from folkmoot.records.text import counted
from folkmoot.stats.coefficients import coefficients
from folkmoot.stats.columns import Code, code_name, one_spelling
from folkmoot.stats.comparison import ALPHA, Interval
from folkmoot.stats.design import Codes, Floats, combinations

RESAMPLES = 1000
NUMBERS_AT_ONCE = 1_000_000
MAX_CODES = 50
FEW_ITEMS, FEW_GROUPS = 30, 10
NEED_CATEGORIES = ("exact", "kappa", "macro_f1", "alpha_nominal")


class Agreement(Record):
    """A coefficient is None where it is undefined, or does not suit the codes."""

    first: str
    second: str
    n: int
    missing: int  # items that only one of the two coded
    exact: float | None = None
    kappa: float | None = None
    kappa_linear: float | None = None
    kappa_quadratic: float | None = None
    alpha_nominal: float | None = None
    alpha_ordinal: float | None = None
    alpha_interval: float | None = None
    pearson: float | None = None
    spearman: float | None = None
    macro_f1: float | None = None
    intervals: dict[str, Interval] = {}
    codes: list[str] = []
    confusion: list[list[int]] = []  # a row for each of the first's codes, a column for each of the second's
    notes: list[str] = []


def agree(
    first: Sequence[Code | None],
    second: Sequence[Code | None],
    names: tuple[str, str] = ("first", "second"),
    groups: Sequence[str | None] | None = None,
    seed: int = 42,
    as_categories: bool = True,
) -> Agreement:
    """Compare two codings of the same items. The items of one group are resampled together."""
    coded = np.array([[code is not None and code == code for code in side] for side in (first, second)], bool)
    both = np.flatnonzero(coded.all(axis=0)).tolist()
    if not both:
        raise InputError(f"No item has a code from both {names[0]} and {names[1]}.")
    distinct, places = _places([side[item] for side in (first, second) for item in both], names)
    scale = distinct if distinct.dtype.kind == "f" else None
    pairs, pair = combinations(places.reshape(2, -1).T)
    counts = np.bincount(pair).astype(float)
    found = coefficients(counts[None], pairs, len(distinct), scale)
    result = Agreement(
        first=names[0], second=names[1], n=len(both), missing=coded.any(axis=0).sum() - len(both)
    )

    if len(distinct) > MAX_CODES or not as_categories:
        found = {name: value for name, value in found.items() if name not in NEED_CATEGORIES}
        result.notes.append(f"With {len(distinct):,} different values, only near misses can be measured.")
    else:
        confusion = np.zeros((len(distinct), len(distinct)), dtype=int)
        confusion[tuple(pairs.T)] = counts
        result.codes, result.confusion = [code_name(code) for code in distinct], confusion.tolist()

    group = None if groups is None else group_places([groups[item] for item in both])
    drawn = [coefficients(batch, pairs, len(distinct), scale) for batch in _resamples(pair, group, seed)]
    for name, (value,) in found.items():
        if not np.isnan(value):
            setattr(result, name, float(value))
            values = np.concatenate([batch[name] for batch in drawn])
            low, high = np.nanquantile([value, *values], [ALPHA / 2, 1 - ALPHA / 2])
            if high - low > 1e-9:  # resampling cannot tell how sure a perfect score is
                result.intervals[name] = (float(low), float(high))
    result.notes += _notes(result, pairs, group)
    return result


def group_places(groups: Sequence[str | None]) -> Codes:
    """Number the groups. An item in none is a group of its own."""
    places: dict[str | int, int] = {}
    return np.array([places.setdefault(group or item, len(places)) for item, group in enumerate(groups)])


def _places(codes: Sequence[Code | None], names: tuple[str, str]) -> tuple[np.ndarray, Codes]:
    """The distinct codes in order, and which of them each code is."""
    words = [code for code in codes if isinstance(code, str)]
    if not words:
        return np.unique(np.array(codes, dtype=float), return_inverse=True)
    if len(words) < len(codes):
        raise InputError(
            f"{names[0]} and {names[1]} mix numbers with words, such as '{words[0][:40]}'. Use one scale."
        )
    spelt = one_spelling(words)
    if (size := len(set(spelt))) > MAX_CODES:
        raise InputError(f"{names[0]} and {names[1]} hold {size:,} codes, past the limit of {MAX_CODES}.")
    return np.unique(np.array(spelt, dtype=object), return_inverse=True)


def _resamples(pair: Codes, group: Codes | None, seed: int) -> Iterator[Floats]:
    """Batches of rows, each of which says how often every distinct pair was drawn."""
    random = np.random.default_rng(seed)
    counts = np.bincount(pair)
    members = None if group is None else csr_array((np.ones(len(pair)), (group, pair)))
    size = len(counts) if members is None else max(members.shape)
    at_once = max(1, NUMBERS_AT_ONCE // size)
    for done in range(0, RESAMPLES, at_once):
        batch = min(at_once, RESAMPLES - done)
        if members is None:
            yield random.multinomial(len(pair), counts / len(pair), batch).astype(float)
        else:
            groups = members.shape[0]
            yield random.multinomial(groups, np.full(groups, 1 / groups), batch) @ members


def _notes(result: Agreement, pairs: Codes, group: Codes | None) -> Iterator[str]:
    if result.missing:
        yield f"Left out because only one side has a code: {counted(result.missing, 'item')}."
    for name, codes in zip((result.first, result.second), pairs.T, strict=True):
        if len(set(codes)) == 1:
            yield f"{name} gave every item the same code, so agreement beyond chance cannot be shown."
    if result.codes and not set(pairs[:, 0]) & set(pairs[:, 1]):
        yield "The two sides have no code in common. Check that they use the same scale."
    if group is not None:
        size = int(group.max()) + 1
        warning = ", too few for them to be trusted" if size < FEW_GROUPS else ""
        yield f"The intervals resample {counted(size, 'whole group')}{warning}."
    if result.n < FEW_ITEMS:
        yield f"With only {counted(result.n, 'item')}, the intervals are rough."
