from pathlib import Path

import pytest

from folkmoot.runner.importing import read_transcript
from folkmoot.transcripts.anonymiser import alias

SPEAKERS = [
    "Dr Zoë O'Neill",
    "Will Green",
    "May Okafor",
    "Ben",
    "Okafor, Eva",
    "田中太郎",
    "김민수",
    "Speaker 1",
    "Product Designer",
]


def scrubbed(text):
    Path("t.txt").write_text("".join(f"{name}: Hello.\n" for name in SPEAKERS) + f"Chair: {text}", "utf-8")
    return read_transcript("t.txt", anonymise=True).turns[-1].text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. O’Neill's point, and ZOE O'NEILL's.", "Person A's point, and Person A's."),
        ("Thanks zoe, and zoe o'neill.", "Thanks Person A, and Person A."),
        ("Will, I agree with Mr Green and with May.", "Person B, I agree with Person B and with Person C."),
        ("Will Green said so. Green made that point.", "Person B said so. Person B made that point."),
        ("The point Will raised.", "The point Person B raised."),
        ("Ask Will. Green taxes work.", "Ask Person B. Green taxes work."),
        ("I met Eva Okafor, or was it Okafor?", "I met Person E, or was it [name]?"),
        ("I am Ben Kowalski.", "I am Person D."),
        ("I am William Green.", "I am William [name]."),
        ("Write to eva.okafor@example.org.", "Write to [email]."),
        ("田中太郎さんに賛成です。김민수는 반대.", "Person Fさんに賛成です。Person G는 반대."),
        ("See _Eva_ in Eva_Okafor_notes.", "See _Person E_ in Person E_notes."),
        ("Follow @willgreen.", "Follow @Person B."),
        (
            "The Member for Dunmere and Eastwick (Mr. Green) left Dunmere, not the Member for Rye (Mr. Fox).",
            "The Member for [constituency] (Person B) left [place], not the Member for Rye (Mr. Fox).",
        ),
        ("As Speaker 1 said.", "As Person H said."),
    ],
)
def test_mentions_are_replaced(text, expected):
    assert scrubbed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Will you come? May I ask? We will go green, and may win.",
        "In May, or on 3 May, the Green Paper comes. Green energy is cheap.",
        "Product design matters, says any Designer.",
        "The benefit is that Eva Longoria was a speaker, in a chair.",
    ],
)
def test_ordinary_words_are_spared(text):
    assert scrubbed(text) == text


@pytest.mark.parametrize("heading", ["Clinic 7", "CLINIC 7-20240305_100212-Meeting Recording"])
def test_a_heading_that_is_the_file_name_is_left_out(heading):
    Path("Clinic 7.txt").write_text(f"{heading}\n\nana.ruiz: Hello.\nBen: Hello, Ana.\nana.ruiz: Bye.")
    run = read_transcript("Clinic 7.txt", anonymise=True)
    assert (run.scenario.topic, run.turns[1].text) == ("A recorded discussion", "Hello, Person A.")


def test_aliases_go_on_past_z():
    assert [alias(n)[7:] for n in (0, 25, 26, 701, 702)] == ["A", "Z", "AA", "ZZ", "AAA"]
