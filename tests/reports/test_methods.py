from pathlib import Path

import pytest

from folkmoot import Score, run_study
from folkmoot.reports.methods import methods
from folkmoot.reports.study import StudyView


@pytest.fixture(autouse=True)
def _no_page(monkeypatch):
    monkeypatch.setattr("folkmoot.reports.html.write_study_report", lambda results: None)


def test_levels_outcomes_briefings_polls_memory_and_seeds(town):
    Path("brief.md").write_text("Footfall rose in the trial week.")
    factors = {
        "talk": {"apart": {"perspective": "isolated"}, "led": {"moderator": "free", "rules": "give_reasons"}},
        "personas.0.secret": {"a": "Owes money.", "b": "Is moving."},
    }
    keys = {"memory": True, "window": 500, "briefing": "brief.md", "poll": True, "options": ["Yes", "No"]}
    keys |= {"judges": ["dqi", "measures"], "judge_check": False, "rounds": 1}
    primary = ["dqi.total", "measures.most_repeated", "decision.moved"]
    study = run_study({"scenario": town, "factors": factors, "primary": primary}, **keys)
    text, public = (methods(StudyView(study, public)) for public in (False, True))
    for fact in (
        "“apart”, with the floor given by round_robin (everyone in turn, in seating order), nobody hearing",
        "“led”, with the floor given by free (a model picks the next speaker) and the rule “give a reason”.",
        "“a”, with Ana Ruiz's secret set to Owes money.;",
        "a recorded seed, the same in all conditions",
        "the last 500 tokens in view",
        "1 shared briefing document; a private poll",
        "Deliberative Quality Index, an adaptation to whole transcripts of Steenbergen and others' (2003) "
        "Discourse Quality Index",
        "dqi.total is the sum of the answers to "
        "“How well do speakers give reasons for what they ask?” (0 to 3)",
        "measures.most_repeated is how many speeches make the commonest point",
        "decision.moved is the share of personas whose first choice changed",
    ):
        assert fact in text
    assert "It is:" not in text
    assert "the last 500 tokens" in public and "Owes" not in public and "briefing" not in public


def test_a_reason_that_is_about_one_run_is_no_definition(town):
    def mood(case):
        return [Score(judge="mood", dimension="level", value=1, reason="Ana was cross.")]

    study = run_study({"scenario": town, "factors": {"seed": [1, 2]}}, judges=[mood], rounds=1)
    text = methods(StudyView(study, False))
    assert "The outcome mood.level is a score by mood." in text and "same in all conditions" not in text
