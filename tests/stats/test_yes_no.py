import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from folkmoot.stats.compare import compare


def two_arms(control, other, pair=None):
    frame = pd.DataFrame({"arm": ["a"] * len(control) + ["b"] * len(other), "y": [*control, *other]})
    return compare(frame.assign(unit=[*range(len(control)), *range(len(other))]), "y", "arm", pair=pair)


@pytest.mark.parametrize(
    ("pair", "p"), [(None, stats.fisher_exact([[0, 20], [20, 0]]).pvalue), ("unit", 2 * 0.5**20)]
)
def test_none_against_all_is_a_finding(pair, p):
    result = two_arms([0] * 20, [1] * 20, pair)
    [contrast] = result.contrasts
    assert contrast.p == pytest.approx(p) and result.findings[0].startswith("y: higher with arm = b")
    assert 0.7 < contrast.interval[0] < contrast.interval[1] == pytest.approx(1)


def test_four_of_five_pairs_is_none():
    result = two_arms([0] * 5, [1, 1, 1, 1, 0], "unit")
    assert result.contrasts[0].p == pytest.approx(0.125)
    assert "no detectable difference between arm = b and a by the exact test" in result.findings[0]
    assert result.groups[1].interval == pytest.approx(proportion_confint(4, 5, method="wilson"))


def test_the_interval_without_pairs_is_that_of_statsmodels():
    [contrast] = two_arms([1] * 3 + [0] * 9, [1] * 11 + [0] * 4).contrasts
    assert contrast.interval == pytest.approx(confint_proportions_2indep(11, 15, 3, 12, method="newcomb"))


def test_the_paired_interval_covers_the_true_difference():
    chances, size = (0.3, 0.1, 0.25, 0.35), 8  # of yes with b alone, a alone, both and neither
    covered = 0
    for counts in (each for each in itertools.product(range(size + 1), repeat=4) if sum(each) == size):
        a, b = np.repeat([0, 1, 1, 0], counts), np.repeat([1, 0, 1, 0], counts)
        low, high = two_arms(a, b, "unit").contrasts[0].interval or (0, 0)
        covered += stats.multinomial.pmf(counts, size, chances) * (low <= 0.2 <= high)
    assert covered >= 0.94


def test_a_few_scenarios_with_many_replicates_can_still_show_an_effect():
    rows = [
        (s, arm, float(n < 2 + s % 2 + 14 * arm + s * arm // 2))
        for s in range(4)
        for arm in (0, 1)
        for n in range(20)
    ]
    [contrast] = compare(pd.DataFrame(rows, columns=["s", "arm", "y"]), "y", "arm", pair="s").contrasts
    assert contrast.detected and contrast.exact is None


@given(
    st.lists(
        st.tuples(*[st.integers(0, 2)] * 3, st.sampled_from([0, 0, 1, 1, 0.5, None])), min_size=4, max_size=30
    ),
    st.sampled_from([None, "unit"]),
    st.sampled_from([["a"], ["a", "b"]]),
)
def test_any_design_keeps_within_what_is_possible(rows, pair, by):
    frame = pd.DataFrame([*rows, (0, 0, 0, 0), (1, 0, 0, 1)], columns=["a", "b", "unit", "decision.correct"])
    result = compare(frame, "decision.correct", by, pair=pair)
    for group in result.groups:
        assert not group.n or 0 <= group.interval[0] <= group.mean <= group.interval[1] <= 1
    for each in (each for each in result.contrasts if each.p is not None):
        assert 0 < each.p <= 1 and -1 <= each.interval[0] <= each.difference + 1e-9
        assert each.difference - 1e-9 <= each.interval[1] <= 1


def test_an_interaction_in_four_of_five_replicates_is_no_finding():
    rows = [(n, a, b, float(a and b and n < 4)) for n in range(5) for a in (0, 1) for b in (0, 1)]
    interaction = compare(pd.DataFrame(rows, columns=[*"naby"]), "y", ["a", "b"], pair="n").effects[-1]
    assert interaction.p < 0.05 and interaction.p_robust == pytest.approx(0.125) and not interaction.detected


def test_a_share_is_bounded_and_is_not_taken_for_ties():
    frame = pd.DataFrame({"arm": [*"aaaabbbb"], "decision.support": [0, 0, 0, 0.25, 1, 1, 1, 0.5]})
    result = compare(frame, "decision.support", "arm")
    assert result.contrasts[0].exact is None
    assert (result.groups[0].interval[0], result.groups[1].interval[1]) == (0, 1)
