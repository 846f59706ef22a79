import pytest

from folkmoot import deliberate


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
def test_agents_who_only_thank_each_other_are_stopped(reviewed, town, moderator):
    reviewed(["Danke, Ben!", "Gern geschehen.", "Bis bald."], lambda question, _: question == "small_talk")
    run = deliberate(town, moderator=moderator, rounds=50, stop_on="stall")
    assert (run.ended_by, len(run.turns)) == ("stall", 3)


def test_repeats_stall_only_where_that_stop_is_on(reviewed, town):
    reviewed(["The shops in the centre would lose most of their customers."])
    assert deliberate(town).ended_by == "rounds"
    run = deliberate(town, stop_on="stall")
    assert (run.ended_by, len(run.turns)) == ("stall", 4)


def test_a_language_that_the_embeddings_cannot_read_is_no_stall(reviewed, town):
    reviewed(
        [
            "도심을 막으면 가게들은 손님을 많이 잃게 될 것입니다.",
            "아이들이 학교에 걸어갈 때 안전한 길이 꼭 필요합니다.",
            "버스 노선을 먼저 늘리지 않으면 저는 찬성할 수 없습니다.",
            "배달 차량은 아침 열 시 전에 들어와야만 합니다.",
            "작년에 학교 앞에서 세 명의 학생이 다쳤습니다.",
            "셔틀을 운영하는 데에는 해마다 큰 돈이 듭니다.",
        ]
    )
    assert deliberate(town, stop_on="stall").ended_by == "rounds"


def test_failed_turns_are_not_passes(server, town):
    replies = iter([{"kind": "pass", "text": ""}, "", "", "", {"kind": "pass", "text": ""}])
    server.reply = lambda request: next(replies, {"kind": "speech", "text": "Close it."})
    run = deliberate(town, actions=True)
    assert ([turn.kind for turn in run.turns[:3]], run.ended_by) == (["pass"] * 3, "rounds")


@pytest.mark.parametrize("moderator", ["round_robin", "simultaneous"])
def test_consensus_is_checked_once_a_round(reviewed, town, moderator):
    agreed = iter([False, False, True])
    reviewed(answers=lambda question, speech: next(agreed))
    run = deliberate(town, rounds=9, stop_on="consensus", moderator=moderator)
    assert (run.ended_by, len(run.turns), run.usage.calls) == ("consensus", 9, 12)


def test_an_unreadable_answer_is_no_consensus(server, town):
    server.reply = lambda request: "TERMINATE" if request.schema else None
    assert deliberate(town, stop_on="consensus").ended_by == "rounds"
