"""Training a coder, and measuring it on texts that had no part in its training or its settings."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import count

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold
from threadpoolctl import threadpool_limits

from folkmoot.records.errors import InputError
from folkmoot.records.text import counted
from folkmoot.stats.agreement import MAX_CODES, Agreement, agree, group_places
from folkmoot.stats.coder import Classifier, Coder, Vectors
from folkmoot.stats.columns import Code, code_name
from folkmoot.stats.design import Codes
from folkmoot.stats.training import train

FOLDS = 5
MIN_EXAMPLES, MAX_EXAMPLES = 20, 50_000
MIN_GROUPS = 3
TEXTS_A_STEP = 256  # embedded between two reports of progress


def fit_coder(
    texts: Sequence[str],
    codes: Sequence[Code | None],
    embed: Callable[[Sequence[str]], Vectors],
    *,
    dimension: str,
    embedder: str,
    groups: Sequence[str | None] | None = None,
    judged: Mapping[str, Sequence[float | None]] = {},
    seed: int = 42,
    on_step: Callable[[int, int], object] = lambda done, of: None,
) -> tuple[Coder, Agreement]:
    """A coder trained on every coded text, and its cross-validated agreement with those codes."""
    rows = [row for row, code in enumerate(codes) if texts[row].strip() and code is not None and code == code]
    left_out = len(texts) - len(rows)
    texts, given = [texts[row] for row in rows], np.array([codes[row] for row in rows], dtype=object)
    groups = None if groups is None else [groups[row] for row in rows]
    # Copies of one text stay together too, or the coder would be tested on what it has seen.
    group = group_places(groups or [" ".join(text.casefold().split()) for text in texts])
    distinct, code, sizes = np.unique(given, return_inverse=True, return_counts=True)
    _check(dimension, sizes, len(set(group)))

    hints = np.array([*judged.values()], dtype=float).reshape(len(judged), len(codes)).T[rows]
    usual = np.nan_to_num(np.ma.masked_invalid(hints).mean(axis=0).data)
    hints = np.where(np.isnan(hints), usual, hints)
    starts, folds = range(0, len(texts), TEXTS_A_STEP), _folds(code, group, seed)
    done, steps = count(1), len(starts) + len(folds) + 1
    batches = []
    for start in starts:
        batches.append(embed(texts[start : start + TEXTS_A_STEP]))
        on_step(next(done), steps)
    vectors, guesses = np.vstack(batches), np.empty_like(given)

    def trained(on: Codes) -> Classifier:
        classifier = train([texts[row] for row in on], vectors[on], given[on], group[on], hints[on])
        on_step(next(done), steps)
        return classifier

    with threadpool_limits(1, "blas"):  # beside one busy core, more threads are five times slower
        for known, unseen in folds:
            coded = trained(known).code([texts[row] for row in unseen], vectors[unseen], hints[unseen])
            guesses[unseen] = [guess for guess, _ in coded]
        classifier = trained(np.arange(len(texts)))
    agreement = agree(given.tolist(), guesses.tolist(), (dimension, "coder"), groups, seed)
    if left_out:
        agreement.notes.append(f"Left out for lack of a text or a code: {counted(left_out, 'row')}.")
    if rare := [code_name(code) for code in distinct[sizes < FOLDS]]:
        agreement.notes.append(f"Too rare to learn, with under {FOLDS} examples: {', '.join(rare)}.")
    if agreement.intervals.get("kappa", (agreement.kappa or 0,))[0] <= 0:
        agreement.notes.append("This coder is not detectably better than chance. Code more turns first.")

    coder = Coder(
        dimension=dimension,
        embedder=embedder,
        examples=len(texts),
        macro_f1=agreement.macro_f1,
        kappa=agreement.kappa,
        classifier=classifier,
        judged=dict(zip(judged, usual.tolist(), strict=True)),
    )
    return coder, agreement


def _check(dimension: str, sizes: Codes, groups: int) -> None:
    if not MIN_EXAMPLES <= (size := sizes.sum()) <= MAX_EXAMPLES:
        raise InputError(
            f"A coder needs {MIN_EXAMPLES} to {MAX_EXAMPLES:,} coded texts, and '{dimension}' has {size:,}."
        )
    if len(sizes) > MAX_CODES:
        raise InputError(
            f"'{dimension}' holds {len(sizes):,} different codes, past the limit of {MAX_CODES}."
        )
    if (sizes >= FOLDS).sum() < 2:
        raise InputError(f"A coder needs two codes with at least {FOLDS} examples each under '{dimension}'.")
    if groups < MIN_GROUPS:
        raise InputError(f"Cross-validation needs {MIN_GROUPS} different groups or texts, not {groups}.")


def _folds(code: Codes, group: Codes, seed: int) -> list[tuple[Codes, Codes]]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # a note says so
        splitter = StratifiedGroupKFold(min(FOLDS, len(set(group))), shuffle=True, random_state=seed)
        return [(known, unseen) for known, unseen in splitter.split(code, code, group) if len(unseen)]
