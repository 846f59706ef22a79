import pytest

from folkmoot import deliberate

FIRST = "The shops would lose their customers, because people drive."
GOOD = "Ana, children need it because the school gate is dangerous."
BARE = "Close it now."
REWORDED = "Without motorists, downtown retail has no trade."
CASES = [
    ({"rules": ["give_reasons"]}, BARE, "give_reasons", "Give a reason"),
    ({"rules": ["answer_someone"]}, BARE, "answer_someone", "name them"),
    ({"rules": ["no_repeats"]}, FIRST, "no_repeats", "Do not repeat"),
    ({"rules": ["no_repeats"]}, REWORDED, "no_repeats", "Do not repeat"),
    ({"max_sentences": 1}, "Close it. Do it now.", "max_sentences", "at most 1 sentence"),
]


def understanding(question, speech):
    return {"gives_reason": speech != BARE, "same_point": speech == REWORDED}.get(question)


@pytest.mark.parametrize(("rule", "draft", "breach", "stated"), CASES)
def test_a_breach_is_recorded_without_enforcement(server, reviewed, town, rule, draft, breach, stated):
    reviewed([FIRST, draft], understanding)
    first, second = deliberate(town, turns=2, **rule).turns
    assert stated in server.requests[0].text
    assert (first.breaches, second.breaches, second.text) == ([], [breach], draft)


@pytest.mark.parametrize(("rule", "draft", "breach", "stated"), CASES)
def test_an_enforced_breach_goes_back_in_private(server, reviewed, town, rule, draft, breach, stated):
    reviewed([FIRST, draft, GOOD, "Ben, buses matter because they carry most commuters."], understanding)
    turn = deliberate(town, turns=3, enforce=True, **rule).turns[1]
    assert (turn.first_draft, turn.text, turn.breaches) == (draft, GOOD, [breach])
    assert turn.remaining_breaches == []
    [redraft] = [request.text for request in server.requests if "first try" in request.text]
    assert f'"{draft}"' in redraft
    assert not any(
        f"Ben Okafor: {draft}" in each.text for each in server.requests if "You are Mei" in each.text
    )


def test_a_draft_goes_back_only_once(reviewed, town):
    reviewed([BARE], understanding)
    run = deliberate(town, rules="give_reasons", enforce=True, turns=1)
    assert (run.usage.calls, run.turns[0].remaining_breaches) == (3, ["give_reasons"])


def test_a_reason_needs_no_english_cue_word(reviewed, town):
    reviewed(["Ich bin dafür, weil uns sonst 140.000 Euro fehlen.", "Five staff cannot cover seven days."])
    run = deliberate(town, rules="give_reasons", enforce=True, turns=2)
    assert [turn.breaches for turn in run.turns] == [[], []]


def test_only_the_last_round_asks_where_speakers_stand(server, town):
    deliberate(town, rules="final_position")
    assert ["that has changed" in request.text for request in server.requests] == [False] * 3 + [True] * 3
