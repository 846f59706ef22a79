import sys
from pathlib import Path

import pytest

from folkmoot import FolkmootError, InputError, Move, deliberate, load
from folkmoot.config.plugins import MODERATORS

POLICY = "def policy(table, seat: int = -1):\n    return table.names[seat]\n"


def test_a_policy_may_be_async_and_remark_nudge_and_end(server, town):
    async def policy(table):
        if table.turns_taken:
            return Move(end=True, remark="That will do.")
        return Move(speakers=["ben okafor ", "Ana Ruiz"], remark="Welcome.", nudges={"Ana Ruiz": "Be blunt."})

    run = deliberate(town, moderator=policy)
    assert run.ended_by == "moderator"
    assert [turn.speaker for turn in run.turns] == ["Moderator", "Ben Okafor", "Ana Ruiz", "Moderator"]
    assert all("Moderator: Welcome." in request.text for request in server.requests)
    assert ["You are Ana" in each.text for each in server.requests if "Be blunt." in each.text] == [True]


def test_a_policy_from_a_file(cli, server):
    Path("my.py").write_text(POLICY)
    done = cli(
        "run", "town-hall", "--model", server.model, "--moderator", "my.py:policy", "--out", "run",
        "--set", "turns=2", "--set", "judges=[]", "--set", "memory=false",
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    assert [turn.speaker for turn in load("run").turns] == ["Leila Haddad"] * 2


def test_a_policy_from_an_entry_point_takes_checked_settings(town, tmp_path, monkeypatch):
    Path("seated.py").write_text(POLICY)
    Path("seated-1.dist-info").mkdir()
    Path("seated-1.dist-info/METADATA").write_text("Name: seated\nVersion: 1\n")
    Path("seated-1.dist-info/entry_points.txt").write_text("[folkmoot.moderators]\nseated = seated:policy\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(MODERATORS, "entries", type(MODERATORS).entries.func(MODERATORS))
    run = deliberate(town, moderator={"name": "seated", "seat": "1"})
    assert (run.ended_by, {turn.speaker for turn in run.turns}) == ("rounds", {"Ben Okafor"})
    with pytest.raises(InputError, match="Did you mean 'seat'"):
        deliberate(town, moderator={"name": "seated", "seats": 1})
    del sys.modules["seated"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda: "Ana Ruz", "not at the table. Did you mean 'Ana Ruiz'"),
        (lambda: None, "returned None"),
        (lambda: Move(remark="Again."), "named nobody"),
        (lambda: Move(speakers="Ana Ruiz", nudges={"Ben Okafor": "Hm."}), "without giving them the floor"),
        (lambda: 1 / 0, r"raised ZeroDivisionError at .*test_moderating.py:\d+"),
    ],
)
def test_a_faulty_policy_is_explained_and_loses_no_turn(server, town, fault, message):
    mended = False

    def policy(table):
        return table.longest_silent()[0] if mended or table.turns_taken < 2 else fault()

    with pytest.raises(FolkmootError, match=message):
        deliberate(town, moderator=policy, out="run")
    assert (load("run").status, len(load("run").turns)) == ("incomplete", 2)
    mended = True
    assert len(deliberate(town, moderator=policy, out="run").turns) == len(server.requests) == 6


def test_an_empty_reply_from_the_moderator_is_no_remark(server, town):
    async def policy(table):
        return Move(speakers=table.longest_silent()[0], remark=await table.say("Sum up."))

    server.reply = lambda request: " " if "Sum up." in request.text else None
    run = deliberate(town, moderator=policy, rounds=1)
    assert [turn.kind for turn in run.turns] == ["speech"] * 3


def test_a_run_left_after_a_remark_does_not_repeat_it(town):
    def policy(table):
        return Move(speakers=table.longest_silent()[0], remark=f"Remark {len(table.turns)}.")

    assert deliberate(town, moderator=policy, max_calls=1, out="run").turns[-1].kind == "moderator"
    resumed = deliberate(town, moderator=policy, out="run")
    assert resumed.turns == deliberate(town, moderator=policy).turns


def test_the_moderator_sees_nothing_private(server, town):
    town["personas"][0] |= {"goal": "PRIVATE goal", "secret": "PRIVATE secret", "knows": "PRIVATE fact"}
    deliberate(town, moderator="free", stop_on="consensus", decision="mediated", poll=True)
    assert any("PRIVATE" in request.text for request in server.requests)
    assert all("You are Ana" in request.text for request in server.requests if "PRIVATE" in request.text)
