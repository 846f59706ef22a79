import asyncio

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import Command

from folkmoot import FolkmootError, build_deliberation, deliberate, record_of
from folkmoot.engine.people import pick

NAMES = ["Ana Ruiz", "Ben Okafor", "Ben Li", "Smith, John"]


class Typist:
    """Gives its answers in order, then leaves."""

    def __init__(self, *answers):
        self.answers, self.asked = list(answers), []

    def __call__(self, question):
        self.asked.append(question["text"])
        if not self.answers:
            raise EOFError
        return self.answers.pop(0)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("ana", [0]), ("2 1", [1, 0]), ("3., okafor,", [2, 1]), ("smith, john", [3]), ("1 > 1 > 2", [0, 1])],
)
def test_picking_from_a_list(typed, expected):
    assert pick(typed, NAMES) == [NAMES[place] for place in expected]


@pytest.mark.parametrize("typed", ["Ben", "0", "5", "Zoe", "", ",", "?"])
def test_an_unclear_pick_is_refused(typed):
    with pytest.raises(ValueError, match=r"could be|list"):
        pick(typed, NAMES)


def test_a_person_moderates(town):
    typist = Typist("Zoe", "mei: What about buses?", "/whisper 1: Be brief.", "/quit", "all", "/end")
    run = deliberate(town, moderator="human", ask=typist)
    assert [turn.speaker[:3] for turn in run.turns] == ["Mod", "Mei", "Ana", "Ana", "Ben", "Mei"]
    assert (run.turns[0].text, run.turns[2].nudge) == ("What about buses?", "Be brief.")
    assert "'Zoe' is not on the list" in typist.asked[1]
    assert run.ended_by == "moderator"


def test_a_person_moderates_another_plays_and_both_come_back_later(server, town):
    town["personas"][1]["human"] = True
    town |= {"moderator": "human", "rounds": 1}
    with pytest.raises(FolkmootError, match="Left while waiting for Ben Okafor"):
        deliberate(town, out="run", ask=Typist("", "Ben: Your view?"))
    run = deliberate(town, out="run", ask=Typist("", "Close it.", ""))
    assert [turn.text for turn in run.turns[1:3]] == ["Your view?", "Close it."]
    assert [turn.human for turn in run.turns if turn.kind == "speech"] == [False, True, False]
    assert len(server.requests) == 2


def test_a_person_is_polled_before_the_discussion_and_votes_after_it(town):
    town["personas"][0]["human"] = True
    typist = Typist("open", "I have my doubts.", "close", "trial, close")
    options = ["Close it", "Keep it open", "A trial"]
    run = deliberate(town, rounds=1, options=options, decision="ranked", poll=True, ask=typist)
    assert "before any discussion" in typist.asked[0]
    assert run.decision.moved["Ana Ruiz"] == ("Keep it open", "Close it")
    assert run.decision.ballots[0].ranking == ["A trial", "Close it"]


def test_a_person_gives_one_vote_or_abstains(town):
    town["personas"][0]["human"] = True
    typist = Typist("14, 18", "/abstain")
    run = deliberate(town, rounds=0, options=[14, 18], decision="majority", ask=typist)
    assert "only one" in typist.asked[1]
    assert run.decision.abstentions == 1


def test_people_take_part_through_checkpoints_across_restarts(server, town):
    town["personas"][0]["human"] = town["personas"][1]["human"] = True
    town |= {"moderator": "human", "turns": 2, "decision": "mediated"}
    answers = ["Zoe", "1, 3: Welcome.", "Keep it open.", "Stay open.", "Close it.", "1 2", "3"]
    answers += ["Too vague.", "", "object", "object: It costs too much.", "accept"]

    async def sitting(given):
        async with AsyncSqliteSaver.from_conn_string("threads.db") as saver:
            graph = build_deliberation(town, checkpointer=saver)
            return await graph.ainvoke(given, {"configurable": {"thread_id": "1"}})

    state = asyncio.run(sitting({}))
    for answer in answers:
        assert "__interrupt__" in state
        state = asyncio.run(sitting(Command(resume=answer)))
    run = record_of(state)
    assert run.status == "complete"
    assert [turn.text for turn in run.turns[:2]] == ["Welcome.", "Keep it open."]
    assert [len(ballot.ranking) for ballot in run.decision.cast()] == [2, 1, 3]
    assert run.decision.said("minority")[0].text == "It costs too much."
    assert run.usage.calls == len(server.requests) == 9


def test_memory_is_indexed_once_however_often_a_person_is_asked(town, monkeypatch):
    opened = []
    monkeypatch.setattr("folkmoot.memory.sources.load_sources", lambda scenario: opened.append(1) or [])
    run = deliberate(town, moderator="human", memory=True, window=100, ask=lambda question: "")
    assert run.turns[-1].recalled
    assert len(opened) == 1


def test_two_people_and_a_model_speak_at_once(server, town):
    town["personas"][0]["human"] = town["personas"][2]["human"] = True
    town |= {"moderator": "simultaneous", "rounds": 1}
    run = deliberate(town, ask=Typist("One.", "Three."))
    assert [turn.text for turn in run.turns[::2]] == ["One.", "Three."]

    graph, thread = (
        build_deliberation(town, checkpointer=InMemorySaver()),
        {"configurable": {"thread_id": "1"}},
    )
    states = [graph.invoke(given, thread) for given in ({}, Command(resume="One."), Command(resume="Three."))]
    assert states[-1]["turns"] == run.turns
