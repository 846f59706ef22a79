import re
import shlex
import shutil
import zipfile
from compression import zstd
from importlib import import_module
from pathlib import Path

import pytest
import yaml

from folkmoot import Run, deliberate, import_transcript, run_study
from folkmoot.records.study import StudyRecord

KEY = "0123456789abcdef0123"
RUBRIC = "dimensions: {warmth: {question: 'How warm is the talk?', scale: [0, 4]}}"


@pytest.fixture(autouse=True)
def _no_page_before_packing(monkeypatch):
    import_module("folkmoot.runner.reporting")  # which keeps the real one, for rebuilding
    monkeypatch.setattr("folkmoot.reports.html.write_study_report", lambda results: None)


def opened(file):
    """Each file of a package as text, its journals unpacked."""
    with zipfile.ZipFile(file) as package:
        files = {name: package.read(name) for name in package.namelist() if not name.endswith("/")}
    return {n: (zstd.decompress(raw) if n.endswith(".zst") else raw).decode() for n, raw in files.items()}


def rebuild(cli, file, monkeypatch):
    shutil.unpack_archive(file, "elsewhere")
    monkeypatch.chdir("elsewhere")
    _, *command, _ = shlex.split(re.search("`(folkmoot .*?)`", Path("README.md").read_text())[1])
    assert cli(*command, "csv,md").returncode == 0  # in place of `all`, whose figures are slow


def test_a_pack_gives_the_same_scores_elsewhere(cli, town, server, tmp_path, monkeypatch):
    (home := tmp_path / "Ada Byron's work").mkdir()
    (home / "brief.md").write_text("Footfall rose in the trial week.")
    (home / "warm.yaml").write_text(RUBRIC)
    Path("chair.py").write_text("def first(table):\n    return 'Ana Ruiz'\n")
    deliberate(town, out=home / "earlier", rounds=1)
    keys = {"briefing": [home / "brief.md"], "judges": [str(home / "warm.yaml")], "judge_check": False}
    design = {"scenario": town, "factors": {"moderator": ["round_robin", "chair.py:first"]}, "replicates": 2}
    keys |= {"memory": True, "follows": [home / "earlier"], "primary": ["warm.warmth"], "rounds": 1}
    assert run_study(design, out=home / "study", **keys).record.status == "complete"
    scores, calls = (home / "study/scores.csv").read_bytes(), len(server.requests)

    done = cli("pack", home / "study", "--out", "pack.zip")
    assert (done.returncode, done.stderr) == (0, "")
    files = opened("pack.zip")
    assert "records/scores.csv" not in files and "chair.py" in files
    assert not re.search(f"Byron|{tmp_path.name}", str(files))

    shutil.rmtree(home)
    rebuild(cli, "pack.zip", monkeypatch)
    assert Path("records/scores.csv").read_bytes() == scores == Path("scores.csv").read_bytes()
    assert len(server.requests) == calls
    scenario = Run.read(next(Path("records/runs").iterdir())).scenario
    assert Path(scenario.briefing[0]).read_text() == "Footfall rose in the trial week."
    assert Run.read(Path(scenario.follows[0])).turns
    assert "“How warm is the talk?” (0 to 4)" in Path("records/export/methods.md").read_text("utf-8")


def test_keys_and_paths_go_from_levels_errors_and_journals(cli, town, server, tmp_path, monkeypatch, rows_in):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("HOME", "/home/ada")
    speech = "Bearer bonds are on /r/finance, and/or in /usr/share/doc."
    server.reply = lambda request: f"{speech} Seed {request.seed}."
    models = ["openai:/ada/big models/x.gguf", "openai:/ada/small/x.gguf"]
    design = {"scenario": town | {"situation": f"See /home/ada, with {KEY}."}, "factors": {"model": models}}
    study = run_study(design, out="study", rounds=1, topic="Is /r/politics/new fair?")
    failed = Run.read(folder := Path("study/runs", study.record.slots[1].run))
    failed.status = "incomplete"
    failed.error = rf"At http://ada:pw@host/v1, with sk-abcdefgh123: '{tmp_path}/a.py', C:\Users\ada\b.py."
    failed.save(folder)

    assert cli("pack", "study", "--out", "pack.zip").returncode == 0
    files = str(opened("pack.zip"))
    assert not re.search(rf"\bada\b|big.models|{KEY}|sk-abc|{tmp_path.name}", files)
    assert speech in files and "Is /r/politics/new fair?" in files
    rebuild(cli, "pack.zip", monkeypatch)
    assert len(set(StudyRecord.read(Path("records")).factors["model"])) == 2
    first, second = rows_in("records")
    assert (first["words"], second["status"]) == (rows_in("../study")[0]["words"], "failed")


@pytest.mark.parametrize("who", ["nobody", "imported", "persona", "moderator", "followed"])
def test_it_warns_of_real_peoples_words(who, cli, town, monkeypatch):
    Path("meeting.txt").write_text("Ann: I want a bridge.\nBob: I want a ferry.\nAnn: It is slow.\n")
    import_transcript("meeting.txt", out="imported")
    run = deliberate(town, out="run", rounds=1)
    run.scenario.personas[0].human = who == "persona"
    run.scenario.moderator.name = "human" if who == "moderator" else "round_robin"
    run.scenario.follows = [str(Path("imported").resolve())] * (who == "followed")
    run.save("run")
    done = cli("pack", "imported" if who == "imported" else "run", "--out", "pack.zip")
    warned = ["real people's words" in text for text in (done.stderr, opened("pack.zip")["README.md"])]
    assert warned == [who != "nobody"] * 2
    if who == "nobody":
        rebuild(cli, "pack.zip", monkeypatch)
        assert Path("records/export/turns.csv").exists()


def test_missing_and_changed_files_are_named_and_another_file_is_not_overwritten(cli, town):
    run = deliberate(town, out="run", rounds=1)
    run.scenario.briefing = [str(Path(name).resolve()) for name in ("gone.pdf", "notes.md")]
    Path("notes.md").write_text("Log in with sk-abcdefgh123.")
    run.save("run")
    warnings = cli("pack", "run", "--out", "pack.zip").stderr
    assert "gone.pdf was not found" in warnings and "notes.md. Check its copy" in warnings
    assert "Log in with ***" in opened("pack.zip").values()
    assert "ends in .zip" in cli("pack", "run", "--out", "run/run.json").stderr
    assert "no such folder" in cli("pack", "nothing", "--out", "pack.zip").stderr


def test_the_studys_file_is_packed_as_it_was_run(cli, study_file):
    Path("chair.py").write_text("def first(table, api_key=''):\n    return 'Ana Ruiz'\n")
    flags = ["--set", "replicates=1", "--set", "rounds=1", "--moderator", "chair.py:first"]
    assert cli("study", study_file, *flags, "--set", "moderator.api_key=hush", "--out", "s").returncode == 0
    Path(study_file).unlink()
    assert cli("pack", "s", "--out", "pack.zip").returncode == 0
    files = opened("pack.zip")
    assert yaml.safe_load(files["study.yaml"]) == {
        "scenario": "town.yaml",
        "factors": {"conviction": [20, 70]},
        "replicates": 1,
        "rounds": 1,
        "moderator": "chair.py:first",
        "moderator.api_key": "***",
    }
    assert "hush" not in str(files)
