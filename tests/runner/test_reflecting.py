import asyncio
from functools import partial
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from folkmoot import FolkmootError, InputError, deliberate, load
from folkmoot.graphs.reflection import build_reflection, graph
from folkmoot.records.reflection import VALUES
from folkmoot.runner import reflecting

MEETING = """\
Ana Ruiz: Cameras in the square would keep children safe.
Ben Okafor: I do not want to be watched on my way to work.
Ben Ito: Let each street decide.
Ana Ruiz: We all want a square where people feel at home.
"""


@pytest.fixture
def reflect(server, monkeypatch):
    Path("meeting.txt").write_text(MEETING)
    monkeypatch.setenv("FOLKMOOT_MODEL", server.model)
    return partial(reflecting.reflect, "meeting.txt", out="out", judge_check=False)


def satisfied_at(number):
    def reply(request):
        if request.schema and "satisfied" in request.schema["properties"]:
            return {"answer": "I had not seen that.", "satisfied": request.text.count("\nGuide: ") == number}
        return None

    return reply


@pytest.mark.parametrize(
    ("turns", "content", "answers", "calls"), [(1, 1, 0, 3), (4, 2, 2, 6), (4, 9, 4, 10)]
)
def test_it_ends_on_satisfaction_or_at_its_limit(reflect, server, turns, content, answers, calls):
    server.reply = satisfied_at(content)
    run = reflect("ana", turns=turns)
    [found] = run.reflections
    assert (found.speaker, found.complete, found.self_rated) == ("Ana Ruiz", True, True)
    assert sum(bool(each.answer) for each in found.exchanges) == answers and run.usage.calls == calls
    assert [each.dimension for each in found.ratings] == [*found.values, "contention"]
    assert all(1 <= each.value <= 10 and each.reason for each in found.ratings)
    for request in server.requests:
        assert all(definition in request.text for definition in VALUES.values())
        assert [request.body[key] for key in ("temperature", "top_k", "min_p")] == [0.3, 40, 0.05]
    assert reflect("Ana Ruiz", turns=turns) == run and len(server.requests) == calls


def test_the_judges_model_plays_the_speaker_once_it_has_passed(reflect, competent, server):
    [found] = reflect("Ana", judge_model="openai:rater", judge_check=True, turns=2).reflections
    assert (found.check, found.rater, found.self_rated) == ("passed", "openai:rater", False)
    playing = {request.model for request in competent.others if "You are Ana Ruiz" in request.text}
    assert playing == {"rater"} and found.mean is not None


def test_a_rater_that_fails_gives_no_ratings(reflect):
    [found] = reflect("Ana", judge_check=True).reflections
    assert (found.check, found.mean, found.complete) == ("failed", None, True) and found.exchanges
    assert [each.value for each in found.ratings] == [None] * 5 and "--judge-model" in found.note


def test_invented_quotes_and_wild_ratings_are_left_out(reflect, server):
    def reply(request):
        answer = server.default(request)
        if "Map the discussion" in request.text:
            for kind in ("values", "contention", "consensus"):
                answer[kind]["points"][0]["quotes"] = [{"speaker": "Ben Okafor", "quote": "on my way"}]
        elif "Rate that conversation" in request.text:
            answer["privacy"]["score"] = 11
        return answer

    server.reply = reply
    [found] = reflect("Ana", turns=1).reflections
    assert {each.kind for each in found.map} == {
        "value",
        "contention",
        "consensus",
    } and "5 points" in found.note
    assert {(*each.turns, each.quotes[0].text) for each in found.map} == {
        (2, said := MEETING.splitlines()[1][12:])
    }
    assert f">{said}</p>\n<cite>" in Path("out/report.html").read_text()
    assert [each.dimension for each in found.ratings if each.value is None] == [
        "privacy"
    ] and found.mean is None


def test_one_map_serves_every_speaker_and_the_seed_shuffles_the_values(reflect, server):
    reflect("Ana", turns=1)
    run = reflect("Okafor", turns=1)
    assert sum("Map the discussion" in request.text for request in server.requests) == 1
    for seed in range(3):
        run = reflect("Ana", turns=1, seed=seed)
    assert len(run.reflections) == 5 and len({tuple(each.values) for each in run.reflections}) > 1


def test_values_of_ones_own(reflect, server):
    [found] = reflect("Ana", values={"thrift": "wasting nothing", "privacy": None}, turns=1).reflections
    assert found.values == {"thrift": "wasting nothing", "privacy": VALUES["privacy"]}
    assert len(found.ratings) == 3 and not any("autonomy" in request.text for request in server.requests)


