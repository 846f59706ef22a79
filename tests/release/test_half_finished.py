"""Runs that release 0.1.0 left half done must go on. Never rewrite the files in half_finished/."""

import shutil
from pathlib import Path

import pytest

from folkmoot import deliberate, load, read_journal


@pytest.fixture(autouse=True)
def _stored():
    shutil.copytree(Path(__file__).parent / "half_finished", ".", dirs_exist_ok=True)


def test_a_stopped_run_is_found_and_goes_on_from_its_saved_turns(server):
    [folder] = Path("runs").iterdir()
    before = load(folder)
    run = deliberate("town.yaml")

    assert (before.status, run.status, run.folder) == ("incomplete", "complete", folder)
    assert run.turns[: len(before.turns)] == before.turns != []
    assert sum(turn.kind == "speech" for turn in run.turns) == 9
    assert run.usage.calls == before.usage.calls + len(server.requests)
    assert len(run.decision.polls) == 6


def test_a_killed_run_keeps_its_journal_and_pays_for_no_request_in_it_again(server):
    paid, before = list(read_journal("killed")), load("killed")
    run = deliberate("town.yaml", out="killed")

    assert (run.status, run.turns[: len(before.turns)]) == ("complete", before.turns)
    assert run.usage.calls == len(paid) + len(server.requests)
    assert list(read_journal("killed"))[: len(paid)] == paid
    assert not any(call.request["messages"] == each.messages for call in paid for each in server.requests)
