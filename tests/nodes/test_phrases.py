from hypothesis import given
from hypothesis import strategies as st

from folkmoot.nodes.phrases import is_copied, repeated_phrases
from folkmoot.records.turn import PublicTurn

POINT = "Closing the centre to cars would cost the shops their customers."
AGAIN = "The shops would lose customers if the centre were closed to cars."
OTHER = "Children with asthma deserve cleaner air on the way to school."


def speeches(*texts):
    return [PublicTurn(n + 1, n + 1, "Ana", "speech", text) for n, text in enumerate(texts)]


def test_only_the_same_words_are_a_copy():
    assert list(repeated_phrases(speeches(POINT, OTHER, AGAIN, OTHER, "Yes."))) == [0, 0, 0, 1, 0]
    assert is_copied(f"Indeed. {POINT}", speeches(POINT, OTHER))
    assert not is_copied(AGAIN, speeches(POINT, OTHER))


@given(
    st.lists(st.sampled_from([POINT, AGAIN, OTHER, "", f"{OTHER} {POINT}"]), max_size=12), st.integers(0, 5)
)
def test_the_last_speeches_are_measured_as_in_the_whole(texts, first):
    assert list(repeated_phrases(speeches(*texts), first)) == list(repeated_phrases(speeches(*texts)))[first:]
