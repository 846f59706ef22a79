"""Scripted personas vote by the facts in their prompt, and share their own only when asked to."""

import re

import pytest

from folkmoot import deliberate
from folkmoot.config.scenarios import set_up

AGAINST = re.compile(
    "nervous|never led|left two|bullying|not be reached|brother-in-law|cannot start"
    "|run down|dearest|flooded|loses its|lawsuit|sewage|cut off"
)


def by_the_facts(scenario):
    shared = re.findall(r"^- (.+)", scenario.situation, re.MULTILINE)
    private = [fact for persona in scenario.cast for fact in persona.knows]

    def reply(request):
        known = [fact for fact in shared + private if fact in request.text]
        merit = {
            option: sum(-1 if AGAINST.search(fact) else 1 for fact in known if fact.startswith(option))
            for option in scenario.options
        }
        ranking = sorted(merit, key=merit.get, reverse=True)
        if request.schema:
            return {"reason": "The facts.", "choice": ranking[0], "ranking": ranking}
        me = next(persona for persona in scenario.cast if f"You are {persona.name}" in request.text)
        return " ".join(me.knows) if "Share every fact" in request.text else f"I favour {ranking[0]}."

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
