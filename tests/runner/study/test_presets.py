import pytest

from folkmoot import read_journal, run_study
from folkmoot.nodes.setup import changes_from
from folkmoot.presets.catalogue import presets
from folkmoot.runner.study.planning import plan_study

# Each preset's size, a scenario of it, and its control.
DELIBERATIONS = {
    "structure-certainty": (40, "ai-art", {"structure": "unstructured", "conviction": "20"}),
    "social-reasoning": (160, "social-car-keys", {"reasoning": "none"}),
    "slow-thinking": (60, "diet", {"thinking": "plain"}),
    "facilitation": (280, "hidden-hire", {"policy": "isolated"}),
}


def test_every_preset_is_tested():
    assert set(presets("studies")) == {*DELIBERATIONS, "reflection"}


@pytest.mark.parametrize("name", DELIBERATIONS)
def test_what_is_not_the_factor_is_off(name, server):
    plan = plan_study(name, *changes_from({"model": server.model, "primary": []}))
    assert len(plan.record.slots) == DELIBERATIONS[name][0]
    for cell in plan.cells:
        scenario, thinking = cell.setup.scenario, cell.levels.get("thinking")
        assert (scenario.memory, scenario.carry_over) == (thinking == "memory", thinking == "slow")
        assert not scenario.enforce


@pytest.mark.parametrize("name", DELIBERATIONS)
def test_the_controls_prompts_hold_no_memory_redraft_or_reasoning(name, server):
    def reply(request):  # one long speech again and again, which a rule would send back, and memory recall
        speech = "I disagree with you. The cost is too high. It will harm many. We should wait a year."
        if not request.schema:
            return speech
        return {"kind": "speech", "text": speech} if "kind" in request.schema["properties"] else None

    server.reply = reply
    _, scenario, control = DELIBERATIONS[name]
    result = run_study(name, scenario=scenario, model=server.model, replicates=1, rounds=2, judges=[])
    assert result.record.status == "complete"
    [(slot, run)] = [(slot, run) for slot, run in result.read_runs() if slot.levels == control]
    calls = [call for call in read_journal(result.folder / "runs" / slot.run) if "turn/" in call.place]
    assert [call.place for call in calls] == [f"turn/{n + 1}/speech" for n in range(2 * run.scenario.size)]
    prompts = "\n".join(message["content"] for call in calls for message in call.request["messages"])
    assert not any(
        trace in prompts.lower() for trace in ("you remember", "your draft", "you thought", "intention")
    )
    assert not any(turn.recalled or turn.reasoning or turn.first_draft for turn in run.turns)


@pytest.mark.parametrize("name", presets("studies"))
def test_its_primary_outcomes_are_scores_of_its_judges(name, server):
    assert plan_study(name, *changes_from({"model": server.model})).record.primary


def test_one_replicate_gives_no_p_value(cli, server):
    flags = ("--model", server.model, "--set", "replicates=1", "--set", "turns=3", "--set", "judges=[dqi]")
    unfit = cli("study", "structure-certainty", *flags)
    assert unfit.returncode == 0 and "dqi: No scores: the model failed the check" in unfit.stdout
    scored = cli("study", "structure-certainty", *flags, "--no-judge-check").stdout
    assert "Not scored" not in scored and "Means of dqi.total" in scored and "p = " not in scored
