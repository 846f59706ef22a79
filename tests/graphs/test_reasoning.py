import asyncio
import json
from itertools import combinations
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import BaseModel

from folkmoot import FolkmootError, InputError, build_deliberation, deliberate, load
from folkmoot.testing.script import Failure

CONDITIONS = [[*each] for size in range(4) for each in combinations(["bdi", "emp", "mro"], size)] + [["slow"]]
FIRST_FIELD = {
    "stock": "slow",
    "others": "emp",
    "beliefs": "bdi",
    "candidates": "propose",
    "reason": "choose",
}


def step_of(request):
    return FIRST_FIELD.get(next(iter(request.schema["properties"])), "speak") if request.schema else "speak"


def asked(server, step):
    return [request for request in server.requests if step_of(request) == step]


def answer(server, **replies):
    server.reply = lambda request: replies.get(step_of(request))


def steps_taken(scenario, **changes):
    async def stream():
        updates = build_deliberation(scenario, **changes).astream({}, stream_mode="updates", subgraphs=True)
        return [node async for inside, update in updates for node in update if inside]

    return asyncio.run(stream())


@pytest.mark.parametrize("actions", [False, True])
@pytest.mark.parametrize("condition", CONDITIONS, ids=lambda names: "+".join(names) or "none")
def test_each_condition_completes_at_one_call_a_strategy(server, town, condition, actions):
    run = deliberate(town, reasoning=condition, actions=actions, turns=3)
    last = run.turns[-1]

    assert run.status == "complete"
    assert set(last.reasoning) == set(condition) and not last.failures
    # MRO's two calls stand in for speaking, and slow has nothing to think about in the first turn.
    assert len(server.requests) == len(run.turns) * (len(condition) + 1) - ("slow" in condition)


@pytest.mark.real_model
def test_the_embedded_model_gives_every_strategy_a_valid_answer():
    scenario = {"topic": "Tea or coffee?", "personas": [{"name": "Ana", "reasoning": []}, {"name": "Ben"}]}
    names = ["slow", "emp", "bdi", "mro"]
    run = deliberate(
        scenario,
        model="local:tiny",
        sampling={"max_tokens": 20},
        reasoning=names,
        turns=2,
        memory=False,
        judges=[],
    )
    assert list(run.turns[1].reasoning) == names
    assert run.turns[1].text


def test_strategies_run_in_one_order_and_each_sees_what_came_before(server, town):
    run = deliberate(town, reasoning=["mro", "bdi", "slow", "emp"], turns=2)
    found, requests = run.turns[1].reasoning, server.requests[-5:]

    assert [step_of(request) for request in requests] == ["slow", "emp", "bdi", "propose", "choose"]
    findings = [found["slow"]["answer"], found["emp"]["approach"], found["bdi"]["intentions"]]
    for place, finding in enumerate(findings, 1):
        assert all(finding in request.text for request in requests[place:])
    assert "considerate" in requests[-1].text


def test_each_strategy_is_a_subgraph_whose_steps_are_streamed(server, town):
    shown = {name for name, _ in build_deliberation(town).get_subgraphs(recurse=True)}
    assert shown >= {f"take_turns|reason|{name}" for name in ("slow", "emp", "bdi", "mro")}
    assert steps_taken(town, reasoning=["bdi", "mro"], turns=1) == [
        *("carry_over", "revise_beliefs", "state_desires", "derive_intentions", "bdi"),
        *("propose", "shuffle", "choose", "mro"),
        "reason",
    ]


def test_stepping_through_pauses_before_each_step_and_changes_nothing(server, town):
    town |= {"reasoning": ["bdi", "mro"], "turns": 2}
    graph = build_deliberation(town, checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "1", "step_through": True}}

    async def step_through():
        pauses, state = [], await graph.ainvoke({}, config)
        while "__interrupt__" in state:
            pauses.append(state["__interrupt__"][0].value)
            state = await graph.ainvoke(Command(resume="next"), config)
        return pauses, state

    pauses, state = asyncio.run(step_through())
    steps = [
        "carry_over",
        "revise_beliefs",
        "state_desires",
        "derive_intentions",
        "propose",
        "shuffle",
        "choose",
    ]
    assert [pause["next"] for pause in pauses] == steps * 2
    assert list(pauses[3]["state"]["reasoning"]["bdi"]) == ["beliefs", "desires"]
    assert len(pauses[-1]["state"]["candidates"]) == 5
    assert len(server.requests) == 6
    assert state["turns"] == deliberate(town).turns


