import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkmoot import InputError
from folkmoot.config.scenarios import Change, changes_from
from folkmoot.records import study as limits
from folkmoot.stats import design
from folkmoot.studies.cells import folder_name, seating
from folkmoot.studies.planning import plan_study

POLICY = "open('ran', 'w').close()\ndef last(table):\n    return table.names[-1]\n"


def planned(text, **flags):
    Path("study.yaml").write_text(text)
    return plan_study("study.yaml", *changes_from(flags))


def test_a_factor_beats_a_flag_and_a_flag_the_file(study):
    text = "scenario: town.yaml\nrounds: 3\nturns: 5\nconviction: 1\nfactors:\n  conviction: [20, 70]\n"
    scenarios = [cell.setup.scenario for cell in planned(text, conviction=50, turns=4).cells]
    assert [(s.conviction, s.turns, s.rounds) for s in scenarios] == [(20, 4, 3), (70, 4, 3)]


def test_levels_may_be_values_named_values_bundles_or_for_one_persona(study):
    plan = planned(
        "Scenario: town.yaml\nsampling: {max_tokens: 50}\nFactors:\n"
        "  personas.Ana Ruiz.reasoning: [[], [bdi, emp]]\n"
        "  conviction: {low: 20, high: 70}\n"
        "  heat:\n    usual:\n    hot: {sampling: {temperature: 1.5}}\n"
    )
    assert list(plan.record.factors.values()) == [["none", "bdi+emp"], ["low", "high"], ["usual", "hot"]]
    last = plan.cells[-1].setup.scenario
    assert [len(last.strategies_of(persona)) for persona in last.cast] == [2, 0, 0]
    assert (last.conviction, last.sampling.temperature, last.sampling.max_tokens) == (70, 1.5, 50)


def test_flags_reach_the_studys_own_keys(study_file):
    flags = {"replicates": 3, "factors.conviction": [10, 20, 30], "factors.sampling.temperature": [0, 1]}
    record = plan_study(study_file, *changes_from(flags)).record
    assert record.factors == {"conviction": ["10", "20", "30"], "sampling.temperature": ["0", "1"]}
    assert len(record.slots) == 18


