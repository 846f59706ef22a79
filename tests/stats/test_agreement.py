import json

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.metrics import cohen_kappa_score, confusion_matrix, f1_score

from folkmoot.records.errors import InputError
from folkmoot.stats.agreement import agree

code = st.sampled_from([-2, 0, 1, 2, 7])


@settings(max_examples=25)
@given(st.lists(st.tuples(code, code), max_size=40))
def test_every_coefficient_matches_the_libraries(pairs):
    a, b = np.array([(0, 1), (2, 0), *pairs]).T
    result = agree([*a, None, 3], [*b, 1, float("nan")])
    assert (result.n, result.missing) == (len(a), 2)
    for name, weights in (("kappa", None), ("kappa_linear", "linear"), ("kappa_quadratic", "quadratic")):
        assert getattr(result, name) == approx(cohen_kappa_score(a, b, weights=weights, labels=range(-2, 8)))
    for level in ("nominal", "ordinal", "interval"):
        assert getattr(result, f"alpha_{level}") == approx(
            krippendorff.alpha([a, b], level_of_measurement=level)
        )
    assert result.macro_f1 == approx(f1_score(a, b, average="macro"))
    assert (result.pearson, result.spearman) == approx((stats.pearsonr(a, b)[0], stats.spearmanr(a, b)[0]))
    assert result.confusion == confusion_matrix(a, b).tolist()


def noisy(size):
    random = np.random.default_rng(0)
    a = random.integers(4, size=size)
    return a, np.where(random.random(size) < 0.6, a, random.integers(4, size=size))


def test_the_interval_is_scipys_bootstrap_and_is_seeded():
    a, b = noisy(200)
    theirs = stats.bootstrap(
        (a, b),
        lambda a, b, axis: stats.pearsonr(a, b, axis=axis)[0],
        paired=True,
        method="percentile",
        n_resamples=2000,
        rng=0,
    )
    assert agree(a, b).intervals["pearson"] == approx(tuple(theirs.confidence_interval), abs=0.02)
    assert agree(a, b) == agree(a, b) != agree(a, b, seed=1)


def test_copies_within_a_group_do_not_narrow_the_interval():
    a, b = noisy(60)
    grouped = agree(np.tile(a, 10), np.tile(b, 10), groups=[str(item) for item in range(60)] * 10)
    assert grouped.intervals["kappa"] == approx(agree(a, b).intervals["kappa"], abs=0.03)


def test_codes_in_words_have_no_order_and_no_letter_case():
    result = agree(["Yes", "no", "Yes", "no"], ["yes", "no", "no", "NO"])
    assert (result.codes, result.kappa, result.pearson, result.kappa_linear) == (
        ["Yes", "no"],
        0.5,
        None,
        None,
    )


def test_continuous_scores_have_no_categories():
    scores = np.linspace(0, 1, 80)
    result = agree(scores, scores**2)
    assert (result.kappa, result.confusion, result.spearman) == (None, [], approx(1))


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
def test_one_code_for_everything_shows_no_agreement_beyond_chance():
    result = agree([2, 2, 2], [2, 2, 2])
    assert (result.exact, result.kappa, result.alpha_interval, result.intervals) == (1, None, None, {})
    json.dumps(result.model_dump(), allow_nan=False)


@pytest.mark.parametrize(
    ("a", "b", "cause"), [([1, None], [None, 1], "No item"), ([1], ["high"], "mix numbers")]
)
def test_codings_that_cannot_be_compared_are_refused(a, b, cause):
    with pytest.raises(InputError, match=cause):
        agree(a, b)
