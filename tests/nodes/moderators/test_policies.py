from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkmoot import deliberate
from folkmoot.config.plugins import MODERATORS

LINES = [
    "Ana, you are wrong about the parking.",
    "Ben, what would the buses cost?",
    "Thank you, Ana!",
    "Thank you, Ben!",
    "I agree with Mei.",
    "Closing the centre to cars would make the streets much safer for children.",
    "My favourite recipe for bread uses rye flour and a very hot oven.",
    "/pass",
]
scripts = st.lists(st.sampled_from(LINES), min_size=1, max_size=12)


def speakers(turns):
    return [turn.speaker for turn in turns if turn.kind != "moderator"]


def following(script):
    return lambda name, number: script[number % len(script)]


@pytest.mark.parametrize("moderator", ["round_robin", "simultaneous", "random", "responsive", "facilitator"])
@given(script=scripts, size=st.integers(1, 7), rounds=st.integers(0, 6), seed=st.integers(0, 99))
def test_every_run_ends_nobody_starves_and_remarks_are_capped(play, moderator, script, size, rounds, seed):
    turns, ended_by = play(following(script), size, moderator=moderator, rounds=rounds, seed=seed)
    order = speakers(turns)
    assert (ended_by, len(order)) == ("rounds", size * rounds)
    assert all(len(set(order[at : at + 2 * size])) == size for at in range(len(order) - 2 * size + 1))
    remarks = [turn.kind == "moderator" for turn in turns]
    assert 5 * sum(remarks) <= len(turns)
    assert all(sum(remarks[at : at + 5]) <= 1 for at in range(len(turns)))


@pytest.mark.parametrize("moderator", ["simultaneous", "random", "responsive", "facilitator"])
@given(script=st.lists(st.sampled_from([*LINES, "/leave"]), min_size=1, max_size=12), size=st.integers(2, 6))
def test_who_left_is_never_called(play, moderator, script, size):
    turns, ended_by = play(following(script), size, moderator=moderator, actions=True)
    assert ended_by in ("rounds", "left", "passes")
    for place, turn in enumerate(turns):
        assert turn.kind != "leave" or turn.speaker not in speakers(turns[place + 1 :])


@pytest.mark.parametrize("hidden", [{}, {"relationship": "stranger"}, {"perspective": "isolated"}])
@pytest.mark.parametrize("moderator", MODERATORS.built_in)
def test_every_policy_completes(server, town, moderator, hidden):
    run = deliberate(town, moderator=moderator, ask=lambda question: "", **hidden)
    assert run.status == "complete"
    assert len(speakers(run.turns)) == 6
    assert set(speakers(run.turns)) <= {"Ana Ruiz", "Ben Okafor", "Mei Tanaka"}
    assert run.usage.calls == 6 or moderator in ("free", "facilitator")
    if "relationship" in hidden:
        assert not any("Ana" in request.text and "Ben" in request.text for request in server.requests)


def test_random_follows_the_seed(play):
    first, again, other = (
        speakers(play(following(["Yes."]), 5, moderator="random", seed=seed)[0]) for seed in (1, 1, 2)
    )
    assert first == again != other
    assert all(a != b for a, b in pairwise(first))


def test_responsive_puts_a_challenge_before_a_mention(play):
    script = ["Ben has a point. Omar, you are wrong about the buses.", "They run late.", "They do."]
    turns, _ = play(following(script), 5, moderator="responsive", turns=4)
    assert speakers(turns) == ["Ana", "Omar", "Ben", "Mei"]


def test_responsive_lets_everyone_open_and_says_why_it_picked(play):
    script = [
        "Ben, you are wrong.",
        "Ana, you are wrong.",
        "I like trains.",
        "Ben has a point.",
        "Yes.",
        "No.",
    ]
    turns, _ = play(following(script), 4, moderator="responsive", turns=7)
    assert [(turn.speaker, turn.trigger) for turn in turns] == [
        *[("Ana", "opening"), ("Ben", "challenged"), ("Mei", "opening"), ("Omar", "opening")],
        *[("Ana", "challenged"), ("Ben", "named"), ("Mei", "waiting")],
    ]


def test_responsive_puts_a_closing_question_before_a_challenge(play):
    script = ["Yes.", "No.", "Ana, you are wrong about the vans. Ben, what would the buses cost?"]
    turns, _ = play(following(script), moderator="responsive", turns=4)
    assert (turns[3].speaker, turns[3].trigger) == ("Ben", "asked")


def test_a_speaker_is_told_why_they_were_called(server, town):
    server.reply = lambda request: "Mei, you are wrong about the buses."
    assert deliberate(town, moderator="responsive", turns=2).usage.calls == 2
    assert ["because you were challenged" in request.text for request in server.requests] == [False, True]


def test_responsive_knows_strangers_by_their_labels(play):
    turns, _ = play(following(["Speaker C, why?"]), moderator="responsive", relationship="stranger", turns=2)
    assert speakers(turns) == ["Ana", "Mei"]


def test_free_follows_the_model(server, town):
    wanted = iter(["**Mei Tanaka** ", "ben", "<think>Mei Tanaka?</think>Ana Ruiz"])
    server.reply = lambda request: next(wanted) if request.schema else None
    run = deliberate(town, moderator="free", rounds=1)
    assert speakers(run.turns) == ["Mei Tanaka", "Ben Okafor", "Ana Ruiz"]


@pytest.mark.parametrize("answer", ["TERMINATE", ""])
def test_a_selector_that_gives_no_name_neither_ends_the_run_nor_loses_a_turn(server, town, answer):
    server.reply = lambda request: answer if request.schema else None
    run = deliberate(town, moderator="free", rounds=1)
    assert (run.ended_by, speakers(run.turns)) == ("rounds", ["Ana Ruiz", "Ben Okafor", "Mei Tanaka"])
    assert {turn.trigger for turn in run.turns} == {"no_pick"}


def test_a_selector_cannot_choose_the_same_speakers_for_ever(server, town):
    def first_in_the_alphabet(request):
        if request.schema:
            return {"next_speaker": min(request.schema["properties"]["next_speaker"]["enum"])}
        return None

    server.reply = first_in_the_alphabet
    run = deliberate(town, moderator="free", rounds=4)
    assert speakers(run.turns)[:9] == ["Ana Ruiz", "Ben Okafor"] * 4 + ["Mei Tanaka"]
    assert run.turns[8].trigger == "silent"


def test_free_asks_no_model_when_there_is_no_choice(town):
    run = deliberate(town, moderator="free", personas=town["personas"][:2], rounds=3)
    assert run.usage.calls == 6 + 1