def test_paths_start_at_the_studys_file(study):
    Path("project").mkdir()
    Path("town.yaml").rename("project/town.yaml")
    Path("project/people.csv").write_text("name,role\nUma,nurse\nVic,driver\n")
    Path("project/s.yaml").write_text("scenario: town.yaml\npersonas: people.csv\n")
    assert plan_study("project/s.yaml").cells[0].setup.scenario.size == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("replicate: 3", "study.yaml:2: unknown key 'replicate'. Did you mean 'replicates'?"),
        ("replicates: 0", "study.yaml:2: replicates"),
        (
            "factors:\n  convicton: [1, 2]",
            "study.yaml:3: unknown key 'convicton'. Did you mean 'conviction'?",
        ),
        ("factors:\n  conviction:\n  - 20\n  - 170", "study.yaml:5: conviction"),
        (
            "factors:\n  temperature: [0, 1]",
            "study.yaml:3: unknown key 'temperature'. Did you mean 'sampling.temperature'?",
        ),
        ("factors:\n  structure: [tight, loose]", "say what each level sets"),
        ("factors:\n  conviction: 20", "study.yaml:3: list the levels"),
        ("factors:\n  conviction: [20, 20]", "two levels called '20'"),
        ("factors:\n  moderator: [free, facilitater]", "Did you mean 'facilitator'?"),
        ("factors:\n  moderator: [free, human]", "cannot wait for a person"),
        ("factors:\n  status: {a: {}, b: {rounds: 1}}", "which is a column"),
        ("factors:\n  rounds: [1, 2]\n  b: {x: {}, y: {rounds: 3}}", "Set it in one factor only"),
        ("factors:\n  conviction: [20, 70]\ncontrol: {conviction: 30}", "study.yaml:4: '30' is not a level"),
        ("primary: dqi.total", "study.yaml:2: the runs will have no score 'dqi.total'"),
        ("decision: majority\noptions: [a, b]\nprimary: support", "Did you mean 'decision.support'?"),
        ("replicates: 1000000000", "1,000,000,000 runs are past the limit"),
        (
            "factors:\n" + "".join(f"  personas.{k}.age: {list(range(20))}\n" for k in range(7)),
            "1,280,000,000 conditions",
        ),
    ],
)
def test_mistakes_name_their_line(study, server, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        planned(f"scenario: town.yaml\n{text}\n")
    assert not server.requests


@pytest.mark.parametrize(
    "text",
    [
        "factors: {a: {x: {}, y: {rounds: 2}}}",
        "factors: {carry_over: [true, false]}",
        "factors: {window: [500, 900]}",
        "factors: {enforce: [true, false]}",
        "factors: {turns: [50, 60]}",
        "factors: {moderator_model: ['openai:a', 'openai:b']}",
        "factors: {rules: [[give_reasons, no_repeats], [no_repeats, give_reasons]]}",
        "conviction: 50\nfactors: {personas.0.conviction: [20, 70]}",
    ],
)
def test_a_factor_that_changes_nothing_is_an_error(study, text):
    with pytest.raises(InputError, match="changes nothing"):
        planned(f"scenario: town.yaml\n{text}\n")


def test_a_factor_may_matter_only_together_with_another(study):
    plan = planned("scenario: town.yaml\nfactors: {carry_over: [true, false], reasoning: [[], [bdi]]}\n")
    assert len(plan.cells) == 4


@pytest.mark.parametrize(
    "text",
    [
        "scenario: town.yaml\nmoderator: policy.py:last",
        "scenario: town.yaml\nfactors: {moderator: [free, 'policy.py:last']}",
        "scenario: town.yaml\nfactors: {m: {a: {}, b: {moderator: 'policy.py:last'}}}",
        "scenario: {topic: Cars, personas: 2, moderator: 'policy.py:last'}",
    ],
)
def test_a_file_never_runs_code(study, text):
    Path("policy.py").write_text(POLICY)
    with pytest.raises(InputError):
        planned(text, **{"factors.conviction": [1, 2]})
    assert not Path("ran").exists()


def test_a_flag_may_bring_code_as_a_level(study_file):
    Path("policy.py").write_text(POLICY)
    plan = plan_study(study_file, Change("factors.moderator", ["random", "policy.py:last"], "--set"))
    assert list(plan.cells[1].setup.objects.plugins) == ["policy.py:last"]


def test_one_model_judges_all_the_models_that_are_compared(study):
    plan = plan_study(study | {"factors": {"model": ["openai:a", "openai:b"]}})
    assert [cell.setup.scenario.judge_model for cell in plan.cells] == ["openai:a", "openai:a"]


def test_conditions_share_seeds_and_seats_and_replicates_do_not(study):
    low, high = plan_study(study).cells
    shared = [[(s.seed, s.order) for s in (c.work(n).setup.scenario for n in (1, 2, 3))] for c in (low, high)]
    assert shared[0] == shared[1]
    assert len({seed for seed, _ in shared[0]}) == len({order[0] for _, order in shared[0]}) == 3


def test_an_order_that_is_given_stays(study):
    [cell] = plan_study({"scenario": "town.yaml", "order": ["Mei Tanaka"]}).cells
    assert {cell.work(n).setup.scenario.cast[0].name for n in (1, 2, 3)} == {"Mei Tanaka"}


@given(st.integers(2, 12))
def test_seating_balances_seats_and_neighbours(size):
    names = list(range(size))
    rows = [seating(names, number + 1) for number in range(size * (1 + size % 2))]
    assert rows[0] == names
    for counts, kinds in (
        (Counter(seat for row in rows[:size] for seat in enumerate(row)), size * size),
        (Counter(pair for row in rows for pair in pairwise(row)), size * (size - 1)),
    ):
        assert len(counts) == kinds and len(set(counts.values())) == 1


@given(st.lists(st.text(), max_size=9), st.lists(st.text(), max_size=9))
def test_folder_names_are_safe_and_distinct(first, second):
    name = folder_name(first, first)
    assert re.fullmatch(r"[a-z0-9_-]{8,90}", name)
    assert (name == folder_name(second, second)) == (first == second)


def test_a_study_that_may_run_can_be_analysed():
    assert (limits.MAX_FACTORS, limits.MAX_CONDITIONS) == (design.MAX_FACTORS, design.MAX_CONDITIONS)
