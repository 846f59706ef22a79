import runpy
from pathlib import Path

import numpy as np
import pytest
from statsmodels.stats.power import TTestPower

from folkmoot import InputError, run_study
from folkmoot.records.outcome import Outcome
from folkmoot.stats.power import units_needed
from folkmoot.stats.results import StudyResults

SIMULATION = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/power.py"))
Case, SCORE = SIMULATION["Case"], SIMULATION["SCORE"]


def drawn(case):
    return SIMULATION["study"](case, case.pilot, case.effect, np.random.default_rng(1))


def needed(pilot, effect, score=SCORE):
    return units_needed(pilot, score, pilot.comparison.outcomes[0].contrasts[0], effect, 0.8)


@pytest.mark.parametrize("case", ["one scenario", "several scenarios", "yes/no"])
def test_a_study_of_that_size_finds_the_effect_about_as_often_as_it_said(case):
    found, _ = SIMULATION["simulate"](SIMULATION["CASES"][case], 30)
    assert 0.65 <= found <= 0.95  # two standard errors


@pytest.mark.parametrize(("units", "least", "most"), [(300, 0.97, 1.04), (4, 1.3, 2.5)])
def test_a_large_pilot_gives_the_textbooks_size_and_a_small_one_more(units, least, most):
    pilot = drawn(Case(units, 0.3, levels=4))
    contrast = pilot.comparison.outcomes[0].contrasts[0]
    spread = contrast.difference / contrast.t * units**0.5
    textbook = TTestPower().solve_power(0.3 / spread, alpha=0.05 / 3, power=0.8)
    assert least < needed(pilot, 0.3) / textbook < most


def test_failed_runs_are_made_up_for_and_unfinished_ones_are_not():
    pilot = drawn(Case(20, 1))

    def with_half(status):
        lost = {slot.run: Outcome(status=status) for slot in pilot.record.slots[20:]}
        return needed(StudyResults(pilot.folder, pilot.record, pilot.outcomes | lost), 0.5)

    assert with_half("failed") == 2 * with_half("unfinished")


def test_an_exact_test_needs_enough_pairs_for_any_effect():
    assert needed(drawn(Case(30, 0.95, share=0.02)), 0.99) >= 6  # five pairs give p = 0.0625 at best
    assert needed(drawn(Case(30, 1)), 1e6) == 2


@pytest.mark.parametrize(
    ("case", "effect", "score", "message"),
    [
        (Case(1, 1), 1, SCORE, "no spread"),
        (Case(5, 1), 0, SCORE, "more than 100,000 runs"),
        (Case(5, 1), float("nan"), SCORE, "in the units of"),
        (Case(9, 0.2, share=0.4), 10, SCORE, "ten points"),
        (Case(5, 1), 1, "judge.scor", "Did you mean 'judge.score'"),
    ],
)
def test_what_cannot_be_sized_is_refused(case, effect, score, message):
    with pytest.raises(InputError, match=message):
        needed(drawn(case), effect, score)


def test_the_command_scales_the_pilots_calls_and_cost(cli, town, monkeypatch):
    monkeypatch.setattr("folkmoot.reports.html.write_study_report", lambda results: None)

    def mood(case):
        return {"level": case.run.scenario.seed % 7 * case.run.scenario.conviction / 100}

    design = {"scenario": town, "factors": {"conviction": [20, 70]}, "replicates": 3, "judges": [mood]}
    pilot = run_study(design, out="pilot", rounds=1)
    assert "a primary outcome or --outcome" in cli("power", "pilot", "--effect", 1).stderr
    pilot.record.primary, pilot.record.usage.cost = ["mood.level"], 6.0
    pilot.record.save(pilot.folder)
    shown = cli("power", "pilot", "--effect", 1).stdout
    *contrast, replicates, runs, calls, cost = shown.strip().splitlines()[-1].split()
    assert contrast == ["conviction", "70", "20"] and "replicates" in shown
    assert (int(runs), int(calls), cost) == (2 * int(replicates), 3 * int(runs), f"${runs}.00")
