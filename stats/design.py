"""Which rows belong to which condition and cluster, and their scores reduced to independent units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from folkmoot.records.errors import InputError, suggest
from folkmoot.records.study import CONTROL_NAMES, MAX_CONDITIONS, MAX_FACTORS

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Control = str | Sequence[str] | Mapping[str, object] | None


@dataclass(frozen=True)
class DesignFactor:
    name: str
    levels: list[str]
    control: int


class Design:
    """A unit is a cluster or, without clusters, a row. A factor varies within units or between them."""

    def __init__(self, frame: pd.DataFrame, by: Sequence[str], control: Control, pair: str | None) -> None:
        keys = [*by, pair] if pair else list(by)
        if len(set(keys)) < len(keys):
            raise InputError("A column is named twice among the factors and the clusters. Name each once.")
        if len(by) > MAX_FACTORS:
            raise InputError(f"{len(by)} factors are past the limit of {MAX_FACTORS}.")
        placed = np.ones(len(frame), dtype=bool)
        for key in keys:
            placed &= column(frame, key).notna().to_numpy()
            if not placed.any():
                raise InputError(f"No row is left to compare, for lack of values under '{key}'.")
        self.frame = frame[placed].reset_index(drop=True)
        self.unplaced = len(frame) - len(self.frame)
        self.pair = pair

        coded = {name: pd.factorize(self.frame[name].map(level_name)) for name in by}
        levels = {name: list(found) for name, (_, found) in coded.items()}
        controls = _controls(levels, control)
        self.factors = [DesignFactor(name, levels[name], controls[name]) for name in by]
        codes = np.array([codes for codes, _ in coded.values()], dtype=np.intp)
        codes = codes.reshape(len(by), len(self.frame)).T
        self.conditions, self.condition = combinations(codes)
        if len(self.conditions) > MAX_CONDITIONS:
            raise InputError(
                f"{' × '.join(by)} makes {len(self.conditions):,} conditions, past the limit of "
                f"{MAX_CONDITIONS}. Compare by columns that name conditions, not rows."
            )

        self.unit = pd.factorize(self.frame[pair])[0] if pair else np.arange(len(self.frame))
        first = codes[np.unique(self.unit, return_index=True)[1]]
        varies = (codes != first[self.unit]).any(axis=0)
        self.within = [int(place) for place in np.flatnonzero(varies)]
        # Both have a column a factor, which is zero for the factors of the other kind.
        self.unit_levels: Codes = first * ~varies
        self.cells, self.cell = combinations(codes * varies)

    def scores(self, name: str) -> Floats:
        try:
            scores = column(self.frame, name).astype("Float64").to_numpy(dtype=float, na_value=np.nan)
        except TypeError, ValueError:
            raise InputError(f"The column '{name}' holds something other than numbers.") from None
        return np.where(np.isfinite(scores), scores, np.nan)

    def unit_means(self, scores: Floats) -> Floats:
        """A row a unit and a column a cell, so that repeats within a unit count once. NaN where unscored."""
        shape = (len(self.unit_levels), len(self.cells))
        scored = ~np.isnan(scores)
        place = np.ravel_multi_index((self.unit[scored], self.cell[scored]), shape)
        counts = np.bincount(place, minlength=shape[0] * shape[1])
        sums = np.bincount(place, scores[scored], minlength=len(counts))
        return np.asarray(sums / np.where(counts, counts, np.nan)).reshape(shape)


def column(frame: pd.DataFrame, name: str) -> pd.Series[float]:
    if name not in frame.columns:
        raise InputError(f"There is no column '{name}'. {suggest(name, map(str, frame.columns))}")
    return frame[name]


def level_name(value: object) -> str:
    """pandas turns 20 into 20.0 in a column with gaps."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def combinations(codes: Codes) -> tuple[Codes, Codes]:
    """The distinct rows, in order, and which of them each row is."""
    which = np.zeros(len(codes), dtype=np.intp)
    for levels in codes.T:
        which = np.unique(which * (levels.max(initial=0) + 1) + levels, return_inverse=True)[1]
    return codes[np.unique(which, return_index=True)[1]], which


def unit_scores(means: Floats) -> Floats:
    """One score a unit. A unit with a gap has none, since a gap would pass for a difference between units."""
    scored = means[:, ~np.isnan(means).all(axis=0)]
    return np.asarray(scored.mean(axis=1)) if scored.size else np.full(len(means), np.nan)


def is_noise(deviations: Floats, scores: Floats) -> bool:
    """Whether the deviations are only the rounding error of arithmetic on these scores."""
    return bool(np.abs(deviations).max() <= 1e-11 * np.nanmax(np.abs(scores)))


def _controls(levels: dict[str, list[str]], control: Control) -> dict[str, int]:
    """Each factor's control: the one asked for, or else one named like a control, or else the first."""
    chosen = {
        factor: next((place for place, name in enumerate(names) if name.casefold() in CONTROL_NAMES), 0)
        for factor, names in levels.items()
    }
    options = {
        (factor, place): (name, f"{factor}={name}")
        for factor, names in levels.items()
        for place, name in enumerate(names)
    }
    if isinstance(control, Mapping):
        control = [f"{factor}={level_name(level)}" for factor, level in control.items()]
    asked_for = set()
    for asked in [control] if isinstance(control, str) else control or []:
        exact = [each for each, spellings in options.items() if asked in spellings]
        loose = asked.strip().casefold()
        found = exact or [
            each for each, spellings in options.items() if loose in map(str.casefold, spellings)
        ]
        if not found:
            names = (in_full if "=" in asked else name for name, in_full in options.values())
            raise InputError(f"There is no level '{asked}' to be the control. {suggest(asked, names)}")
        for factor, place in found:
            if factor in asked_for:
                raise InputError(f"'{factor}' is given two controls. Give one for each, as FACTOR=LEVEL.")
            asked_for.add(factor)
            chosen[factor] = place
    return chosen
