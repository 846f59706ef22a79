import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm
from statsmodels.stats.multitest import multipletests

from folkmoot.records.errors import InputError
from folkmoot.stats.compare import compare
from folkmoot.stats.comparison import Comparison
from folkmoot.stats.layout import comparison_tables


def grid(seed=0, **sizes):
    frame = pd.DataFrame(itertools.product(*map(range, sizes.values())), columns=list(sizes))
    return frame.assign(y=np.random.default_rng(seed).normal(size=len(frame)))


def test_one_factor_gives_welchs_test_and_holms_correction():
    frame = grid(a=4, i=9).sample(frac=0.8, random_state=1).sort_index()
    result = compare(frame, "y", "a", control="2")
    control = frame.y[frame.a == 2]
    tests = [stats.ttest_ind(frame.y[frame.a == level], control, equal_var=False) for level in (0, 1, 3)]
    assert [c.p for c in result.contrasts] == approx([test.pvalue for test in tests])
    assert result.contrasts[0].interval == approx(tuple(tests[0].confidence_interval()))
    holm = multipletests([test.pvalue for test in tests], method="holm")[1]
    assert [c.p_adjusted for c in result.contrasts] == approx(holm)
    assert result.groups[2].interval == approx(tuple(stats.ttest_1samp(control, 0).confidence_interval()))


def test_effect_size_and_exact_permutations_worked_by_hand():
    frame = pd.DataFrame({"a": list("xxxyyy"), "i": [1, 2, 3] * 2, "y": [0.1, 0.2, 0.3, 0.5, 0.4, 0.6]})
    unpaired, paired = (compare(frame, "y", "a", pair=pair).contrasts[0] for pair in (None, "i"))
    assert [unpaired.effect_size, paired.effect_size] == approx([3 * 0.8] * 2)
    assert (unpaired.p_permutation, paired.p_permutation) == approx((2 / 20, 2 / 8))


@pytest.mark.parametrize("pair", [None, "i"])
def test_drawn_permutations_are_seeded_and_near_the_t_test(pair):
    frame = grid(a=2, b=2, i=40)
    first, again, other = (compare(frame, "y", ["a", "b"], pair=pair, seed=s).contrasts[0] for s in (1, 1, 2))
    assert first.p_permutation == again.p_permutation != other.p_permutation
    assert first.p_permutation == approx(first.p, abs=0.03)


def test_unbalanced_effects_match_statsmodels():
    frame = grid(a=3, b=2, c=2, i=9).sample(frac=0.7, random_state=2)
    effects = {":".join(e.factors): e for e in compare(frame, "y", list("abc")).effects}
    model = ols("y ~ a * b * c", frame.astype(dict.fromkeys("abc", str))).fit()
    for name, row in anova_lm(model, typ=2)[:-1].iterrows():
        assert (effects[name].f, effects[name].df, effects[name].p) == approx(
            tuple(row[["F", "df", "PR(>F)"]])
        )
    assert effects["a:b:c"].p_robust > anova_lm(model, typ=2, robust="hc3")["PR(>F)"]["a:b:c"]


def test_eight_factors_give_every_effect_and_a_gap_loses_only_its_clusters_highest():
    frame = grid(s=4, **dict.fromkeys("abcdefgh", 2))
    signs = (2 * frame[list("abcdefgh")] - 1).prod(axis=1)
    effects = compare(frame[:-1], "y", list("abcdefgh"), pair="s").effects
    assert [effect.units for effect in effects] == [4] * 254 + [3]
    assert effects[-1].p == approx(stats.ttest_1samp((frame.y * signs).groupby(frame.s).sum()[:3], 0).pvalue)


@pytest.mark.parametrize(("pair", "kind"), [(None, "independent"), ("i", "samples")])
def test_exact_permutations_with_ties_are_scipys(pair, kind):
    frame = grid(a=2, i=6).round(0).eval("y = y / 10")[: None if pair else -2]
    sides = [frame.y[frame.a == level] for level in (0, 1)]
    theirs = stats.permutation_test(
        sides, lambda a, b: abs(a.mean() - b.mean()).round(9), permutation_type=kind, alternative="greater"
    )
    assert compare(frame, "y", "a", pair=pair).contrasts[0].p_permutation == approx(theirs.pvalue)


def test_a_small_cell_that_varies_most_does_not_fake_an_interaction():
    frame = grid(a=2, b=2, i=30).query("a + b < 2 or i < 3").copy()
    frame.loc[frame.a + frame.b == 2, "y"] = [2, 6, 10]
    interaction = compare(frame, "y", ["a", "b"]).effects[-1]
    assert interaction.p < 0.001
    assert not interaction.detected


def test_an_empty_cell_costs_the_interaction_a_degree_of_freedom():
    frame = grid(a=3, b=3, i=4).query("a != b")
    result = compare(frame, "y", ["a", "b"])
    additive, cells = (ols(model, frame).fit() for model in ("y ~ C(a) + C(b)", "y ~ C(a * 3 + b)"))
    interaction = result.effects[-1]
    assert (interaction.f, interaction.p, interaction.df) == approx(cells.compare_f_test(additive))
    assert any("No rows for 3 combinations" in note for note in result.notes)


