import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from folkmoot import FolkmootError, InputError, Move, deliberate, fork, load, report, run_study
from folkmoot.models.scripted import Failure


@pytest.fixture
def parent(server, town):
    run = deliberate(town, out="parent", judges=["measures"])
    server.requests.clear()
    return run


def files(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def test_a_fork_pays_for_what_is_new_and_says_where_it_came_from(server, parent):
    before = files("parent")
    run = fork("parent", at=2, moderator="simultaneous", edit={2: "Trams are the answer."})

    assert files("parent") == before
    assert [turn.speaker[0] for turn in run.turns] == list("ABABMA")
    assert (run.turns[0], run.turns[1].edited) == (parent.turns[0], True)
    assert run.usage.calls == len(server.requests) == 4
    assert all(
        "Trams are the answer." in r.text and parent.turns[1].text not in r.text for r in server.requests
    )
    assert (
        json.loads((run.folder / "run.json").read_text())["parent"].items()
        >= {"run": "parent", "at": 2}.items()
    )
    assert run.scores and run.scores != parent.scores
    assert (
        "moderator was changed from “round_robin” to “simultaneous”"
        in (run.folder / "report.html").read_text()
    )
    public = report(run, public=True).page.read_text()
    assert "A fork of another run, after its turn 2" in public and "turn 2 were edited" in public


def test_a_fork_resumes_and_is_extended_and_is_never_mixed_with_another(server, town, parent):
    server.reply = lambda request: Failure(401) if len(server.requests) > 1 else None
    with pytest.raises(FolkmootError):
        fork(parent, 3)
    server.reply = None
    run = fork(parent, 3, rounds=3)

    assert (len(run.turns), run.usage.calls, len(list(Path("runs").iterdir()))) == (9, 6, 1)
    for other in ({"at": 2}, {"at": 3, "edit": {1: "No."}}):
        with pytest.raises(InputError, match="point to fork at, or edit"):
            fork(parent, out=run.folder, **other)
    with pytest.raises(InputError, match="different origin"):
        deliberate(town, out=run.folder)


def test_the_first_poll_is_not_paid_for_again_unless_it_would_differ(server, town):
    polled = deliberate(town, options=["Yes", "No"], poll=True)
    assert fork(polled, 5).usage.calls == 1 + 3
    assert fork(polled, 5, options=["Yes", "Never"]).usage.calls == 3 + 1 + 3


def test_another_model_also_judges_where_the_first_did(parent):
    scenario = fork(parent, 5, model="openai:other").scenario
    assert (scenario.moderator_model, scenario.judge_model) == ("openai:other",) * 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"at": 7}, "no turn 7. Give a number from 0 to 6"),
        ({"at": -1}, "at: "),
        ({"at": 2, "edit": {3: "No."}}, "turn 3 is not among"),
        ({"at": 2, "edit": {1: " "}}, "some words"),
        ({"at": 5, "rounds": 1}, "begins with 5 turns"),
        ({"at": 2, "personas": ["Zoe", "Yan"]}, "not a persona"),
        ({"at": 2, "out": "parent"}, "the run that is forked"),
    ],
)
def test_a_mistake_is_found_before_any_call(server, parent, changes, message):
    with pytest.raises(InputError, match=message):
        fork("parent", **changes)
    assert not server.requests and not Path("runs").exists()


def counting(table):
    seen = table.state or []
    seen.append(table.turns_taken)
    together = table.turns_taken % 3 == 0
    return Move(speakers=table.names[: 1 + together], state=seen, remark=f"Move {len(seen)}." * together)


@given(at=st.integers(0, 8))
@settings(max_examples=9, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_policy_has_the_state_of_the_point_that_is_forked(town, at):
    whole = deliberate(town, moderator=counting)
    run = fork(whole, at, moderator=counting)
    kept = [turn.moderator_state for turn in whole.turns[:at] if turn.moderator_state][-1:] or [[]]
    new = [turn.moderator_state for turn in run.turns[at:] if turn.kind == "speech"]
    assert whole.turns[-1].moderator_state == [0, 2, 3, 5]
    assert all(state[: len(kept[0])] == kept[0] and state != kept[0] for state in new)


def test_a_policy_keeps_its_state_on_resuming_and_never_gets_anothers(town):
    deliberate(town, moderator=counting, rounds=1, out="run")
    run = deliberate(town, moderator=counting, out="run")
    assert run.turns[-1].moderator_state == [0, 2, 3, 5]

    def other(table):
        return Move(speakers=table.names[0], state=(table.state or 0) + 1)

    assert [turn.moderator_state for turn in fork(run, 4, moderator=other).turns[4:]] == [1, 2, 3]
    with pytest.raises(InputError, match=r"was a Python object\. Give it again"):
        fork(run, 4)


def test_the_command(cli, parent):
    done = cli(
        "fork",
        "parent",
        "--at",
        2,
        "--edit",
        "1=a=b",
        "--moderator",
        "random",
        "--set",
        "rounds=1",
        "--out",
        "f",
    )
    assert done.returncode == 0 and "A fork of parent, after its turn 2." in done.stdout
    assert [turn.text for turn in load("f").turns][0::3] == ["a=b"]
    assert "ID=TEXT" in cli("fork", "parent", "--at", 2, "--edit", "No").stderr


@pytest.mark.parametrize("point", ["{fork: parent, at: 3}", "branch"])
def test_a_study_replicates_from_a_forks_point(server, parent, point):
    fork(parent, 3, out="branch")
    server.requests.clear()
    Path("study.yaml").write_text(
        f"scenario: {point}\nreplicates: 3\nfactors: {{moderator: [round_robin, random]}}"
    )
    study = run_study("study.yaml")
    runs = [run for _, run in study.record.read_runs(study.folder)]

    assert (study.record.status, len(runs), len(server.requests)) == ("complete", 6, 18)
    assert all(run.turns[:3] == parent.turns[:3] and run.parent.at == 3 for run in runs)
    assert len({run.turns[3].text for run in runs}) >= 3
    assert "went on from turn 3" in (study.folder / "report.html").read_text()
    assert run_study("study.yaml").folder == study.folder and len(server.requests) == 18


def test_a_fork_among_the_closing_statements_takes_the_rest(town):
    run = fork(deliberate(town, closing=True), 7)
    assert ([turn.speaker[0] for turn in run.turns[6:]], run.usage.calls) == (list("ABM"), 2)
