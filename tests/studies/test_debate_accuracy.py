import json
from collections import Counter
from pathlib import Path

import pytest

from folkmoot import run_study
from folkmoot.studies.planning import plan_study

HIDDEN = ["The ford is flooded.", "The pass is snowed in.", "The ferry runs.", "The tunnel is shut."]
PROFILE = {
    "id": 0,
    "name": "TELLTALE_ferry",
    "description": "Choose a route.",
    "shared_information": ["The pass is shortest."],
    "hidden_information": HIDDEN,
    "possible_answers": ["Ford", "Pass", "Ferry"],
    "correct_answer": "Ferry",
    "rationale": "TELLTALE",
}
SUM = {"id": "test/sums/1.5.json", "question": "How many?", "answer": "TELLTALE working\n#### 7,319"}


def requests_of(server, row, method):
    Path("set.json").write_text(json.dumps([row]))
    levels = plan_study("debate-accuracy").study.factors["method"]
    server.requests.clear()
    only = {"factors": {"method": {method: levels[method]}}, "control": {}, "primary": []}
    study = run_study("debate-accuracy", scenario="set.json", model=server.model, **only)
    assert (study.record.status, study.record.scenarios) == ("complete", [str(row["id"])])
    return list(server.requests)


@pytest.mark.parametrize(("row", "agents"), [(SUM, 3), (PROFILE, 4)])
def test_the_arms_make_the_same_calls_and_the_samples_are_independent(server, row, agents):
    server.reply = lambda r: {"reason": "BALLOT", "answer": "Ford"} if r.schema else f"SPEECH {r.seed}."
    single, samples, debate = (requests_of(server, row, x) for x in ("single", "self-consistency", "debate"))
    assert (len(single), len(samples), len(debate)) == (1, 3 * agents, 3 * agents)
    assert len({each.seed for each in samples}) == len(samples)
    assert list(Counter(each.text for each in samples).values()) == [3] * agents
    assert all(each.body["temperature"] > 0 and "SPEECH" not in each.text for each in samples)
    assert [each.text.count("SPEECH") for each in debate] == [
        n * agents for n in range(3) for _ in range(agents)
    ]
    sent = str([each.body for each in single + samples + debate])
    assert not any(word in sent for word in ("TELLTALE", "7,319", "7319", "BALLOT"))
    if row is PROFILE:
        assert all("The pass is shortest." in each.text for each in debate)
        known = [[fact for fact in HIDDEN if fact in each.text] for each in debate]
        assert sorted(known) == sorted([fact] for fact in HIDDEN * 3)


def test_the_right_option_changes_no_request(server):
    first, second = (
        sorted(str(each.body) for each in requests_of(server, PROFILE | {"correct_answer": right}, "debate"))
        for right in ("Ferry", "Ford")
    )
    assert first == second


def test_accuracy_stands_beside_cost(server, cli, rows_in):
    def reply(request):  # only a debate finds the rolls
        found = "33 rolls" if "Agreed." in request.text else "42"
        return {"reason": "So.", "answer": found} if request.schema else "Agreed."

    server.reply = reply
    bundled = plan_study("debate-accuracy").record.scenarios
    two = f"scenario={Path(__file__).parents[2]}/presets/studies/samples/questions.jsonl#1-2"
    done = cli("study", "debate-accuracy", "--model", server.model, "--set", two, "--out", "out")
    rows = rows_in("out")
    assert len(bundled) == 8 and {row["scenario"] for row in rows} == set(bundled[:2])
    cost = sum(float(row["cost"]) for row in rows if row["method"] == "debate") / 2
    lines = {
        line.split()[0]: line.split() for line in done.stdout.splitlines() if "% " in line and "$" in line
    }
    assert [lines[arm][2:4] for arm in ("single", "self-consistency", "debate")] == [
        ["0.0%", "1.0"],
        ["0.0%", "9.0"],
        ["50.0%", "9.0"],
    ]
    assert lines["debate"][-1] == f"${cost:.5f}" and f"${cost:.5f}" in Path("out/report.html").read_text(
        "utf-8"
    )


def test_a_dry_run_shows_the_keys_that_only_some_arms_set(server, cli):
    Path("set.jsonl").write_text(json.dumps(SUM))
    done = cli(
        "study", "debate-accuracy", "--model", server.model, "--set", "scenario=set.jsonl", "--dry-run"
    )
    assert "voters: 1" in done.stdout and "samples: 1" in done.stdout and "19 calls" in done.stdout
