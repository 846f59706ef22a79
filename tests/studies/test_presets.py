import asyncio
from pathlib import Path

import pytest

from folkmoot.config.scenarios import changes_from
from folkmoot.models.limits import Limits
from folkmoot.presets.catalogue import presets
from folkmoot.studies.jobs import Job, perform
from folkmoot.studies.planning import plan_study

# Each preset's size, a scenario of it, and its control.
DELIBERATIONS = {
    "structure-certainty": (40, "ai-art", {"structure": "unstructured", "conviction": "20"}),
    "social-reasoning": (160, "social-car-keys", {"reasoning": "none"}),
    "slow-thinking": (60, "diet", {"thinking": "plain"}),
    "facilitation": (280, "hidden-hire", {"policy": "isolated"}),
}


def test_every_preset_is_tested():
    assert set(presets("studies")) == {*DELIBERATIONS, "reflection", "debate-accuracy"}


@pytest.mark.parametrize("name", DELIBERATIONS)
def test_what_is_not_the_factor_is_off(name, server):
    plan = plan_study(name, *changes_from({"model": server.model}))
    assert plan.record.primary
    assert len(plan.record.slots) == DELIBERATIONS[name][0]
    for cell in plan.cells:
        scenario, thinking = cell.setup.scenario, cell.levels.get("thinking")
        assert (scenario.memory, scenario.carry_over) == (thinking == "memory", thinking == "slow")
        assert not scenario.enforce


TRACES = {"You remember", "Your first try", "Your private thoughts"}


def traces_in_the_control(name, server, **changes):
    def reply(request):  # one speech again and again, which a rule would send back, with news to recall
        speech = "I disagree with you. The cost is too high. It will harm many. We should wait a year."
        speech += f" My sums come to {request.seed} euros in all."
        if not request.schema:
            return speech
        return {"kind": "speech", "text": speech} if "kind" in request.schema["properties"] else None

    server.reply = reply
    _, scenario, control = DELIBERATIONS[name]
    small = {"scenario": scenario, "rounds": 2, "judges": [], "decision": "none"}
    plan = plan_study(name, *changes_from({"model": server.model, "primary": [], **small, **changes}))
    [cell] = [cell for cell in plan.cells if cell.levels == control]
    assert asyncio.run(perform(Job(Path("run"), cell.work(1)), Limits())).outcome.status == "complete"
    prompts = str([request.messages for request in server.requests])
    return {trace for trace in TRACES if trace in prompts}


@pytest.mark.parametrize("name", DELIBERATIONS)
def test_the_controls_prompts_hold_no_memory_redraft_or_reasoning(name, server):
    assert traces_in_the_control(name, server) == set()


def test_each_would_leave_a_trace(server):
    switched_on = {"memory": True, "enforce": True, "reasoning": ["bdi"], "factors.thinking": {"plain": {}}}
    switched_on |= {"window": 100, "rounds": 4}
    assert traces_in_the_control("slow-thinking", server, **switched_on) == TRACES


def test_one_replicate_gives_no_p_value(cli, server):
    flags = ("--model", server.model, "--set", "replicates=1", "--set", "turns=1", "--set", "judges=[dqi]")
    unfit = cli("study", "structure-certainty", *flags)
    assert unfit.returncode == 0 and "dqi: No scores: the model failed the check" in unfit.stdout
    scored = cli("study", "structure-certainty", *flags, "--no-judge-check").stdout
    assert "Not scored" not in scored and "Means of dqi.total" in scored and "p = " not in scored
