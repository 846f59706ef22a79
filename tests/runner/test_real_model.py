import pytest

from folkmoot import deliberate

pytestmark = pytest.mark.real_model
SMALL = {"model": "local:tiny", "judges": [], "sampling": {"max_tokens": 24}}


@pytest.mark.parametrize("perspective", ["shared", "mirrored"])
def test_the_same_seed_gives_the_same_transcript(perspective):
    chat = {"perspective": perspective, "turns": 4, "closing": False, **SMALL}
    first, again, other = (
        [turn.text for turn in deliberate("open-chat", **chat, seed=seed, out=out).turns]
        for seed, out in [(1, "a"), (1, "b"), (2, "c")]
    )
    assert all(first)
    assert first == again != other


def test_the_model_casts_and_the_prefix_is_reused():
    run = deliberate({"topic": "Should school start later?", "personas": 3}, **SMALL, rounds=1)
    assert (run.status, len({turn.speaker for turn in run.turns})) == ("complete", 3)
    assert run.usage.cached_tokens > 0
