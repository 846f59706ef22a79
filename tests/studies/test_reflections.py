import re

import pytest

from folkmoot import InputError, deliberate, load, run_study


@pytest.fixture
def small(server):
    return {"model": server.model, "judge_check": False, "replicates": 1}


def test_speakers_pairs_of_models_and_modes_make_the_grid(small, server, rows_in):
    result = run_study("reflection", **small, speakers=2, models=["openai:a", "openai:b"])
    runs = result.runs
    assert len(runs) == 2 * 2 * 2 * 2 and set(runs["status"]) == {"complete"}
    assert set(runs[runs["scenario"] == "care-sensors"]["reflecting"]) == {"Person A", "Person B"}
    assert (result.comparison.pair, result.comparison.primary) == ("transcript", ["reflection.mean"])
    for (slot, run), mean in zip(result.read_runs(), runs["reflection.mean"], strict=True):
        [reflection] = run.reflections
        assert (f"{reflection.model} > {reflection.rater}", reflection.mean) == (slot.levels["pair"], mean)
        assert reflection.max_exchanges == {"single": 1, "multi": 4}[slot.levels["mode"]]
    assert set(result.turns[result.turns["mode"] == "single"]["speaker"]) == {"Guide"}
    assert len(result.scores) == len(runs) * 6
    assert load(result.folder).runs.equals(runs)
    assert result.record.usage.calls == server.totals["calls"]


def test_it_resumes_and_never_mixes(small, server):
    assert run_study("reflection", **small, max_calls=5, out="out").count("complete") < 4
    whole = run_study("reflection", **small, out="out")
    assert whole.record.status == "complete"
    assert run_study("reflection", **small, out="out").record.usage.calls == server.totals["calls"]
    with pytest.raises(InputError, match="different values"):
        run_study("reflection", **small, out="out", values=["thrift"])


def test_a_simulated_run_can_be_the_transcript(small, town, server):
    source = deliberate(town, out="town")
    before = (source.folder / "run.json").read_bytes()
    result = run_study("reflection", **small, transcripts="town", speakers="mei")
    assert set(result.runs["reflecting"]) == {"Mei Tanaka"}
    assert result.record.usage.calls == server.totals["calls"] - source.usage.calls
    assert (source.folder / "run.json").read_bytes() == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"speakers": ["Person Z"]}, "school-phones.txt: no speaker is called 'Person Z'"),
        ({"transcripts": ["absent.txt"]}, "no such file"),
        ({"interactive": True}, "cannot wait for a person"),
        ({"rounds": 2}, "unknown key 'rounds'"),
        ({"scenario": "ai-art"}, "not both"),
    ],
)
def test_mistakes_are_found_before_any_call(small, server, changes, message):
    with pytest.raises(InputError, match=re.escape(message)):
        run_study("reflection", **small, **changes)
    assert not server.requests
