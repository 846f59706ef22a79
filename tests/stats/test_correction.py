"""Scores corrected by people's codes, and the notes on outcomes at a ceiling or following length."""

import itertools
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import folkmoot
from folkmoot.records.errors import InputError
from folkmoot.records.run import Parent, Run
from folkmoot.records.score import Score
from folkmoot.records.tables import read_table, write_table
from folkmoot.stats.compare import compare
from folkmoot.stats.study import cautions, compare_study

TWIN = "wordy.justification (corrected by people)"


def speeches(seed, codes=15, effect=0):
    """The judge gives long speeches a point more. People do not."""
    random = np.random.default_rng(seed)
    run = np.repeat(np.arange(24), 8)
    long = run % 2
    truth = random.integers(0, 4, len(run)) + effect * long
    drawn = pd.Series(random.random(len(run))).groupby(long).rank() <= codes
    judge = truth + long + random.normal(0, 0.4, len(run))
    length = np.where(long, "long", "short")
    return pd.DataFrame(
        {"run": run, "length": length, "judge": judge, "coder": np.where(drawn, truth, np.nan)}
    )


def found(frames, score="judge", **more):
    return sum(compare(frame, score, "length", pair="run", **more).contrasts[0].detected for frame in frames)


def test_a_judges_taste_for_length_is_no_finding_once_corrected():
    frames = [speeches(seed, codes=10) for seed in range(80)]
    assert found(frames, people="coder") <= 7
    assert found(frames[:10]) == 10


def test_a_good_judge_finds_what_the_codes_alone_miss():
    frames = [speeches(seed, effect=0.7) for seed in range(20)]
    assert found(frames, people="coder") >= found(frames, "coder") + 5


def test_where_people_coded_every_row_the_result_is_theirs():
    frame = speeches(0, codes=96)
    ours = compare(frame, "judge", "length", pair="run", people="coder")
    assert ours.contrasts == compare(frame, "coder", "length", pair="run").contrasts
    assert list(frame) == ["run", "length", "judge", "coder"]


def test_the_command_labels_the_score_and_refuses_too_few_codes(cli):
    asked = ("compare", "t.csv", "--score", "judge", "--by", "length", "--people")
    frame = speeches(1)
    frame.assign(judge=["does not apply", *frame.judge[1:]]).to_csv("t.csv", index=False, sep=";")
    assert "judge (corrected by people): no detectable" in cli(*asked, "Coder", "--pair", "run").stdout
    assert "add --pair run" in cli(*asked, "coder").stdout
    assert "a column of their own" in cli(*asked, "judge").stderr
    frame.assign(coder=frame.coder.where(frame.length == "short")).to_csv("t.csv", index=False)
    refused = " ".join(cli(*asked, "coder").stderr.split())
    assert "cover 0 of its scores in the condition 'long'. Each needs 10 or more, drawn at random" in refused


def merit(text):
    return int(text.split()[1]) % 3


def wordy(case):
    """Fractions that grow with length, a dimension at its ceiling, and one that is a sum."""
    scores = []
    for turn in case.turns:
        value = None if turn.id == 1 else merit(turn.text) * 0.9 + len(turn.text.split()) / 60
        label = "does not apply" if value is None else f"level {round(value)}"
        of_turn = {"judge": "wordy", "reason": "", "subject": turn.speaker, "turn": turn.id}
        scores += [Score(dimension="justification", value=value, label=label, **of_turn)]
        scores += [Score(dimension="claims", value=1, **of_turn)]
    mean = np.mean([s.value for s in scores if s.dimension == "justification" and s.value is not None])
    whole = {"justification": (mean, (0, 3)), "respect": (2, (0, 2)), "claims": (len(case.turns), None)}
    return scores + [
        Score(judge="wordy", dimension=name, value=value, scale=scale, reason="")
        for name, (value, scale) in whole.items()
    ]


@pytest.fixture
def coded_study(town, server, cli):
    """Runs a study whose conditions differ only in length, once people have coded 40 of its 72 speeches."""

    def reply(request):
        number = random.integers(10**6)
        return f"Point {number} " + "and so on " * (20 if "at length" in request.text else 2) + "it goes."

    random, server.reply = np.random.default_rng(0), reply
    topics = {"short": "Cars?", "long": "Cars, at length?"}
    study = {
        "scenario": town,
        "factors": {"topic": topics},
        "replicates": 6,
        "primary": "wordy.justification",
    }

    def run(**more):
        return folkmoot.run_study(study, out="study", judges=[wordy], concurrency=1, **more)

    run.plain = run()
    cli("agree", "study", "--export", "sheet.csv", "--sample", 40)
    rows = [[row["item"], merit(row["text"]), 1, "fine"] for row in read_table(Path("sheet.csv")).rows]
    rows[0][1] = "Does not apply"
    write_table(Path("sheet.csv"), ["Item", "Justification", "claims", "remarks"], rows)
    return run


