from hypothesis import given
from hypothesis import strategies as st

from folkmoot.nodes.judges.blinding import Line
from folkmoot.nodes.judges.parts import split, tokens_of

texts = st.lists(st.sampled_from(["word ", "A sentence. ", "語" * 40, "\n", "x" * 300]), max_size=30).map(
    "".join
)


@given(st.lists(texts, min_size=1, max_size=12), st.integers(50, 600))
def test_parts_fit_and_lose_nothing(said, room):
    parts = split([Line(number, "Speaker A", text) for number, text in enumerate(said, 1)], room)
    assert all(part and tokens_of(part) <= room for part in parts)
    for number, text in enumerate(said, 1):
        pieces = [line.text for part in parts for line in part if line.number == number]
        assert pieces and "".join("".join(pieces).split()) == "".join(text.split())
