import runpy
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from langchain_core.language_models import FakeListChatModel

from folkmoot import InputError, run_study

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "thousand_runs.py"


def test_workers_share_a_cap_survive_a_loss_and_match_one_process(study, server):
    def backwards(table):
        print("a plug-in may print")
        return table.names[-1 - table.turns_taken % 3]

    study |= {"replicates": 4, "moderator": backwards}
    capped = run_study(study, out="two", workers=2, max_calls=21)
    assert capped.record.usage.calls == server.totals["calls"] == 21

    others = set(psutil.Process().children())

    def kill_one(request):
        if len(server.requests) == 30:
            min(set(psutil.Process().children()) - others, key=lambda child: child.pid).kill()

    server.reply = kill_one
    two = run_study(study, out="two", workers=2)
    assert set(psutil.Process().children()) <= others
    assert two.record.usage.calls == 48
    assert two.turns.equals(run_study(study, out="one").turns)


def test_ctrl_c_leaves_no_worker(study_file, server):
    server.latency = 30
    # A suite that runs in the background ignores Ctrl-C, and so would its children.
    start = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [
        sys.executable,
        "-c",
        f"{start}; from folkmoot.cli.app import main; main()",
        "study",
        study_file,
    ]
    with subprocess.Popen([*command, "--workers", "2"], stderr=subprocess.PIPE, text=True) as study:
        while len(server.requests) < 4 and study.poll() is None:
            time.sleep(0.05)
        workers = psutil.Process(study.pid).children()
        study.send_signal(signal.SIGINT)
        assert "Traceback" not in study.communicate(timeout=20)[1]
    assert study.returncode and len(workers) == 2 and not any(worker.is_running() for worker in workers)


def test_a_study_that_is_killed_twice_ends_whole():
    measure = runpy.run_path(str(BENCHMARK))["measure"]
    assert measure(runs=12, workers=[2, 1, 1], concurrency=2)["misses"] == []


def test_runs_and_studies_start_without_the_heavy_libraries():
    program = "import folkmoot.studies.running, folkmoot.cli.running, sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert not set(loaded.stdout.split()) & {"langgraph", "pandas", "scipy", "matplotlib", "sklearn"}


def test_a_chat_model_stays_in_its_process(study):
    with pytest.raises(InputError, match="cannot go to workers"):
        run_study(study, model=FakeListChatModel(responses=["Yes."]), workers=2)
    assert not Path("runs").exists()


def test_an_embedded_model_is_served_to_one_process(study_file, cli):
    result = cli("study", study_file, "--workers", "2", "--model", "local:missing.gguf")
    assert "Using one process" in result.stderr and "missing.gguf" in result.stderr.splitlines()[-1]
