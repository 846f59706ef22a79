import json
from pathlib import Path

import pytest

from folkmoot import InputError
from folkmoot.presets.catalogue import open_scenarios
from folkmoot.presets.sotopia import CHARACTERS, PAIRINGS, SITUATIONS, read_sotopia

ROWS = {
    CHARACTERS: [
        {"agent_id": "a", "first_name": "Ida", "last_name": "Voss", "age": 30, "secret": "Cannot swim."},
        {"pk": "b", "first_name": "Raj", "last_name": "Nair", "occupation": "Cook", "public_info": "Runs."},
    ],
    SITUATIONS: [
        {
            "env_id": "ferry",
            "codename": "../Last Ferry.v2",
            "scenario": 'Two people wait for a ferry. <p viewer="environment">Both know Uma.</p>',
            "agent_goals": ["Borrow a coin (<extra_info>You have none.</extra_info>)", "Keep your coins."],
            "relationship": "2",
        }
    ],
    PAIRINGS: [{"env_id": "ferry", "agent_ids": ids} for ids in (["a", "b"], ["b", "a"], ["a", "b"])],
    "relationship_profiles.jsonl": [
        {"agent1_id": "a", "agent2_id": "b", "background_story": "Ida cannot swim."}
    ],
}


@pytest.fixture(autouse=True)
def _files(_isolated):
    Path("data").mkdir()
    for name, rows in ROWS.items():
        Path("data", name).write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, rows)), encoding="utf-8")


def test_a_pairing_becomes_a_scenario_with_nothing_private_in_public():
    first, second, _ = read_sotopia("data")
    ida, raj = first.cast

    assert (first.topic, first.situation) == ("Two people wait for a ferry.", "")
    assert (first.relationship, first.actions, first.turn_limit) == ("acquaintance", True, 20)
    assert (ida.name, ida.goal, ida.secret) == ("Ida Voss", "Borrow a coin (You have none.)", "Cannot swim.")
    assert (raj.role, raj.background) == ("Cook", "Runs.")
    assert (second.cast[0].name, second.cast[0].goal) == (raj.name, ida.goal)
    assert first.model_dump_json().count("swim") == 1


@pytest.mark.parametrize(
    ("source", "numbers"),
    [("sotopia:data", [1, 2, 3]), ("sotopia:data/#2", [2]), ("SOTOPIA: data #2 - 3", [2, 3])],
)
def test_a_source_names_pairings_each_with_a_safe_name(tmp_path, monkeypatch, source, numbers):
    monkeypatch.chdir("data")
    names = [document.name for document in open_scenarios(source, tmp_path)]
    assert names == [f"sotopia-00{number}-last-ferry-v2" for number in numbers]


def test_the_command_runs_one_pairing_and_explains_several(server, cli):
    done = cli("run", "sotopia:data#2", "--model", server.model, "--set", "judges=[]")
    assert done.returncode == 0 and "sotopia-002" in done.stdout
    refused = cli("run", "sotopia:data")
    assert refused.returncode == 2 and "names 3 scenarios" in refused.stderr


@pytest.mark.parametrize("selection", ["0", "4", "3-2", "1-9", "x"])
def test_a_selection_out_of_range_is_refused(selection):
    with pytest.raises(InputError, match=r"from 1, and it has 3|FOLDER#12"):
        open_scenarios(f"sotopia:data#{selection}")


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (PAIRINGS, '\n{"env_id": "bus", "agent_ids": ["a", "b"]}', ":2: .* has no 'bus'"),
        (PAIRINGS, '{"env_id": "ferry", "agent_ids": ["a", "z"]}', "has no 'z'"),
        (PAIRINGS, '{"env_id": "ferry", "agent_ids": ["a"]}', "one goal for each"),
        (PAIRINGS, "", "empty"),
        (CHARACTERS, '{"agent_id": "a"}', ":1: first_name"),
        (SITUATIONS, "[", "a JSON object a line"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(file, content, message):
    Path("data", file).write_text(content)
    with pytest.raises(InputError, match=f"{file}.*{message}"):
        read_sotopia("data")