def test_a_study_is_corrected_by_its_sheet_and_stays_so(coded_study, server, cli):
    plain = coded_study.plain.comparison
    assert "higher with topic = long" in plain.findings[0]
    assert [note.split(":")[0] for note in plain.notes[:2]] == [
        "wordy.justification may only follow length",
        "wordy.respect is at the top of its scale in nearly all runs, so it can hardly differ.",
    ]

    fine, rounded, _ = json.loads(cli("agree", "study", "--codes", "sheet.csv", "--json").stdout)
    assert fine["kappa"] is None and fine["spearman"] > 0.6 and fine["missing"] > 0
    assert rounded["second"] == "wordy, rounded" and set(rounded["codes"]) <= set("0123")

    calls, study = len(server.requests), coded_study(codes="sheet.csv")
    assert len(server.requests) == calls
    assert study.comparison.findings[0].startswith(f"{TWIN}: no detectable difference")
    assert "wordy.justification" not in [outcome.score for outcome in study.comparison.outcomes]
    assert "cannot correct wordy.claims" in study.comparison.notes[0]
    assert {TWIN, "wordy.justification"} <= set(read_table(Path("study/scores.csv")).columns)

    Path("sheet.csv").unlink()
    assert folkmoot.load("study").comparison == study.comparison
    assert cli("report", "study", "--public").returncode == 0
    page = next(Path("study").glob("*public*.html")).read_text(encoding="utf-8")
    assert f"{TWIN}:</b> no detectable" in page and "drawn at random" in page and "top of its scale" in page

    # What forks share is left out, and too few codes then remain.
    for folder in Path("study/runs").iterdir():
        Run.read(folder).model_copy(update={"parent": Parent(run="", at=5, digest="")}).save(folder)
    assert any("Each needs 10 or more" in note for note in folkmoot.load("study").comparison.notes)


@pytest.mark.parametrize(
    ("rows", "message"), [([["t1", ""]], "no numbers"), ([["t1", 1], ["T1", 2]], "an item has two rows")]
)
def test_a_bad_sheet_stops_a_study_before_any_call(town, server, rows, message):
    write_table(Path("sheet.csv"), ["item", "respect"], rows)
    with pytest.raises(InputError, match=message):
        folkmoot.run_study({"scenario": town, "codes": "sheet.csv"})
    assert not server.requests


def notes(score, name="dqi.total", scale=None, longer=300, scenarios=1, seed=0):
    random = np.random.default_rng(seed)
    places = itertools.product(range(scenarios), range(12), "ab")
    runs = pd.DataFrame(places, columns=["scenario", "replicate", "level"])
    runs["b"], runs["noise"] = runs.level == "b", random.normal(size=len(runs))
    runs["words"] = (900 + longer * runs.b + 2000 * runs.scenario + random.normal(0, 150, len(runs))).round()
    runs[name] = score(runs)
    return " ".join(cautions(runs, compare_study(runs, [name], ["level"]).outcomes[0], scale))


def test_an_outcome_that_follows_length_is_noted():
    assert "does little but follow length" in notes(lambda runs: runs.words / 50 + runs.noise, longer=0)
    assert "for level = b" in notes(lambda runs: runs.words / 120 + runs.noise, longer=600)
    assert not notes(lambda runs: runs.words / 6, name="measures.words_per_speech")


@pytest.mark.parametrize("seed", range(5))
def test_null_data_and_true_effects_get_no_note(seed):
    assert not notes(lambda runs: 8 + runs.noise, scale=(0, 15), seed=seed)
    assert not notes(lambda runs: 5 * runs.b + runs.noise, longer=150, seed=seed)
    assert not notes(lambda runs: 9 * runs.scenario + runs.noise, scenarios=4, seed=seed)


def test_an_end_of_the_scale_is_noted_unless_conditions_differ_there():
    assert "top" in notes(lambda runs: 15 - (runs.noise > 1), scale=(0, 15))
    assert "bottom" in notes(lambda runs: 0, scale=(0, 15))
    assert not notes(lambda runs: 15)
    assert not notes(lambda runs: 14 + runs.b * 0.8 + runs.noise / 20, scale=(0, 15), longer=0)
