import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkmoot.memory.passages import LONGEST, passages
from folkmoot.records.text import estimate_tokens, words

NEXT = "Deliveries were not affected at all."


@pytest.mark.parametrize(
    "sentence",
    [
        "Vans may unload in the square from 6 a.m. to 10 a.m. on weekdays.",
        "The shops in the old town open at 9 a.m. Monday to Friday.",
        "The whole of the ring road closes at 7 P.M. Central Time.",
        "The detour round the old town is approx. 3.5 km long for lorries.",
        "The count was made for the council by Dr. J. K. Smith of Acme Inc. last year.",
        "Die Umleitung für Lastwagen ist z. B. Montags viel zu lang.",
    ],
)
def test_a_passage_does_not_end_at_an_abbreviation(sentence):
    assert passages(f"{sentence} {NEXT}") == (sentence, NEXT)


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("## Costs\n\nThe **scheme** costs _two_ `million`.", "Costs: The scheme costs two million."),
        ("Costs\n=====\nSee [the report](http://x.org/a_b) on it.", "Costs: See the report on it."),
        (
            "> The scheme will cost the town two\n> million a year.",
            "The scheme will cost the town two million a year.",
        ),
        ("- The scheme costs two million.", "The scheme costs two million."),
        ("-\xa0The scheme costs two million.", "The scheme costs two million."),
        ("1. The scheme costs two million.", "1. The scheme costs two million."),
        ("| Item | Cost |\n|---|--:|\n| New northern buses | €2m |", "Item, Cost; New northern buses, €2m"),
        ("```\nThe scheme costs two million.\n```\n\n---", "The scheme costs two million."),
        ("Sums such as 5 * 3 * 2 and a_b_c < d stay.", "Sums such as 5 * 3 * 2 and a_b_c < d stay."),
    ],
)
def test_a_passage_holds_no_markdown(markdown, text):
    assert passages(f"{markdown}\n\n{NEXT}") == (text, NEXT)


def test_half_an_emoji_is_left_out():
    assert passages("We agree \ud83d") == ("We agree",)


@given(
    st.lists(
        st.sampled_from(["word ", "Yes. ", "a, ", "\n", "語" * 30, "x" * 90, "2. ", "p.m. "]), max_size=80
    )
)
def test_passages_are_short_and_lose_no_word(pieces):
    text = "".join(pieces)
    assert all(estimate_tokens(part) <= LONGEST for part in passages(text))
    assert "".join(words(" ".join(passages(text)))) == "".join(words(text))
