"""The ordinary moves of a LangGraph user, each on a built graph and through `langgraph dev`'s API."""

import pytest

from folkmoot import record_of
from folkmoot.models.scripted import Completion


def checkpoint(thread, turns, before="moderate"):
    return next(
        at
        for at, values, following in thread.history()
        if following == [before] and len(values["turns"]) == turns
    )


def speakers(run):
    return "".join(turn.speaker[0] for turn in run.turns)


@pytest.fixture
def finished(user):
    """A thread of six turns, whose requests are forgotten."""
    thread = user.open("plain")
    thread.first = record_of(thread.run({}))
    user.server.requests.clear()
    return thread


def test_a_fork_takes_the_contexts_moderator_and_says_so(user, finished):
    run = record_of(finished.run(at=checkpoint(finished, 2), context={"moderator": "simultaneous"}))

    assert (speakers(run), run.scenario.moderator.name) == ("ABABMA", "simultaneous")
    assert [dict(each) for each in run.amendments] == [
        {"at": 2, "key": "moderator", "before": "round_robin", "after": "simultaneous"}
    ]
    assert run.turns[:2] == finished.first.turns[:2]


@pytest.mark.parametrize("whole", [True, False])
def test_an_edited_turn_is_replaced_and_later_prompts_hold_it(user, finished, whole):
    old, at = finished.first.turns[1], checkpoint(finished, 3)
    edit = (old.model_dump() if whole else {"id": 2}) | {"text": "Trams are the answer."}
    run = record_of(finished.run(at=finished.edit({"turns": [edit]}, at)))

    assert [(turn.id, turn.edited) for turn in run.turns] == [(n, n == 2) for n in range(1, 7)]
    assert len(user.server.requests) == 3
    assert all(
        "Ben: Trams are the answer." in r.text and old.text not in r.text for r in user.server.requests
    )
    ends = [record_of(values).turns for _, values, following in finished.history() if not following]
    assert ends == [run.turns, finished.first.turns]
    assert record_of(finished.run(at=at)).turns == finished.first.turns


@pytest.mark.parametrize("whole", [True, False])
def test_an_edited_scenario_applies(user, finished, whole):
    edit = (finished.first.scenario.model_dump(mode="json") if whole else {}) | {
        "topic": "Trams?",
        "rounds": 3,
    }
    run = record_of(finished.run(at=finished.edit({"scenario": edit}, checkpoint(finished, 3))))

    assert (run.scenario.topic, len(run.turns), run.status) == ("Trams?", 9, "complete")
    assert [(each.at, each.key) for each in run.amendments] == [(3, "topic"), (3, "rounds")]
    assert all("The topic: Trams?" in request.text for request in user.server.requests)


def test_an_edit_outlasts_a_context_that_stays_the_same(user):
    thread = user.open("plain")
    thread.run({}, context={"rounds": 1}, interrupt_before=["close"])
    thread.edit({"scenario": {"rounds": 2}})
    assert len(record_of(thread.run(context={"rounds": 1})).turns) == 6


def test_an_edit_after_the_end_is_no_record_until_it_has_been_judged(user):
    thread = user.open("plain")
    thread.run({}, context={"judges": ["measures"]})
    thread.edit({"turns": [{"id": 1, "text": "word " * 1000}], "scenario": {"topic": "Trams?"}})
    waiting = record_of(thread.history()[0][1])
    assert (waiting.status, waiting.scores, waiting.scenario.topic[:6]) == ("incomplete", [], "Should")

    run = record_of(thread.run())
    assert run.status == "complete"
    assert next(s.value for s in run.scores if (s.dimension, s.subject) == ("share_of_floor", "Ana")) > 0.8


def test_an_edited_move_gives_that_speaker_the_floor(user):
    thread = user.open("plain")
    thread.run({}, interrupt_before=["take_turns"])
    thread.edit({"move": {"speakers": ["mei"], "remark": "Buses first."}})
    assert speakers(record_of(thread.run())) == "MMABMAB"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"move": {"speakers": ["Zoe"]}}, "'Zoe', who is not at the table"),
        ({"scenario": {"moderator": "facilitater"}}, "Did you mean 'facilitator'"),
        ({"scenario": {"moderator": "mine.py:policy"}}, "never runs code"),
        ({"turns": [{"speaker": "Zoe", "text": "Hello."}]}, "'Zoe' has a turn, but is not a persona"),
    ],
)
def test_a_wrong_edit_is_explained(user, edit, message):
    thread = user.open("plain")
    thread.run({}, interrupt_before=["take_turns"])
    thread.edit(edit)
    with pytest.raises(Exception, match=message):
        thread.run()


