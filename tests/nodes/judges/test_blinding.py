import pytest

from folkmoot import Run, Scenario
from folkmoot.nodes.judges.blinding import Blinded

NAMES = ["Ana Ruiz", "Will Green", "Ben Okafor", "Ben Ito", "田中"]


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Ana's plan is Ms Ruiz's.", "Speaker A's plan is Ms Speaker A's."),
        ("Will we get a Green Paper in Anatolia?", "Will we get a Green Paper in Anatolia?"),
        ("I agree with Will.", "I agree with Speaker B."),
        ("Ben Ito answered Okafor.", "Speaker D answered Speaker C."),
        ("田中さんに賛成です。", "Speaker Eさんに賛成です。"),
        ("I am 70 per cent certain that 70% drive.", "I am […] certain that 70% drive."),
        ("My conviction is at 20%.", "My conviction […]."),
    ],
)
def test_names_and_conviction_are_hidden_and_other_words_kept(said, shown):
    run = Run(scenario=Scenario(topic="Cars", personas=[{"name": name} for name in NAMES]))
    assert Blinded(run).hide(said) == shown
