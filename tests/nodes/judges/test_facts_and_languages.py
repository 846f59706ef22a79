import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from folkmoot import deliberate
from folkmoot.records.outcome import Outcome
from folkmoot.reports.html import render_run

GREEK = [
    "Το ψωμί από σίκαλη χρειάζεται πολύ ζεστό φούρνο και αρκετή υπομονή.",
    "Ο Δίας έχει δεκάδες δορυφόρους που αποτελούνται κυρίως από πάγο.",
    "Τα επιτόκια των τραπεζών έπεσαν ξανά τον περασμένο μήνα στην Ευρώπη.",
]
HIDDEN = "The landlord doubles the rent in May."


def scores(run, dimension):
    return [score for score in run.scores if score.dimension == dimension]


def test_each_private_fact_says_whether_when_and_by_whom(reviewed, town):
    town["personas"][0]["knows"] = ["Footfall rose 12% in the trial week.", HIDDEN]
    town["personas"][1]["knows"] = ["Three pupils were injured outside the school."]
    said = ["Footfall matters.", "Close it.", "No.", "In the trial, footfall was up by 12%.", "Yes."]
    reviewed([*said, "I hear of injuries to three pupils outside the school."])
    run = deliberate(town, judges=["measures"])

    assert [(s.subject, s.value, s.label, s.turns) for s in scores(run, "fact_said")] == [
        ("Ana Ruiz", 1, "Ana Ruiz", [4]),
        ("Ana Ruiz", 0, "nobody", []),
        ("Ben Okafor", 1, "Mei Tanaka", [6]),
    ]
    assert Outcome.of(run).scores["measures.facts_said"] == pytest.approx(2 / 3, abs=1e-3)
    assert "never said" in render_run(run) and "never said" not in render_run(run, public=True)
    assert HIDDEN not in render_run(run, public=True)


@pytest.mark.parametrize("stated", [{}, {"language": "el"}])
def test_what_reads_only_english_is_null_in_greek(reviewed, town, stated):
    reviewed(GREEK)
    run = deliberate(town, judges=["measures"], rounds=1, **stated)
    for dimension in ("novelty", "repeated_points", "loops", "reach", "formulaic_openings"):
        assert scores(run, dimension)[0].value is None
        assert "Greek" in scores(run, dimension)[0].reason
    assert scores(run, "repeated_phrases")[0].value == 0


def test_embeddings_of_ones_own_may_read_it(reviewed, town):
    reviewed(GREEK)
    run = deliberate(town, judges=["measures"], rounds=1, embeddings=DeterministicFakeEmbedding(size=64))
    assert scores(run, "novelty")[0].value == 1


def test_facts_in_another_language_than_the_speech_are_not_counted_as_unsaid(reviewed, town):
    reviewed(GREEK)
    town["personas"][0]["knows"] = [HIDDEN]
    [said] = scores(deliberate(town, judges=["measures"], rounds=1, language="el"), "facts_said")
    assert said.value is None and "written in English" in said.reason
