import pytest

from folkmoot import deliberate

pytestmark = pytest.mark.real_model
SMALL = {"model": "local:tiny", "judges": [], "sampling": {"max_tokens": 24}}


@pytest.mark.parametrize(("perspective", "turns"), [("shared", 2), ("mirrored", 4)])
def test_the_same_seed_gives_the_same_transcript(perspective, turns):
    def said(out, **changes):
        run = deliberate("open-chat", **SMALL, perspective=perspective, closing=False, out=out, **changes)
        return [turn.text for turn in run.turns]

    first = said("a", seed=1, turns=turns)
    assert all(first) and first == said("b", seed=1, turns=turns)
    assert first[:1] != said("c", seed=2, turns=1)


def test_the_model_casts_and_the_prefix_is_reused():
    run = deliberate({"topic": "Should school start later?", "personas": 3}, **SMALL, rounds=1)
    assert (run.status, len({turn.speaker for turn in run.turns})) == ("complete", 3)
    assert run.usage.cached_tokens > 0
