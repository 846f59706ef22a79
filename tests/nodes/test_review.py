import math

import pytest

from folkmoot import deliberate, fork, read_journal
from folkmoot.models.scripted import Raw

EVERYTHING = {"rules": ["give_reasons", "no_repeats"], "stop_on": ["stall", "consensus"], "enforce": True}


def with_probability(yes):
    """A server's answer to `gives_reason`, with its log-probabilities."""
    others = [
        {"token": "yes", "logprob": math.log(yes / 2)},
        {"token": "no", "logprob": math.log((1 - yes) / 2)},
    ]
    pieces = ['{"', "gives", "_reason", '":', ' "', "no", '"}']
    tokens = [{"token": each, "logprob": 0, "top_logprobs": others * (each == "no")} for each in pieces]
    message = {"role": "assistant", "content": "".join(pieces)}
    return Raw({"choices": [{"message": message, "finish_reason": "stop", "logprobs": {"content": tokens}}]})


@pytest.mark.parametrize("moderator", ["round_robin", "responsive", "facilitator"])
def test_all_checks_together_take_at_most_one_call_a_turn(reviewed, town, moderator):
    reviewed()
    run = deliberate(town, moderator=moderator, rounds=4, **EVERYTHING)
    checks = [call for call in read_journal(run.folder) if not call.place.endswith(("speech", "redraft"))]
    summaries = sum(call.place.endswith("remark") for call in checks)
    assert run.ended_by == "rounds"
    assert 12 <= len(checks) - summaries <= len(run.turns)


def test_nothing_is_asked_where_nothing_is_switched_on(town):
    assert deliberate(town, rules=["answer_someone", "final_position"], max_sentences=9).usage.calls == 6


def test_a_review_shares_its_prefix_with_the_next_turn_and_holds_nothing_private(server, reviewed, town):
    reviewed()
    town["personas"][1] |= {"secret": "He sold his car.", "goal": "Stand for mayor."}
    deliberate(town, rules="give_reasons", turns=3)
    review, after = server.requests[3].text, server.requests[4].text
    assert after.startswith(review.partition("\n\nYou moderate")[0])
    assert "Ben Okafor:" in review and "mayor" not in review and "sold" not in review


@pytest.mark.parametrize(("yes", "breaches"), [(0.05, ["give_reasons"]), (0.4, [])])
def test_probabilities_are_read_where_the_server_gives_them(server, town, yes, breaches):
    server.reply = lambda request: with_probability(yes) if request.schema else None
    [turn] = deliberate(town, rules="give_reasons", turns=1).turns
    assert (turn.review, turn.breaches) == ({"gives_reason": yes}, breaches)


def test_a_server_that_refuses_probabilities_is_asked_plainly(server, town, caplog):
    server.reject = ["logprobs"]
    server.reply = lambda request: {"gives_reason": False} if request.schema else None
    [turn] = deliberate(town, rules="give_reasons", turns=1).turns
    assert (turn.review, turn.breaches, caplog.text) == ({"gives_reason": 0}, ["give_reasons"], "")


def test_a_review_that_fails_is_recorded_and_breaks_no_rule(server, town):
    server.reply = lambda request: "Who can say?" if request.schema else None
    run = deliberate(town, turns=3, **EVERYTHING)
    assert all("review" in turn.failures and not turn.failed and not turn.breaches for turn in run.turns)


def test_the_speech_to_compare_with_is_the_likest_or_else_their_own(server, reviewed, town):
    said = ["Shops need drivers.", "Children deserve clean air.", "Buses first.", "Retail wants motorists."]
    reviewed([*said, "Better buses must come first."])
    deliberate(town, rules="no_repeats", turns=5)
    quoted = [each.text.partition(' said: "')[2].partition('"')[0] for each in server.requests if each.schema]
    assert quoted[-2:] == [said[0], said[2]]


def test_an_edited_turn_loses_its_review(reviewed, town):
    reviewed()
    run = fork(deliberate(town, rules="give_reasons"), at=2, edit={2: "No."})
    assert [bool(turn.review) for turn in run.turns[:3]] == [True, False, True]
