import pytest

from folkmoot import deliberate

FIRST = "The shops would lose their customers, because people drive."
GOOD = "Ana, children need it because the school gate is dangerous."
CASES = [
    ({"rules": ["give_reasons"]}, "Close it now.", "give_reasons", "Give a reason"),
    ({"rules": ["answer_someone"]}, "Close it now.", "answer_someone", "name them"),
    ({"rules": ["no_repeats"]}, FIRST, "no_repeats", "Do not repeat"),
    ({"max_sentences": 1}, "Close it. Do it now.", "max_sentences", "at most 1 sentence"),
]


def script(server, *replies):
    replies = iter(replies)
    server.reply = lambda request: next(replies)


@pytest.mark.parametrize(("rule", "draft", "breach", "stated"), CASES)
def test_a_breach_is_recorded_without_enforcement(server, town, rule, draft, breach, stated):
    script(server, FIRST, draft)
    first, second = deliberate(town, turns=2, **rule).turns
    assert stated in server.requests[0].text
    assert (first.breaches, second.breaches, second.text) == ([], [breach], draft)


@pytest.mark.parametrize(("rule", "draft", "breach", "stated"), CASES)
def test_an_enforced_breach_goes_back_in_private(server, town, rule, draft, breach, stated):
    script(server, FIRST, draft, GOOD, "Ben, buses matter because they carry most commuters.")
    turn = deliberate(town, turns=3, enforce=True, **rule).turns[1]
    assert (turn.first_draft, turn.text, turn.breaches, turn.remaining_breaches) == (
        draft,
        GOOD,
        [breach],
        [],
    )
    assert f"Ben Okafor: {draft}" not in server.requests[3].text


def test_a_draft_goes_back_only_once(server, town):
    server.reply = lambda request: "Close it."
    run = deliberate(town, rules="give_reasons", enforce=True, turns=1)
    assert (run.usage.calls, run.turns[0].remaining_breaches) == (2, ["give_reasons"])


def test_only_the_last_round_asks_how_positions_changed(server, town):
    deliberate(town, rules="final_position")
    assert ["position has changed" in request.text for request in server.requests] == [False] * 3 + [True] * 3
