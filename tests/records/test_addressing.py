import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkmoot.records.addressing import addresses, named_in
from folkmoot.records.turn import PublicTurn

NAMES = [
    "Ana Ruiz",
    "Ben Ruiz",
    "May Chen",
    "Will Okafor",
    "Dr. José Díaz",
    "王芳",
    "Ольга",
    "Person A",
    "Agent1",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thanks, Ben and Ana.", ["Ben Ruiz", "Ana Ruiz"]),
        ("Ruiz said so in his analysis of bananas.", []),
        ("May I ask? Will you go in May? It may be that we will.", []),
        ("May, is that so? I side with Will.", ["May Chen", "Will Okafor"]),
        ("Will's idea is good.", ["Will Okafor"]),
        ("As Dr Diaz and jose, too, know.", ["Dr. José Díaz"]),
        ("Ben Franklin said so.", []),
        ("我不同意王芳的看法。", ["王芳"]),
        ("Ольга права.", ["Ольга"]),
        ("Give a person a chance, Agent12.", []),
        ("Person A and Agent 1 agree.", ["Person A", "Agent1"]),
    ],
)
def test_names(text, expected):
    assert named_in(text, NAMES) == expected


def heard(text):
    turns = [PublicTurn(1, 1, "Ana Ruiz", "speech", "Hello."), PublicTurn(2, 1, "May Chen", "speech", text)]
    return addresses(turns, NAMES, last=1)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I agree with Ana, but Ben is wrong.", {"Ana Ruiz": False, "Ben Ruiz": True}),
        ("I hear Ben, but rents are rising.", {"Ben Ruiz": True}),
        ("Thank you, Ben. However, rents are rising.", {"Ben Ruiz": True}),
        ("While I appreciate Ben's point, rents are rising.", {"Ben Ruiz": True}),
        (
            "I couldn't agree more with Ben. I don't disagree with Ana.",
            {"Ben Ruiz": False, "Ana Ruiz": False},
        ),
        ("Ben is not only kind but wise.", {"Ben Ruiz": False}),
        ("I disagree.", {"Ana Ruiz": True}),
        ("What do you propose?", {"Ana Ruiz": False}),
        ("Rents are rising, but wages are not.", {}),
        ("I am May Chen.", {}),
    ],
)
def test_who_is_challenged(text, expected):
    assert {address.to: address.challenges for address in heard(text)} == expected


@given(st.text(), st.lists(st.text(min_size=1), max_size=4))
def test_any_text_and_names_can_be_read(text, names):
    assert set(named_in(text + " ".join(names), names)) <= set(names)
