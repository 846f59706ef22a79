import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from folkmoot import Persona, Run, Scenario
from folkmoot.records.population import Respondent
from folkmoot.records.questionnaire import Answers
from folkmoot.records.responses import item_outcomes, sheets_of
from folkmoot.stats.clustered import Clusters
from folkmoot.stats.opinions import Opinions


def assembly(rows, **item):
    """A row is a table, a group, a weight, and the known, first, last and real answers."""
    people, cast = [], []
    for n, (table, group, weight, known, _, _, real) in enumerate(rows):
        own = {"columns": {"table": str(table), "group": group}, "real": {} if real is None else {"q": real}}
        people.append(Respondent(name=str(n), id=str(n), weight=weight, **own))
        cast.append(Persona(name=str(n), answers={} if known is None else {"q": known}))
    asked = {"items": {"q": {"text": "Q?", "known": "a", "real": "b", **item}}, "by": "group"}
    scenario = Scenario(topic="T", personas=cast, people=people, tables="table", questionnaire=asked)
    tables = {name: Run(scenario=each) for name, each in scenario.at_tables().items()}
    for n, (table, *_, first, last, _) in enumerate(rows):
        waves = {"before": first, "after": last}.items()
        tables[str(table)].answers += [Answers(participant=str(n), wave=w, values={"q": v}) for w, v in waves]
    return Run(scenario=scenario, tables=tables)


answer = st.none() | st.integers(0, 10)
row = st.tuples(st.integers(1, 4), st.sampled_from("AB"), st.floats(0.1, 9), answer, answer, answer, answer)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(st.lists(row, min_size=1, max_size=30))
def test_figures_are_those_of_scipy_and_of_a_study_whatever_is_missing(rows):
    opinions = Opinions(run := assembly(rows))
    outcomes, [changes] = item_outcomes(run, sheets_of(run)), opinions.changes()
    for key in ("before", "after", "change", "moved"):
        expected = outcomes[f"q.{key}"]
        assert changes[key] == pytest.approx(np.nan if expected is None else expected, nan_ok=True, abs=1e-9)
    assert len(opinions.polarisation("group")) == 1
    whole = [
        (w, known, last, real) for _, _, w, known, _, last, real in rows if None not in (known, last, real)
    ]
    assert len(opinions.realism()) == len(list(opinions.verdicts())) == bool(whole)
    for found in opinions.realism():
        weights, known, last, real = map(np.array, zip(*whole, strict=True))
        assert found["distance"] == pytest.approx(
            stats.wasserstein_distance(last, real, weights, weights), abs=1e-9
        )
        assert found["baseline"] == pytest.approx(
            stats.wasserstein_distance(known, real, weights, weights), abs=1e-9
        )
        assert found["real_spread"] ** 2 == pytest.approx(np.cov(real, aweights=weights, ddof=0), abs=1e-9)


def test_the_gap_between_two_groups_is_the_difference_of_their_means():
    rows = [
        (1, "A", 1, 1, 2, 4, 5),
        (1, "b", 1, 9, 8, 5, 6),
        (2, "A", 3, 1, 2, 0, 5),
        (2, "B", 1, 9, 10, 7, 8),
    ]
    opinions = Opinions(assembly(rows))
    assert opinions.polarisation("Group")[0].items() >= {"before": 7, "after": 5, "change": -2}.items()
    assert opinions.realism()[0].items() >= {"gap": 5, "real_gap": 2, "baseline_gap": 8}.items()
    assert [(each["group"], each["change"]) for each in opinions.groups("group")] == [("A", -1), ("b", -3)]


def test_choices_are_shares_and_their_distance_is_total_variation():
    rows = [(n % 2, "A", 1, "x", "x", "xyzz"[n], "yyzz"[n]) for n in range(4)]
    opinions = Opinions(assembly(rows, choices=["x", "y", "z"]))
    assert [(each["item"], each["change"]) for each in opinions.changes()] == [
        ("q.x", -0.75),
        ("q.y", 0.25),
        ("q.z", 0.5),
    ]
    assert opinions.realism()[0].items() >= {"distance": 0.25, "baseline": 1}.items()


@pytest.mark.parametrize(
    ("last", "verdict"),
    [
        (lambda n: 2, "does no better"),
        (lambda n: 6, "does better"),
        (lambda n: 2 + 4 * (n == 0), "not shown"),
    ],
)
def test_the_verdict_needs_more_than_one_tables_luck(last, verdict):
    rows = [(n % 5, "A", 1, 2, 2, last(n), 6) for n in range(20)]
    assert verdict in next(Opinions(assembly(rows)).verdicts())


def test_intervals_cover_where_whole_tables_move_together():
    random, covered = np.random.default_rng(0), 0
    tables = np.repeat(range(8), random.integers(6, 14, 8))
    for _ in range(1000):
        clusters = Clusters(list(map(str, tables)), list(random.lognormal(0, 0.5, len(tables))))
        change = random.normal(size=8)[tables] + random.normal(size=len(tables))
        estimate = clusters.estimate(clusters.means(change), change)
        covered += estimate.low < 0 < estimate.high
    assert 930 <= covered <= 970


def test_without_known_answers_no_change_is_called_real():
    run = assembly([(n % 2, "A", 1, None, 2, 3, 6) for n in range(4)], known="")
    assert not {"real_change", "real_moved"} & Opinions(run).realism()[0].keys()
    assert "simulated too" in next(Opinions(run).verdicts())
