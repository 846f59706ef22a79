import pytest

from folkmoot import deliberate


@pytest.mark.real_model
@pytest.mark.parametrize(("moderator", "decision"), [("free", "ranked"), ("simultaneous", "majority")])
def test_a_policy_and_a_decision_complete(town, moderator, decision):
    town |= {"model": "local:tiny", "personas": town["personas"][:2], "sampling": {"max_tokens": 24}}
    town |= {"rounds": 1, "options": ["Close it", "Keep it open"]}
    run = deliberate(town, moderator=moderator, decision=decision)
    assert (run.status, len(run.turns)) == ("complete", 2)
    assert run.decision.outcome or run.decision.tied
