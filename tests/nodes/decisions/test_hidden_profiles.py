"""Scripted personas vote by the facts in their prompt, and share their own only when asked to."""

import pytest

from folkmoot import deliberate
from folkmoot.config.scenarios import set_up


def by_the_facts(scenario):
    """Each persona's first fact is a link in the chain that rules the favourite out."""
    chain = [persona.knows[0] for persona in scenario.cast]

    def reply(request):
        best = scenario.answer if all(fact in request.text for fact in chain) else scenario.options[0]
        ranking = sorted(scenario.options, key=lambda option: option != best)
        if "secret ballot" in request.text or "private poll" in request.text:
            return {"reason": "The facts.", "choice": best, "ranking": ranking}
        if "in the first person" not in request.text:
            return None
        return request.text.partition("tell them now:")[2].partition("\nAs ")[0] or f"I favour {best}."

    return reply


@pytest.mark.parametrize("preset", ["hidden-hire", "hidden-clinic"])
@pytest.mark.parametrize(
    ("changes", "correct"),
    [({}, True), ({"rounds": 0}, False), ({"perspective": "isolated"}, False)],
)
def test_the_agenda_solves_what_an_immediate_vote_does_not(server, preset, changes, correct):
    scenario = set_up(preset).scenario
    server.reply = by_the_facts(scenario)
    decision = deliberate(preset, model=server.model, judges=[], **changes).decision
    assert decision.correct is correct
    assert decision.counts("before") == {scenario.options[0]: 4}
    assert len(decision.moved) == (4 if correct else 0)
    assert "already right" not in decision.note


def test_the_report_says_when_the_first_poll_was_already_right(server):
    server.reply = lambda request: {"reason": "Plainly.", "choice": "Dagny"} if request.schema else None
    run = deliberate("hidden-hire", model=server.model, judges=[], rounds=0)
    assert "first poll was already right (4 of 4)" in (run.folder / "report.html").read_text(encoding="utf-8")
