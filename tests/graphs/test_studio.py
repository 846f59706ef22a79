"""The real `langgraph dev` server, driven through its API as Studio drives it."""

import json
from pathlib import Path

import pytest

from folkmoot.config.plugins import MODERATORS

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.xdist_group("studio")


def start(studio, given, graph="deliberation", **settings):
    thread = studio.threads.create()["thread_id"]
    return thread, studio.runs.wait(thread, graph, input=given, context=settings)


def assistant(studio, graph="deliberation"):
    return studio.assistants.search(graph_id=graph)[0]["assistant_id"]


def test_it_lists_the_graphs_with_their_forms_and_subgraphs(studio):
    listed = {each["graph_id"] for each in studio.assistants.search()}
    assert listed > set(json.loads((ROOT / "studio.json").read_text())["graphs"])
    schemas = studio.assistants.get_schemas(assistant(studio))
    form = schemas["context_schema"]["properties"]
    assert list(schemas["input_schema"]["properties"]) == ["topic", "turns", "scenario"]
    assert set(MODERATORS.built_in) < set(form["moderator"]["enum"])
    assert {"majority", "ranked", "mediated"} < set(form["decision"]["enum"])
    assert form["model"]["type"] == "string"
    opened = studio.assistants.get_subgraphs(assistant(studio), recurse=True)
    assert {"take_turns", "decide", "judge", "take_turns|reason|bdi", "take_turns|reason|mro"} <= set(opened)
    assert studio.assistants.get_graph(assistant(studio), xray=True)["edges"]


def test_a_run_starts_from_an_empty_input(studio, scripted, monkeypatch):
    monkeypatch.setattr(scripted, "words", 55)  # enough to fill the window
    _, state = start(studio, {})
    assert (len(state["turns"]), state["ended_by"]) == (35, "rounds")
    assert state["turns"][-1]["recalled"]
    assert "measures" in {score["judge"] for score in state["scores"]}


def test_a_run_starts_from_a_topic_alone(studio):
    _, state = start(studio, {"topic": "Should school start later?"}, rounds=1, reasoning=["bdi", "mro"])
    assert state["scenario"]["topic"] == "Should school start later?"
    assert [set(turn["reasoning"]) for turn in state["turns"]] == [{"bdi", "mro"}] * 4


@pytest.mark.parametrize(
    ("moderator", "decision"),
    [
        ("simultaneous", "majority"),
        ("random", "ranked"),
        ("free", "mediated"),
        ("responsive", "none"),
        ("facilitator", "none"),
    ],
)
def test_policies_and_decisions_are_chosen_in_the_form(studio, moderator, decision):
    _, state = start(studio, {}, preset="energy", moderator=moderator, decision=decision, rounds=2, judges=[])
    assert (state["scenario"]["moderator"], state["ended_by"]) == (moderator, "rounds")
    assert (state["decision"] or {"method": "none"})["method"] == decision


def test_a_person_moderates_through_interrupts(studio):
    thread, state = start(studio, {}, preset="energy", moderator="human", judges=[])
    for answer in ("Robin", "/end"):
        assert state["__interrupt__"][0]["value"]["to"] == "Moderator"
        state = studio.runs.wait(thread, "deliberation", command={"resume": answer})
    assert (state["turns"][0]["speaker"], state["ended_by"]) == ("Robin", "moderator")


def test_a_fork_recalls_nothing_of_the_abandoned_branch(studio, scripted):
    scripted.reply = lambda request: (
        f"The abandoned branch made its point number {request.seed} about reactors."
    )
    scenario = {"topic": "Nuclear power?", "personas": [{"name": "Alex"}, {"name": "Robin"}], "window": 100}
    thread, abandoned = start(studio, {"scenario": scenario}, rounds=5, judges=[])
    assert any(turn["recalled"] for turn in abandoned["turns"])
    history = studio.threads.get_history(thread, limit=50)
    opening = next(step for step in reversed(history) if step["next"] == ["moderate"])
    scripted.reply = None
    scripted.requests.clear()
    state = studio.runs.wait(thread, "deliberation", input=None, checkpoint=opening["checkpoint"])
    assert len(state["turns"]) == 10
    assert any(turn["recalled"] for turn in state["turns"])
    assert not any("abandoned" in request.text for request in scripted.requests)


def test_a_bad_setting_is_explained(studio):
    with pytest.raises(Exception, match="Did you mean 'bdi'"):
        start(studio, {}, reasoning=["bdii"])


def test_it_opens_a_users_own_graphs(studio):
    drawn = studio.assistants.get_graph(assistant(studio, "of_graphs"), xray=True)
    steps = {node["id"].rpartition(":")[2] for node in drawn["nodes"]}
    opened = studio.assistants.get_subgraphs(assistant(studio, "of_graphs"), recurse=True)
    assert {"moderate", "take_turns|reason|python_doubt", "take_turns|speak", "judge|python_tally"} <= set(
        opened
    )
    assert {"revise_beliefs", "state_desires", "derive_intentions", "choose_approach"} <= steps


def test_an_assembly_opens_into_its_tables_and_keeps_to_one_cap(studio):
    assert "deliberate|take_turns" in studio.assistants.get_subgraphs(
        assistant(studio, "assembly"), recurse=True
    )
    _, state = start(studio, {}, "assembly", judges=[])
    assert [(len(each["turns"]), len(each["answers"])) for each in state["tables"].values()] == [(4, 12)] * 2
    _, state = start(studio, {}, "assembly", judges=[], max_calls=19)
    assert (state["usage"]["calls"], state["ended_by"]) == (19, "max_calls")
