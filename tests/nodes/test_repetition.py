import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkmoot.memory.embedder import Embedder
from folkmoot.nodes import repetition
from folkmoot.nodes.repetition import examine, repeated_in, stalled
from folkmoot.records.turn import PublicTurn

POINT = "Closing the centre to cars would cost the shops their customers."
AGAIN = "The shops would lose customers if the centre were closed to cars."
OTHER = "Children with asthma deserve cleaner air on the way to school."


def speeches(*texts):
    return [PublicTurn(n + 1, n + 1, "Ana", "speech", text) for n, text in enumerate(texts)]


def test_paraphrases_and_copies_are_repeats():
    found = asyncio.run(examine(speeches(POINT, OTHER, AGAIN, OTHER, "Yes."), Embedder()))
    assert [each.novelty for each in found] == [1, 1, 0, 0, None]
    assert [each.phrases for each in found] == [0, 0, 0, 1, 0]


def test_a_draft_is_told_which_point_it_repeats():
    match = asyncio.run(repeated_in(AGAIN, speeches(POINT, OTHER), Embedder()))
    assert (match.earlier.id, match.earlier_point) == (1, POINT)
    assert asyncio.run(repeated_in(OTHER, speeches(POINT), Embedder())) is None


@pytest.mark.parametrize(
    ("texts", "expected"),
    [((POINT, AGAIN, "Yes."), True), ((POINT, AGAIN, OTHER), False), (("Yes.", "No."), False), ((), False)],
)
def test_stalled(texts, expected):
    assert asyncio.run(stalled(speeches(*texts), Embedder(), last=2)) is expected


@given(
    st.lists(st.sampled_from([POINT, AGAIN, OTHER, "", f"{OTHER} {POINT}"]), max_size=12), st.integers(1, 5)
)
def test_the_last_speeches_are_judged_as_in_the_whole(texts, last):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(repetition, "LOOKBACK", 2)
        whole = asyncio.run(examine(speeches(*texts), Embedder()))
        assert asyncio.run(examine(speeches(*texts), Embedder(), last)) == whole[-last:]
