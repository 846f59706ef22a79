"""Training a classifier, with every setting chosen from the examples that it is given.

A ridge regression scores each code. What it would score a text without having seen that text's group has a
closed form, and those held-out scores settle the rest: the penalty, whether a text's opening counts apart,
the chances, and how to choose a code.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from scipy import linalg, sparse, special

from folkmoot.stats.coder import TEXTS_AT_ONCE, Classifier, Features, Vectors, choose, log_lengths
from folkmoot.stats.design import Codes, Floats

PENALTIES = (0.5, 1.5, 4.5, 13.5)
OPENING_WEIGHTS = (0.0, 1.25)
INTERCEPT = 1000.0  # added to every dot product: a constant feature so large that it goes unpenalised
ROUNDS = 20
COMMON = 0.05  # the share of texts from which a term is multiplied faster as a dense column


def train(
    texts: Sequence[str], vectors: Vectors, codes: np.ndarray, group: Codes, judged: Floats
) -> Classifier:
    """`judged` has a column for each score that a judge gave the texts, and may have none."""
    distinct, code = np.unique(codes, return_inverse=True)
    truth = np.eye(len(distinct))[code]
    # A regression's cost grows with the cube of its rows, so a large set is dealt into parts and averaged.
    count = -(-len(texts) // TEXTS_AT_ONCE)
    parts = [np.argsort(code, kind="stable")[start::count] for start in range(count)]
    features = Features.learn([texts[row] for row in parts[0]])
    settings = len(OPENING_WEIGHTS) * len(PENALTIES)
    weights = np.zeros((settings, features.width, len(distinct)))
    intercepts = np.zeros((settings, len(distinct)))
    held_out = np.zeros((settings, *truth.shape))
    for rows in parts:
        dense, terms = features.of([texts[row] for row in rows], vectors[rows])
        edge = terms.shape[1] - len(features.openings)
        whole, opening = terms[:, :edge], terms[:, edge:]
        products, of_openings = dense @ dense.T + _products(whole) + INTERCEPT, _products(opening)
        ridges = [
            (weight, *ridge)
            for weight in OPENING_WEIGHTS
            for ridge in _ridges(products + weight * of_openings, truth[rows], group[rows])
        ]
        for place, (weight, duals, scores) in enumerate(ridges):
            weights[place] += (
                np.vstack([dense.T @ duals, whole.T @ duals, weight * opening.T @ duals]) / count
            )
            intercepts[place] += INTERCEPT * duals.sum(axis=0) / count
            held_out[place, rows] = scores

    lengths = log_lengths(texts)
    fits = [_discriminant(np.hstack([judged, lengths, scores]), truth) for scores in held_out]
    best = int(np.argmax([(log_chances * truth).sum() for *_, log_chances in fits]))
    slopes, biases, log_chances = fits[best]
    of_judged, slopes = np.split(slopes, [judged.shape[1]])
    # Both steps are linear, so they are stored as one.
    combined = weights[best] @ slopes[1:]
    combined[0] += slopes[0]
    bars, stakes = _for_macro_f1(np.exp(log_chances))
    return Classifier(
        codes=distinct.tolist(),
        features=features,
        weights=combined.T.round(5).tolist(),
        biases=(biases + intercepts[best] @ slopes[1:]).tolist(),
        of_judged=of_judged.tolist(),
        bars=bars.tolist(),
        stakes=stakes.tolist(),
    )


def _products(terms: sparse.csr_array) -> Floats:
    """The dot product of each pair of rows."""
    is_common = np.bincount(terms.indices, minlength=terms.shape[1]) > COMMON * terms.shape[0]
    common, rare = terms[:, is_common].toarray(), terms[:, ~is_common]
    return np.asarray(common @ common.T + (rare @ rare.T).toarray())


def _ridges(products: Floats, truth: Floats, group: Codes) -> Iterator[tuple[Floats, Floats]]:
    """For each penalty, the dual weights and each row's scores with its group held out."""
    commonness = truth @ truth.mean(axis=0) * truth.shape[1]  # so that every code weighs the same
    members = [np.flatnonzero(group == each) for each in np.unique(group)]
    # Groups of one size are solved at once.
    stacks = [np.array(list(alike)) for _, alike in groupby(sorted(members, key=len), len)]
    for penalty in PENALTIES:
        inverse = linalg.inv(products + np.diag(penalty * commonness))
        duals, scores = inverse @ truth, truth.copy()
        for rows in stacks:
            scores[rows] -= np.linalg.solve(inverse[rows[:, :, None], rows[:, None]], duals[rows])
        yield duals, scores


def _discriminant(scores: Floats, truth: Floats) -> tuple[Floats, Floats, Floats]:
    """Linear discriminant analysis: the slopes, the biases, and the log chances that they give these rows.

    scikit-learn's drops a score that never varies within a code, and fails on the smallest training sets.
    """
    centre = scores.mean(axis=0)
    scores = scores - centre
    means = truth.T @ scores / truth.sum(axis=0)[:, None]
    within = scores - truth @ means
    slopes = np.linalg.solve(within.T @ within / len(truth) + 1e-5 * np.eye(len(centre)), means.T)
    biases = np.log(truth.mean(axis=0)) - (means.T * slopes).sum(axis=0) / 2
    return slopes, biases - centre @ slopes, special.log_softmax(scores @ slopes + biases, axis=1)


def _for_macro_f1(chances: Floats) -> tuple[Floats, Floats]:
    """The bars and stakes that make the expected macro-F1 highest.

    Giving a text a code raises that code's F1 by twice (chance − F1 / 2) / (true + given texts). That depends
    on what the other texts are given, so the choices are averaged over rounds until they settle.
    """
    given = chances.copy()
    for done in range(ROUNDS):
        stakes = 1 / (chances + given).mean(axis=0).clip(1e-9)
        bars = (given * chances).mean(axis=0) * stakes
        given += (np.eye(len(bars))[choose(chances, bars, stakes)] - given) / (done + 2)
    return bars, stakes
