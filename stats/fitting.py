"""Training a coder, and measuring it on texts that had no part in its training or its settings."""

import itertools
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedGroupKFold
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from folkmoot.records.errors import InputError
from folkmoot.records.text import counted
from folkmoot.stats.agreement import MAX_CODES, Agreement, agree, group_places
from folkmoot.stats.coder import Coder, Vectors, log_lengths, terms_of, weigh_terms
from folkmoot.stats.columns import Code, code_name
from folkmoot.stats.design import Codes, Floats

FOLDS, FOLDS_TO_CHOOSE_BY = 5, 3
MIN_EXAMPLES, MAX_EXAMPLES = 20, 50_000
MIN_GROUPS = 3
MAX_TERMS = 20_000
EXAMPLES_TO_CHOOSE_BY = 1000

# The settings, which each training set chooses among for itself.
STRENGTHS = (0.3, 1.0, 3.0)  # the inverse of the penalty
WORDINGS = (0.0, 1.0, 2.0)  # the weight of the terms, where the embedding's is 1
LEANS = (0.0, 0.1, 0.25)  # back towards the common codes, after training with all codes weighted equally


@dataclass(frozen=True)
class _Examples:
    vectors: Vectors
    lengths: Floats
    counts: sparse.csr_matrix
    code: Codes
    group: Codes

    def __getitem__(self, rows: Codes) -> "_Examples":
        return _Examples(*(part[rows] for part in vars(self).values()))


class _Features:
    """The terms and scales of one training set."""

    def __init__(self, train: _Examples) -> None:
        texts_with = train.counts.getnnz(axis=0)
        shared = np.flatnonzero(texts_with > 1)
        self.terms = shared[np.argsort(-texts_with[shared], kind="stable")[:MAX_TERMS]]
        self.rarity = 1 + np.log((1 + len(train.code)) / (1 + texts_with[self.terms]))
        self.centre, self.spread = train.lengths.mean(), max(train.lengths.std(), 0.1)

    def parts(self, examples: _Examples) -> tuple[Floats, sparse.csr_matrix]:
        dense = np.hstack([examples.vectors, (examples.lengths - self.centre) / self.spread])
        return dense, weigh_terms(examples.counts[:, self.terms], self.rarity)

    def of(self, examples: _Examples, wording: float) -> Floats | sparse.csr_matrix:
        dense, terms = self.parts(examples)
        return sparse.hstack([sparse.csr_matrix(dense), wording * terms], format="csr") if wording else dense


