"""What release 0.1.0 stored must open, whole, in every later one. Never rewrite the files in format_1/."""

import json
import shutil
from pathlib import Path

import folkmoot

STORED = Path(__file__).parent / "format_1"


def holds(now, then):
    """Whether everything that was stored is still there. New keys may be added."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then, strict=True))
    return now == then


def test_a_run_and_its_journal_open_whole():
    run = folkmoot.load(STORED / "run")
    assert holds(run.model_dump(mode="json"), json.loads((STORED / "run/run.json").read_text("utf-8")))
    assert run.decision.ballots and run.scores and run.reflections
    assert len(list(folkmoot.read_journal(STORED / "run"))) == run.usage.calls


def test_a_runs_report_still_knows_its_scales():
    assert "<small> of 15</small>" in folkmoot.report(shutil.copytree(STORED / "run", "run")).page.read_text()


def test_a_study_opens_and_gets_its_report():
    study = folkmoot.load(shutil.copytree(STORED / "study", "study"))
    assert list(study.runs["status"]) == ["complete"] * 2
    assert study.runs["dqi.total"].notna().all()
    assert folkmoot.report("study").page.exists()
