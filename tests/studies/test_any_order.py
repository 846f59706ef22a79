"""Running, judging, capping, extending and killing, in any order."""

import json
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from folkmoot import FolkmootError, InputError, deliberate, judge, load, read_journal, run_study
from folkmoot.records.journal import Journal
from folkmoot.testing.script import Failure

STEP = st.fixed_dictionaries(
    {
        "judge": st.sampled_from([False, False, True]),
        "rounds": st.sampled_from([1, 2, 3]),
        "scale": st.sampled_from([5, 10]),
        "levels": st.sampled_from([[20, 70], [20, 70, 90]]),
        "cap": st.sampled_from([None, None, None, 0, 1, 3, 6]),  # so many more calls
        "kill": st.sampled_from([None, None, None, 0, 1, 3, 6]),  # after so many more
    }
)
STEPS = st.lists(STEP, min_size=5, max_size=7)
PLAIN = {"judge": False, "rounds": 1, "scale": 5, "cap": None, "kill": None}
IN_FLIGHT = 2  # the ballots
quickly = settings(
    phases=["generate"], max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@pytest.fixture(autouse=True)
def _without_pages(monkeypatch):
    """They would take most of the time."""
    monkeypatch.setattr("folkmoot.reports.html._write", lambda *arguments: None)


@pytest.fixture
def scenario(town):
    vote = {"decision": "majority", "options": ["Close it", "Keep it open"], "judge_check": False}
    return town | vote | {"personas": town["personas"][:2], "rules": ["final_position"]}


class World:
    """Its judge gives the top of the scale, and a kill leaves the files as they were at that moment."""

    def __init__(self, server):
        self.answered = self.kills = 0
        self.left, self.asked = None, []
        server.reply = self.reply

    def reply(self, request):
        if self.left == 0:
            if not Path("killed").exists():
                shutil.copytree("out", "killed", ignore=shutil.ignore_patterns(".*"))
            return Failure(401, "Gone.")
        self.left = self.left and self.left - 1
        self.answered += 1
        self.asked.append((request.seed, json.dumps(request.messages)))
        if "Is it clear" in request.text:
            scale = 10 if '"maximum": 10' in json.dumps(request.schema) else 5
            return {"clear": {"reason": "So.", "turns": [1], "score": scale}}
        return None

    def take(self, step, work):
        """Take the step, and check that it loses no score and no call."""
        clear = {"question": "Is it clear?", "scale": [1, step["scale"]]}
        Path("clarity.yaml").write_text(json.dumps({"dimensions": {"clear": clear}}))
        scored, paid, spent = scored_transcripts(), journalled(), spending()
        self.left, self.asked = step["kill"], []
        cap = {} if step["cap"] is None else {"max_calls": max(spent + step["cap"], 1)}
        try:
            work(cap)
        except InputError as refusal:
            assert "more than this asks for" in str(refusal)
        except FolkmootError:
            shutil.rmtree("out")
            Path("killed").rename("out")
            self.kills += 1
        self.left = None
        assert scored <= scored_transcripts()
        assert paid <= journalled() and paid.isdisjoint(self.asked)
        assert self.answered - self.kills * IN_FLIGHT <= spending() <= self.answered
        assert spending() <= cap.get("max_calls", spending())


def folders():
    return sorted(file.parent for file in Path("out").rglob("run.json"))


def journalled():
    return {(c.seed, json.dumps(c.request["messages"])) for each in folders() for c in read_journal(each)}


def spending():
    return sum(Journal(folder).usage.calls for folder in folders())


def scored_transcripts():
    return {
        (run.folder, tuple(turn.text for turn in version.turns))
        for run in map(load, folders())
        for version in (run, *run.earlier)
        if any(not score.missing for score in version.scores)
    }


@quickly
@given(steps=STEPS)
@example(
    steps=[PLAIN, PLAIN | {"judge": True, "scale": 10, "cap": 0}, PLAIN | {"rounds": 3, "kill": 1}, PLAIN]
)
def test_a_run_loses_no_valid_score_and_no_paid_call(server, scenario, steps):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        world = World(server)
        for step in steps:
            keys = {"judges": ["clarity.yaml"], "judge_check": False}
            if step["judge"] and folders():
                world.take(step, lambda cap, keys=keys: judge("out", **keys, **cap))
            else:
                keys |= {"rounds": step["rounds"], "out": "out"}
                world.take(step, lambda cap, keys=keys: deliberate(scenario, **keys, **cap))
        run = deliberate(scenario, judges=["clarity.yaml"], rounds=3, out="out")
        assert (run.status, len(run.turns), run.decision.outdated) == ("complete", 6, False)
        assert [score.value for score in run.scores] == [steps[-1]["scale"]]


def test_a_study_loses_nothing_and_never_pools_unlike_runs(server, scenario):
    def study(levels):
        return {"scenario": scenario, "factors": {"conviction": levels}}

    def afresh(rounds):
        runs = run_study(study([20, 70, 90]), rounds=rounds).read_runs()
        return {slot.run: run.turns for slot, run in runs}

    references = {rounds: afresh(rounds) for rounds in (3, 2, 1)}

    @quickly
    @given(steps=STEPS)
    def holds(steps):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            world = World(server)
            for step in steps:
                keys = {"judges": ["clarity.yaml"], "judge_check": False}
                if step["judge"] and folders():
                    world.take(step | {"cap": None}, lambda cap, keys=keys: judge(folders()[0], **keys))
                else:
                    keys |= {"rounds": step["rounds"], "out": "out", "concurrency": 1}
                    step = step | {"cap": step["cap"] if len(step["levels"]) >= len(folders()) else None}
                    world.take(
                        step,
                        lambda cap, keys=keys, step=step: run_study(study(step["levels"]), **keys, **cap),
                    )
                seen = load("out")
                pooled = {
                    slot.run: run.turns for slot, run in seen.read_runs() if seen.outcomes[slot.run].scores
                }
                assert any(
                    all(each[run] == turns for run, turns in pooled.items()) for each in references.values()
                )
                assert (
                    len({each.scores.get("clarity.clear") for each in seen.outcomes.values()} - {None}) <= 1
                )

    holds()