def test_uneven_cells_do_not_lend_one_factor_the_effect_of_another():
    frame = grid(a=2, b=2, i=40).query("a == b or i < 5")
    frame = frame.assign(y=frame.y + 10 * frame.b)
    a, b = compare(frame, "y", ["a", "b"]).contrasts
    assert (a.detected, b.detected) == (False, True)
    assert a.difference == approx(ols("y ~ a + b", frame).fit().params["a"])


def test_clusters_match_repeated_measures_on_their_means():
    frame = grid(s=6, a=3, b=2, i=5).sample(frac=0.8, random_state=3).sort_index()
    result = compare(frame, "y", ["a", "b"], pair="s")
    theirs = AnovaRM(frame, "y", "s", ["a", "b"], aggregate_func="mean").fit().anova_table
    assert np.array([(e.f, e.df, e.df_error, e.p) for e in result.effects]) == approx(theirs.to_numpy())
    means = frame.groupby(["b", "s", "a"]).y.mean().groupby(["b", "s"]).mean()
    assert result.contrasts[-1].p == approx(stats.ttest_rel(means[1], means[0]).pvalue)
    assert result.clusters == 6


@pytest.mark.parametrize("pair", ["scenario", "run"])
def test_repeating_rows_within_a_cluster_adds_no_evidence(pair):
    frame = grid(scenario=6, a=2).assign(run=range(12))
    once, often = (compare(rows, "y", "a", pair=pair) for rows in (frame, pd.concat([frame] * 20)))
    assert often.contrasts[0].p == approx(once.contrasts[0].p)
    assert often.groups[0].interval == approx(once.groups[0].interval)
    assert often.contrasts[0].test == ("paired" if pair == "scenario" else "welch")


def test_a_factor_between_clusters_can_interact_with_one_within_them():
    frame = grid(s=12, b=2)
    frame["a"] = frame.s % 2
    gains = frame.pivot(index=["a", "s"], columns="b", values="y").diff(axis=1)[1]
    result = compare(frame, "y", ["a", "b"], pair="s")
    assert [c.test for c in result.contrasts] == ["welch", "paired"]
    assert result.effects[-1].p == approx(stats.ttest_ind(gains[0], gains[1]).pvalue)


@pytest.mark.parametrize(
    ("scores", "pair", "reason"),
    [
        ([1, None, 2, None], None, "only one score"),
        ([1, None, 2, 3], "i", "only one pair"),
        ([0.1, 0.1, 0.3, 0.3], None, "do not vary"),
        ([0.1, 0.7, 0.3, 0.9], "i", "does not vary"),
        ([0, 0, 0, 0], "i", "does not vary"),
        ([1, 2, None, None], None, "no scores"),
        ([1, None, None, 2], "i", "no pair"),
    ],
)
def test_too_little_gives_a_plain_statement_and_no_p(scores, pair, reason):
    result = compare(grid(a=2, i=2).assign(y=scores), "y", "a", pair=pair)
    contrast = result.contrasts[0]
    assert (contrast.p, contrast.p_adjusted, contrast.p_permutation, contrast.interval) == (None,) * 4
    assert reason in result.findings[0]


def test_the_control_is_the_one_asked_for_or_named_like_one_or_the_first():
    frame = grid(a=3, b=2, i=2).replace({"a": {0: "bdi", 1: "None", 2: "emp"}, "b": {0: 70.0, 1: 20.0}})

    def controls(control):
        return {c.factor: c.control for c in compare(frame, "y", ["a", "b"], control).contrasts}

    assert controls(None) == {"a": "None", "b": "70"}
    assert controls(["EMP", "b=20"]) == controls({"a": "emp", "b": 20}) == {"a": "emp", "b": "20"}
    with pytest.raises(InputError, match="Did you mean 'emp'"):
        controls("empp")
    with pytest.raises(InputError, match="two controls"):
        controls(["emp", "bdi"])


def test_uneven_gaps_and_other_columns_are_shown_for_each_condition():
    frame = grid(a=2, i=4).assign(words=[10] * 4 + [30] * 4)
    frame.loc[:1, "y"] = [np.nan, np.inf]
    result = compare(frame, "y", "a", alongside=["words"])
    assert [(g.n, g.missing, g.alongside["words"]) for g in result.groups] == [(2, 2, 10), (4, 0, 30)]
    assert any("missing unevenly" in note for note in result.notes)


level = st.sampled_from(["x", "1 + 1", "C(a)", "'\"\n", None])
rows = st.lists(st.tuples(level, level, st.integers(0, 3), st.none() | st.integers(-2, 2)), max_size=30)


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@settings(max_examples=80)
@given(rows, st.sampled_from([None, "s"]))
def test_any_table_gives_finite_numbers_whatever_its_order_and_units(rows, pair):
    by = ["__import__('os')", "b ~ c"]
    frame = pd.DataFrame([("x", "x", 0, 1), *rows], columns=[*by, "s", "y"]).astype({"y": float})
    result = compare(frame, "y", by, "x", pair)
    json.dumps(result.model_dump(), allow_nan=False)
    assert Comparison.model_validate_json(result.model_dump_json()) == result
    assert all(len(row) == len(table.columns) for table in comparison_tables(result) for row in table.rows)

    def p_values(comparison):
        ours = {(c.factor, c.level): c.p_adjusted for c in comparison.contrasts}
        return ours | {effect.name: effect.p for effect in comparison.effects}

    other = compare(frame[::-1].assign(y=frame.y * 0.1 + 7), "y", by, "x", pair)
    assert p_values(other) == approx(p_values(result), abs=1e-6)
