import itertools

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

from folkmoot.records.errors import InputError
from folkmoot.stats.compare import compare
from folkmoot.stats.study import compare_study


def study(scenarios, replicates, outcomes, seed=0):
    """No effect on average, but each of several scenarios responds to each condition in its own way."""
    random = np.random.default_rng(seed)
    shape = (scenarios, replicates, 2, 2)
    frame = pd.DataFrame(itertools.product(*map(range, shape)), columns=["scenario", "replicate", "a", "b"])
    scores = {
        name: (random.normal(size=shape) + (scenarios > 1) * random.normal(size=(scenarios, 1, 2, 2))).ravel()
        for name in outcomes
    }
    return pd.concat([frame, pd.DataFrame(scores)], axis=1)


def announces(comparison):
    return any(" no detectable " not in sentence for sentence in comparison.findings)


def test_false_alarms_stay_near_five_per_cent_when_scenarios_differ():
    trials = [f"y{trial}" for trial in range(200)]
    frame = study(5, 6, trials)
    assert sum(map(announces, compare_study(frame, trials, ["a", "b"]).outcomes)) <= 16
    # Counting every run as independent would have raised them often.
    assert sum(announces(compare(frame, name, ["a", "b"])) for name in trials[:10]) >= 4


def test_a_planted_interaction_is_found_and_nothing_else():
    frame = study(10, 3, "y")
    frame["y"] += 3 * (frame.a == frame.b)
    result = compare_study(frame, ["y"], ["a", "b"])
    assert [claim.detected for claim in result.outcomes[0].claims] == [False, False, True]
    assert result.findings[-1].startswith("y: the effect of a depends on b")


@pytest.mark.parametrize(("scenarios", "unit"), [(1, ("replicate", 4)), (3, ("scenario", 3))])
def test_the_unit_is_the_scenario_or_else_the_replicate(scenarios, unit):
    result = compare_study(study(scenarios, 4, "y"), ["y"], ["a", "b"])
    assert (result.pair, result.clusters) == unit
    assert result.outcomes[0].contrasts[0].df == unit[1] - 1


def test_primary_outcomes_are_corrected_together_and_the_rest_are_leads():
    frame = study(1, 8, "xyz")
    frame[["x", "z"]] += np.outer(frame.a, [5, 1])
    result = compare_study(frame, list("xyz"), ["a", "b"], primary=["z", "y"])
    assert [(c.score, c.exploratory) for c in result.outcomes] == [("z", False), ("y", False), ("x", True)]
    claims = [claim for comparison in result.outcomes[:2] for claim in comparison.claims]
    holm = multipletests([claim.p for claim in claims], method="holm")[1]
    assert [claim.p_adjusted for claim in claims] == pytest.approx(holm)
    assert {sentence[0] for sentence in result.findings} == {"y", "z"}
    assert result.leads[0].startswith("x (exploratory): higher with a = 1")


def test_without_a_primary_outcome_only_what_stands_out_among_all_is_a_finding():
    names = [f"y{number}" for number in range(40)]
    frame = study(1, 6, names)
    result = compare_study(frame, names, ["a"])
    assert result.findings == ["No detectable difference on the 40 outcomes tested, corrected for 40 tests."]
    assert result.leads
    frame["y7"] -= 9 * frame.a
    (found,) = compare_study(frame, names, ["a"]).findings
    assert found.startswith("y7: lower with a = 1 than with 0")


def test_one_replicate_and_an_unscored_outcome_are_stated_plainly():
    result = compare_study(study(1, 1, "x").assign(y=None), ["x", "y"], ["a", "b"])
    assert result.findings[0].startswith("Nothing could be tested, because there is only one pair")
    assert [(group.mean, group.missing) for group in result.outcomes[1].groups] == [(None, 1)] * 4


def test_a_study_without_factors_has_its_mean():
    frame = study(1, 3, "y")
    (group,) = compare_study(frame, ["y"], []).outcomes[0].groups
    assert (group.level, group.mean) == ("all", pytest.approx(frame.y.mean()))


def test_a_misspelt_primary_outcome_is_refused():
    with pytest.raises(InputError, match="Did you mean 'goal'"):
        compare_study(study(1, 2, ["goal"]), ["goal"], ["a"], primary=["gaol"])