@pytest.mark.parametrize(
    ("speaker", "changes", "message"),
    [
        ("Anna Ruis", {}, "nearest names: Ana Ruiz"),
        ("Ben", {}, "any of: Ben Okafor, Ben Ito"),
        ("Ana", {"turns": 5}, "less than or equal to 4"),
        ("Ana", {"turn": 1}, "Did you mean 'turns'"),
        ("Ana", {"values": ["Contention"]}, "always rated"),
        ("Ana", {"model": "gpt-4o"}, "openai:gpt-4o"),
    ],
)
def test_mistakes_are_found_before_any_call(reflect, server, speaker, changes, message):
    with pytest.raises(InputError, match=message):
        reflect(speaker, **changes)
    assert not server.requests


def test_nothing_private_reaches_a_reflection_on_a_simulation(server, town):
    town["personas"][0] |= {"secret": "She is selling up.", "conviction": 83}
    run = deliberate(town)
    server.requests.clear()
    assert reflecting.reflect(run, "Ana", judge_check=False).folder == run.folder
    assert server.requests and not any("selling" in r.text or "83" in r.text for r in server.requests)


def test_a_long_transcript_is_recalled_from_end_to_end(reflect, server):
    lines = [
        f"{('Ana Ruiz', 'Ben Okafor')[n % 2]}: {'The minutes were read out again. ' * 12}" for n in range(200)
    ]
    lines[198] = "Ana Ruiz: Nobody may read my private letters, for they are my own."
    Path("meeting.txt").write_text("\n".join(lines))
    server.context = 2500
    [found] = reflect("Ana", turns=1).reflections
    assert "[199] Ana Ruiz: Nobody may read" in server.requests[-1].text and "recalled" in found.note
    assert found.mean is not None


def test_a_person_can_stop_and_go_on(reflect, server):
    def typing(*lines):
        left = list(lines)

        def ask(question):
            asked.append(question["text"])
            if not left:
                raise EOFError
            return left.pop(0)

        return ask

    asked = []
    with pytest.raises(FolkmootError, match="same command goes on"):
        reflect("Ana", interactive=True, ask=typing("", "I fear for my son."))
    [so_far] = load("out").reflections
    assert not so_far.complete and so_far.exchanges[0].answer == "I fear for my son."
    run = reflect("Ana", interactive=True, ask=typing("Done", "11", "7", "8/10", "skip", "1", "10"))
    [found] = run.reflections
    assert [each.value for each in found.ratings] == [7, 8, None, 1, 10] and found.rater is None
    assert asked[2] == asked[3] and "whole number from 1 to 10" in asked[5]
    assert run.usage.calls == len(server.requests) == 3 and "my son" in server.requests[-1].text


def test_a_cap_stops_the_dialogue_and_loses_nothing(reflect, server):
    server.reply = satisfied_at(2)
    with pytest.raises(FolkmootError, match="max_calls"):
        reflect("Ana", max_calls=2)
    assert reflect("Ana").reflections[0].complete and len(server.requests) == 6


def test_many_at_once(reflect, server):
    async def study():
        work = (
            reflecting.areflect("meeting.txt", "Ana", out=f"run{n}", seed=n, turns=1, judge_check=False)
            for n in range(4)
        )
        return await asyncio.gather(*work)

    assert len({run.reflections[0].exchanges[0].question for run in asyncio.run(study())}) == 4


def test_the_command(reflect, cli):
    done = cli(
        "reflect", "meeting.txt", "--speaker", "Ana", "--turns", "2", "--no-judge-check", "--out", "out"
    )
    assert done.returncode == 0 and "simulated by openai:scripted" in done.stdout
    assert done.stdout.count(load("out").reflections[0].exchanges[0].question) == 1
    assert "The same model asked and rated." in done.stdout


def test_the_graph_runs_from_its_form_and_interrupts_for_a_person(reflect, server):
    given = {"source": "meeting.txt", "speaker": "Ana"}
    state = asyncio.run(graph.ainvoke(given, context={"turns": 1, "judge_check": False, "model": "openai:x"}))
    assert state["reflection"].mean and state["usage"].calls == 3 and server.requests[-1].model == "x"

    async def in_person():
        built = build_reflection(checkpointer=InMemorySaver(), interactive=True, turns=1)
        thread = {"configurable": {"thread_id": "1"}}
        state = await built.ainvoke(given, thread)
        for typed in ["It is so.", *"12345"]:
            assert state["__interrupt__"][0].value["to"] == "Ana Ruiz"
            state = await built.ainvoke(Command(resume=typed), thread)
        return state["reflection"]

    assert asyncio.run(in_person()).mean == 3 and not Path("runs").exists()