def test_a_turn_without_reasoning_has_one_step_and_no_trace_of_it(server, town):
    assert steps_taken(town, turns=1) == ["speak"]
    town["personas"][1]["reasoning"] = ["bdi"]
    run = deliberate(town, turns=2)

    assert [list(turn.reasoning) for turn in run.turns] == [[], ["bdi"]]
    assert server.requests[1].messages == server.requests[0].messages
    assert "thought" not in server.requests[0].text and "thought" in server.requests[-1].text


@pytest.mark.parametrize("carry_over", [True, False])
def test_findings_carry_over_from_the_speakers_own_turns_even_when_resumed(server, town, carry_over):
    town |= {"reasoning": ["slow", "emp", "bdi"], "carry_over": carry_over}
    deliberate(town, rounds=1)
    run = deliberate(town, rounds=2)
    earlier = run.turns[2].reasoning

    assert (earlier["bdi"]["beliefs"] in asked(server, "bdi")[-1].text) == carry_over
    assert (earlier["emp"]["others"]["Ana Ruiz"]["wants"] in asked(server, "emp")[-1].text) == carry_over
    assert (earlier["slow"]["stock"] in asked(server, "slow")[-1].text) == carry_over


def test_beliefs_outlast_a_failed_step(server, town):
    town |= {"reasoning": ["bdi"], "personas": town["personas"][:1]}
    beliefs = deliberate(town, rounds=1).turns[0].reasoning["bdi"]["beliefs"]
    answer(server, bdi="No.")
    run = deliberate(town, rounds=3)
    assert beliefs in asked(server, "bdi")[-1].text
    assert [list(turn.failures) for turn in run.turns] == [[], ["bdi"], ["bdi"]]


@pytest.mark.parametrize(("size", "pictured"), [(1, 0), (2, 1), (7, 6), (70, 12)])
def test_emp_pictures_any_number_of_others(server, town, size, pictured):
    town["personas"] = [{"name": f"Dr. O'Neil-{number}"} for number in range(size)]
    run = deliberate(town, reasoning="emp", turns=1)
    others = run.turns[0].reasoning.get("emp", {}).get("others", {})
    assert list(others) == [persona["name"] for persona in town["personas"][1 : pictured + 1]]


def test_emp_in_a_large_group_pictures_who_spoke_last_and_nobody_who_left(server, town):
    town["personas"] = [{"name": f"P{number}"} for number in range(20)]
    town["personas"][14]["reasoning"] = "emp"
    server.reply = lambda request: (
        {"kind": "leave" if "You are P13." in request.text else "speech", "text": "So."}
        if step_of(request) == "speak"
        else None
    )
    run = deliberate(town, actions=True, turns=15)
    assert list(run.turns[-1].reasoning["emp"]["others"]) == [f"P{number}" for number in range(1, 13)]


def test_mro_shuffles_its_candidates_and_speaks_the_chosen_one(server, town):
    drafts = [f"Draft {letter}." for letter in "abcde"]
    answer(server, propose={"candidates": drafts}, choose={"reason": "It is kind.", "chosen": 2})
    run = deliberate(town, reasoning=["mro"])

    for turn, request in zip(run.turns, asked(server, "choose"), strict=True):
        found = turn.reasoning["mro"]
        shown = [candidate["text"] for candidate in found["candidates"]]
        assert sorted(shown) == drafts
        assert "\n".join(f"{number}. {text}" for number, text in enumerate(shown, 1)) in request.text
        assert (turn.text, found["chosen"], found["reason"]) == (shown[1], 2, "It is kind.")
    assert len({turn.text for turn in run.turns}) > 1
    assert not asked(server, "speak")
    assert deliberate(town, reasoning=["mro"], out="again").turns == run.turns


def test_mro_may_choose_to_leave_and_never_speaks_for_another(server, town):
    leaving = {"kind": "leave", "text": "Ana Ruiz: Goodbye.\nBen Okafor: Please stay."}
    answer(server, propose={"candidates": [leaving] * 5})
    [turn] = deliberate(town, reasoning=["mro"], actions=True, turns=1).turns
    assert (turn.kind, turn.text) == ("leave", "Goodbye.")


