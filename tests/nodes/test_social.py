"""Actions, the ending rules, and what each sees of the other."""

import pytest

from folkmoot import deliberate
from folkmoot.config.scenarios import set_up
from folkmoot.presets.catalogue import presets

SOCIAL = [name for name in presets("scenarios") if name.startswith("social-")]
BEN = {
    "name": "Ben Okafor",
    "role": "beekeeper",
    "age": 57,
    "gender": "a man",
    "pronouns": "he/him",
    "background": "Sings in a choir.",
    "personality": "Shy.",
    "values": "Thrift.",
    "goal": "Sell the hives.",
    "secret": "Afraid of bees.",
}
ACQUAINTED = {"name", "role", "age", "gender", "pronouns", "background"}


def act(server, town, *kinds, **changes):
    script = iter(kinds)
    server.reply = lambda _: {"kind": next(script, "speech"), "text": "Like so."}
    return deliberate(town, actions=True, turns=20, rounds=20, **changes)


def test_each_kind_of_action_is_recorded_and_shown_as_what_it_is(server, town):
    kinds = ["speech", "gesture", "action", "pass", "leave"]
    run = act(server, town, *kinds)

    assert [turn.kind for turn in run.turns[:5]] == kinds
    assert (
        "Ana Ruiz: Like so.\nBen Okafor (gesture): Like so.\nMei Tanaka (action): Like so.\n"
        "Ana Ruiz (pass):\nBen Okafor (leave): Like so."
    ) in server.requests[5].text
    assert "Ben Okafor" not in {turn.speaker for turn in run.turns[5:]}


@pytest.mark.parametrize(
    ("kinds", "ended_by", "length"),
    [
        ([], "turns", 20),
        (["leave", "speech", "leave"], "left", 3),
        (["speech", "pass", "pass", "pass"], "passes", 4),
        (["pass", "pass", "gesture", "pass", "pass"], "turns", 20),
    ],
)
def test_the_ending_rules(server, town, kinds, ended_by, length):
    run = act(server, town, *kinds)
    assert (run.ended_by, len(run.turns), run.status) == (ended_by, length, "complete")


def test_an_empty_speech_is_asked_for_again(server, town):
    texts = iter([" ", "Hello."])
    server.reply = lambda _: {"kind": "speech", "text": next(texts)}
    assert deliberate(town, actions=True, turns=1).turns[0].text == "Hello."


@pytest.mark.parametrize(
    ("relationship", "known"),
    [
        ("stranger", set()),
        ("name", {"name"}),
        ("acquaintance", ACQUAINTED),
        *((close, ACQUAINTED | {"personality", "values"}) for close in ("friend", "partner", "family")),
    ],
)
def test_what_one_sees_of_the_other_follows_their_relationship(server, town, relationship, known):
    deliberate(town, personas=[BEN, {"name": "Ana"}], relationship=relationship, turns=2)
    bens, anas = ({key for key, fact in BEN.items() if str(fact) in each.text} for each in server.requests)
    assert (bens, anas) == (set(BEN), known)


@pytest.mark.parametrize("actions", [False, True])
def test_a_stranger_is_not_named_by_a_label_that_the_model_adds(server, town, actions):
    server.reply = lambda _: {"kind": "speech", "text": "Ana Ruiz: Hello."} if actions else "Ana Ruiz: Hello."
    assert deliberate(town, relationship="stranger", actions=actions, turns=1).turns[0].text == "Hello."


@pytest.mark.parametrize("preset", [*SOCIAL, "used-car", "poem", "open-chat"])
def test_the_presets_run_and_keep_goals_and_secrets_apart(server, preset):
    run = deliberate(preset, model=server.model, turns=2, closing=False, judges=[])
    first, second = run.scenario.cast

    assert run.status == "complete"
    for private in filter(None, [first.goal, first.secret]):
        assert private in server.requests[0].text
    for private in filter(None, [second.goal, second.secret]):
        assert private not in server.requests[0].text


def test_ten_presets_are_scored_by_the_social_judge():
    judges = [[judge.name for judge in set_up(name).scenario.judges] for name in SOCIAL]
    assert judges == [["measures", "social"]] * 10
