import pytest

from folkmoot import Run, Scenario, Turn, judge
from folkmoot.nodes.judges.blinding import Blinded

NAMES = [
    "Ana Ruiz",
    "Will Green",
    "Ben Okafor",
    "Ben Ito",
    "田中",
    "Bill Esterson",
    "Product Designer",
    "Teacher",
    "Speaker",
]


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Ana's plan is Ms Ruiz's.", "Speaker A's plan is Speaker A's."),
        ("Ask señora Ruiz, Mr. Green or Ben.", "Ask Speaker A, Speaker B or [name]."),
        ("Ben Franklin and Anna met in Green Park.", "Ben Franklin and Anna met in Green Park."),
        ("The Public Office (Accountability) Bill.", "The Public Office (Accountability) Bill."),
        ("Bill has read a new Bill.", "Speaker F has read a new Bill."),
        ("Product design, says Product Designer.", "Product design, says Speaker G."),
        ("**Will**, thank you.", "**Speaker B**, thank you."),
        ("Teacher is right.", "Speaker H is right."),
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


def with_turns(*turns, **fields):
    scenario = Scenario(topic="Cars", personas=[{"name": name} for name in NAMES[:3]])
    turns = [Turn(id=n + 1, round=1, speaker=NAMES[n], kind=k, text=t) for n, (k, t) in enumerate(turns)]
    return Run(scenario=scenario, turns=turns, status="complete", **fields)


def test_a_stage_direction_is_neither_judged_nor_measured():
    turns = [("speech", "We wait."), ("action", "rose—"), ("speech", "So do we.")]
    assert len(Blinded(with_turns(*turns)).lines) == 3  # a persona's action is theirs
    run = with_turns(*turns, imported_from="hansard", simulated=False)
    assert Blinded(run).ids([1, 2]) == [1, 3]
    counted = {s.subject: s.value for s in judge(run).scores if s.dimension == "turns"}
    assert counted == {None: 2, "Ana Ruiz": 1, "Ben Okafor": 1}


def test_a_reflection_has_no_pass_to_cite():
    run = with_turns(("speech", "We wait."), ("pass", ""), ("speech", "So do we."))
    assert Blinded(run, named=True).ids([1, 2]) == [1, 3]