def test_mro_is_told_the_rules_and_a_choice_that_breaks_them_is_sent_back(server, town):
    answer(server, propose={"candidates": ["One. Two."] * 5}, speak="Just one.")
    rules = {"max_sentences": 1, "rules": ["final_position"], "enforce": True}
    [turn] = deliberate(town, reasoning=["mro"], turns=1, **rules).turns

    assert (turn.text, turn.first_draft, turn.breaches) == ("Just one.", "One. Two.", ["max_sentences"])
    assert "last round" in asked(server, "propose")[0].text


@pytest.mark.parametrize(
    "reply", ["I would rather not.", Failure(400, "Too long.", "context_length_exceeded")]
)
@pytest.mark.parametrize("step", FIRST_FIELD.values())
def test_a_failed_step_is_marked_and_the_turn_goes_ahead(server, town, step, reply):
    answer(server, **{step: reply})
    run = deliberate(town, reasoning=["slow", "emp", "bdi", "mro"], turns=3)
    turn, name = run.turns[-1], "mro" if step in ("propose", "choose") else step

    assert run.status == "complete"
    assert list(turn.failures) == [name]
    assert turn.kind == "speech" and turn.text
    assert set(turn.reasoning) >= {"slow", "emp", "bdi"} - {name}
    assert (turn.sees_from, turn.window) == (1, None)


def test_reasoning_survives_a_checkpointer(server, town):
    graph = build_deliberation(town, reasoning=["emp", "mro"], checkpointer=InMemorySaver())
    state = asyncio.run(graph.ainvoke({}, {"configurable": {"thread_id": "1"}}))
    assert state["turns"] == deliberate(town, reasoning=["emp", "mro"]).turns


def test_a_users_strategies_run_after_bdi_and_before_mro(server, town):
    class Doubt(BaseModel):
        weak_spot: str

    async def doubt(mind):
        assert "bdi" in mind.found
        return await mind.ask("Where is your case weakest?", Doubt)

    def tally(mind, step: int = 1):
        return (mind.previous or 100) + step

    run = deliberate(town, reasoning=["mro", doubt, {"name": tally, "step": 5}, lambda _: None, "bdi"])
    found = load(run.folder).turns[-1].reasoning

    assert list(found) == ["bdi", "python:doubt", "python:tally", "mro"]
    assert found["python:tally"] == 110
    assert f"- weak spot: {found['python:doubt']['weak_spot']}\n- 110" in server.requests[-1].text


def test_a_strategy_cannot_change_what_an_earlier_turn_found(server, town):
    def diary(mind):
        entries = mind.previous or []
        entries.append(mind.round)
        return entries

    run = deliberate(town, reasoning=[diary])
    assert [turn.reasoning["python:diary"] for turn in run.turns[::3]] == [[1], [1, 2]]


def test_a_strategy_comes_from_the_command_line_and_never_from_a_file(server, town, cli):
    Path("mine.py").write_text("def calm(mind):\n    return f'Stay calm, {mind.me.name}.'\n")
    Path("town.yaml").write_text(json.dumps(town))
    assert cli("run", "town.yaml", "--set", "reasoning=[bdi, mine.py:calm]").returncode == 0
    assert "Stay calm, Mei Tanaka." in server.requests[-1].text

    Path("town.yaml").write_text(json.dumps(town | {"reasoning": ["mine.py:calm"]}))
    assert "never runs code" in cli("run", "town.yaml").stderr


@pytest.mark.parametrize(
    ("strategy", "error", "message"),
    [
        ("bid", InputError, "Did you mean 'bdi'"),
        ({"name": "mro", "candidates": 3}, InputError, "no setting 'candidates'"),
        (lambda _: 1 / 0, FolkmootError, "ZeroDivisionError at .*test_reasoning.py"),
        (lambda _: object(), FolkmootError, "Return text, a dict"),
    ],
)
def test_a_faulty_strategy_is_named(server, town, strategy, error, message):
    with pytest.raises(error, match=message):
        deliberate(town, reasoning=[strategy])