def fit_coder(
    texts: Sequence[str],
    codes: Sequence[Code | None],
    embed: Callable[[Sequence[str]], Vectors],
    *,
    dimension: str,
    embedder: str,
    groups: Sequence[str | None] | None = None,
    seed: int = 42,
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

    counter = DictVectorizer()
    counts = counter.fit_transform(Counter(terms_of(text)) for text in texts)
    examples = _Examples(embed(texts), log_lengths(texts), counts, code, group)
    guesses = np.empty_like(code)
    for train, test in _folds(examples, FOLDS, seed):
        features, wording, weights, biases = _train(examples[train], len(distinct), seed)
        guesses[test] = (features.of(examples[test], wording) @ weights.T + biases).argmax(axis=1)
    agreement = agree(given.tolist(), distinct[guesses].tolist(), (dimension, "coder"), groups, seed)
    if left_out:
        agreement.notes.append(f"Left out for lack of a text or a code: {counted(left_out, 'row')}.")
    if rare := [code_name(code) for code in distinct[sizes < FOLDS]]:
        agreement.notes.append(f"Too rare to learn, with under {FOLDS} examples: {', '.join(rare)}.")
    if agreement.intervals.get("kappa", (agreement.kappa or 0,))[0] <= 0:
        agreement.notes.append("This coder is not detectably better than chance. Code more turns first.")

    features, wording, weights, biases = _train(examples, len(distinct), seed)
    dimensions = examples.vectors.shape[1]
    # The scaling goes into the weights, so that the stored coder needs no settings.
    weights[:, dimensions] /= features.spread
    weights[:, dimensions + 1 :] *= wording
    coder = Coder(
        dimension=dimension,
        codes=distinct.tolist(),
        embedder=embedder,
        examples=len(texts),
        macro_f1=agreement.macro_f1,
        kappa=agreement.kappa,
        dimensions=dimensions,
        terms=[counter.feature_names_[term] for term in features.terms] if wording else [],
        rarity=features.rarity.round(6).tolist() if wording else [],
        weights=weights.round(6).tolist(),
        biases=(biases - weights[:, dimensions] * features.centre).tolist(),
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


def _folds(examples: _Examples, most: int, seed: int) -> Iterator[tuple[Codes, Codes]]:
    count = min(most, len(set(examples.group)), np.bincount(examples.code).max())
    if count < 2:
        return
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # a note says so
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
        folds = list(splitter.split(examples.code, examples.code, examples.group))
    yield from ((train, test) for train, test in folds if len(train) and len(test))


def _train(train: _Examples, size: int, seed: int) -> tuple[_Features, float, Floats, Floats]:
    features = _Features(train)
    with threadpool_limits(1):  # on problems this small, threads only wait for each other
        wording, strength, lean = _choose(train, size, seed)
        weights, biases = _regress(features.of(train, wording), train.code, size, strength)
    return features, wording, weights, biases + lean * _commonness(train.code, size)


def _choose(examples: _Examples, size: int, seed: int) -> tuple[float, float, float]:
    """The settings with the best macro-F1 in a cross-validation of these examples alone."""
    examples = examples[np.random.default_rng(seed).permutation(len(examples.code))[:EXAMPLES_TO_CHOOSE_BY]]
    settings = itertools.product(WORDINGS, STRENGTHS, LEANS)
    guesses = {setting: np.zeros_like(examples.code) for setting in settings}
    for train_rows, test_rows in _folds(examples, FOLDS_TO_CHOOSE_BY, seed):
        train = examples[train_rows]
        features, commonness = _Features(train), _commonness(train.code, size)
        dense, terms = features.parts(examples)
        of_dense, of_terms = dense @ dense[train_rows].T, (terms @ terms[train_rows].T).toarray()
        for wording in WORDINGS:
            narrow = _narrowed(of_dense + wording**2 * of_terms, train_rows) if wording else dense
            known, unseen = narrow[train_rows], narrow[test_rows]
            for strength in STRENGTHS:
                weights, biases = _regress(known, train.code, size, strength)
                evidence = unseen @ weights.T + biases
                for lean in LEANS:
                    guesses[wording, strength, lean][test_rows] = (evidence + lean * commonness).argmax(
                        axis=1
                    )
    return max(guesses, key=lambda setting: f1_score(examples.code, guesses[setting], average="macro"))


def _narrowed(products: Floats, train: Codes) -> Floats:
    """Features with these dot products with the training rows, and only a column for each such row.

    A regression on them is the same as on the thousands of terms, and several times quicker.
    """
    factor = np.linalg.cholesky(products[train] + 1e-6 * np.eye(len(train)))
    return np.asarray(linalg.solve_triangular(factor, products.T, lower=True).T)


def _regress(
    features: Floats | sparse.csr_matrix, code: Codes, size: int, strength: float
) -> tuple[Floats, Floats]:
    """Weights and a bias for each of `size` codes. A code with no example here is never guessed."""
    seen = np.unique(code)
    weights, biases = np.zeros((size, features.shape[1])), np.full(size, -np.inf)
    biases[seen] = 0
    if len(seen) > 1:
        model = LogisticRegression(C=strength, class_weight="balanced", max_iter=1000).fit(features, code)
        fitted = seen[-len(model.coef_) :]  # of two codes, the first keeps its zeros
        weights[fitted], biases[fitted] = model.coef_, model.intercept_
    return weights, biases


def _commonness(code: Codes, size: int) -> Floats:
    return np.log1p(np.bincount(code, minlength=size))