@pytest.mark.parametrize("edit", [{"turns": [{"text": "Whose?"}]}, {"scenario": {"round": 3}}, {"move": 7}])
def test_an_edit_that_is_refused_leaves_the_thread_whole(user, edit):
    thread = user.open("plain")
    thread.run({}, interrupt_before=["take_turns"])
    with pytest.raises(Exception):  # noqa: B017 (the server has errors of its own)
        thread.edit(edit)
    thread.run()
    assert speakers(record_of(thread.history()[0][1])) == "ABMABM"


def test_each_branch_of_a_capped_run_has_its_own_spending(user):
    thread, cap = user.open("plain"), {"max_calls": 4, "moderator": "human"}
    thread.run({}, context=cap)
    for _ in range(3):
        thread.run(resume="1")
    run = record_of(thread.run(at=checkpoint(thread, 1), context={"moderator": "round_robin"}))

    assert (len(run.turns), run.usage.calls, run.ended_by) == (4, 4, "max_calls")
    assert len(user.server.requests) == 6


def test_a_context_and_starting_turns_apply_on_a_new_thread_and_a_used_one(user):
    thread = user.open("plain")
    for text in ("Cars bring trade.", "Cars bring noise."):
        user.server.requests.clear()
        run = record_of(thread.run({"turns": [{"speaker": "Ben", "text": text}]}, context={"rounds": 1}))
        assert (speakers(run), run.usage.calls, run.amendments) == ("BAM", 2, [])
        assert all(f"Ben: {text}" in request.text for request in user.server.requests)
    assert speakers(record_of(thread.run({}))) == "ABMABM"


def test_a_node_added_to_the_builder_runs_with_their_scenario(user):
    run = record_of(user.open("extended").run({}))
    assert (speakers(run), run.turns[-1].text) == ("ABMABMC", "6 turns.")
    assert run.status == "complete"


def test_a_policy_that_interrupts_pauses_and_pays_once(user):
    thread = user.open("asking")
    paused = thread.run({})
    assert "Who is next?" in str(paused["__interrupt__"])
    assert record_of(paused).status == "incomplete"
    thread.run(resume="Mei")
    run = record_of(thread.run(resume="Ben"))
    assert (speakers(run), run.usage.calls, len(user.server.requests)) == ("MB", 4, 4)


def test_compiled_graphs_serve_as_policy_strategy_and_judge(user):
    run = record_of(user.open("of_graphs").run({}))
    assert speakers(run) == "BBB"
    assert list(run.turns[0].reasoning) == ["bdi", "python:<lambda>", "python:doubt"]
    assert "Ben may be wrong." in user.server.requests[-1].text
    assert [score.value for score in run.scores if score.judge == "tally"] == [3]


def test_an_edit_after_the_vote_has_it_taken_again(user):
    thread = user.open("plain")
    thread.run({}, context={"decision": "majority"}, interrupt_before=["judge"])
    thread.edit({"turns": [{"id": 1, "text": "Trams are the answer."}]})
    user.server.requests.clear()
    assert record_of(thread.run()).status == "complete"
    assert user.server.requests and all("Trams are the answer." in r.text for r in user.server.requests)


def test_a_thread_that_is_used_again_forgets_its_topic(user):
    thread = user.open("plain")
    topics = [record_of(thread.run(given)).scenario.topic for given in ({"topic": "Trams?"}, {})]
    assert topics == ["Trams?", "Should the town centre close to cars?"]


def test_tools_and_agents_take_their_turns(user):
    call = Completion(None, tool_calls=[("buses", {"hour": 8})])
    user.server.reply = lambda request: call if request.tools and "Six buses" not in request.text else None
    turns = record_of(user.open("of_graphs").run({}, context={"moderator": "simultaneous"})).turns
    assert turns[0].tool_calls[0].result == "Six buses."
    assert turns[2].text == "Pieces of eight."
