from itertools import cycle

import pytest

from folkmoot import deliberate


def saying(*lines):
    script = cycle(lines)
    return lambda request: next(script)


@pytest.mark.parametrize(
    ("changes", "ended_by", "taken"),
    [
        ({}, "rounds", 6),
        ({"rounds": 0}, "rounds", 0),
        ({"turns": 4}, "turns", 4),
        ({"max_calls": 2}, "max_calls", 2),
        ({"max_cost": 1e-9}, "max_cost", 1),
    ],
)
def test_the_record_names_the_stop(town, changes, ended_by, taken):
    run = deliberate(town, **changes)
    assert (run.status, run.ended_by, len(run.turns)) == ("complete", ended_by, taken)


def test_a_finished_run_is_extended_and_keeps_its_turns(server, town):
    first = deliberate(town, out="run")
    longer = deliberate(town, out="run", rounds=3)
    assert longer.turns[:6] == first.turns
    assert len(longer.turns) == len(server.requests) == 9


@pytest.mark.parametrize("moderator", ["round_robin", "responsive", "facilitator"])
def test_agents_who_only_thank_each_other_are_stopped(server, town, moderator):
    server.reply = saying("Thank you, Ben!", "You're welcome, Ana. Have a great day!", "Thanks, you too.")
    run = deliberate(town, moderator=moderator, rounds=50, stop_on="stall")
    assert (run.ended_by, len(run.turns)) == ("stall", 3)


def test_repeats_stall_only_where_that_stop_is_on(server, town):
    server.reply = saying("The shops in the centre would lose most of their customers.")
    assert deliberate(town).ended_by == "rounds"
    run = deliberate(town, stop_on="stall")
    assert (run.ended_by, len(run.turns)) == ("stall", 4)


def test_haggling_is_no_stall(server, town):
    server.reply = saying("5,000.", "No, 4,000.", "4,800.", "Thanks, but 4,200.", "4,600.", "4,400.")
    assert deliberate(town, stop_on="stall").ended_by == "rounds"


def test_consensus_is_checked_once_a_round(server, town):
    readings = iter([(["Ana Ruiz"], True), ([], False), ([], True)])

    def reply(request):
        if not request.schema:
            return None
        holding_out, agreed = next(readings)
        return {"leading_answer": "Close it.", "not_yet_agreed": holding_out, "everyone_agrees": agreed}

    server.reply = reply
    run = deliberate(town, rounds=9, stop_on="consensus")
    assert (run.ended_by, len(run.turns), run.usage.calls) == ("consensus", 9, 12)


def test_an_unreadable_answer_is_no_consensus(server, town):
    server.reply = lambda request: "TERMINATE" if request.schema else None
    assert deliberate(town, stop_on="consensus").ended_by == "rounds"
