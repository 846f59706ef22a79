import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import yaml

from folkmoot import load
from folkmoot.models.scripted import Completion, Failure

FOLKMOOT = [sys.executable, "-c", "from folkmoot.cli.app import main; main()"]


@pytest.fixture
def file(town):
    Path("town.yaml").write_text(yaml.safe_dump(town))
    return "town.yaml"


def test_piped_output_is_plain_lines(cli, server, file):
    server.reply = lambda request: "One line.\nAnother \x1b[31mline."
    done = cli("run", file, "--set", "rounds=1", "--set", "topic=Cars: yes or no? #1")
    assert done.returncode == 0
    assert done.stdout.splitlines()[:3] == [
        "Cars: yes or no? #1",
        "Simulated by openai:scripted.",
        "[01] Ana Ruiz: One line. Another [31mline.",
    ]
    assert "3 calls" in done.stdout


def test_init_writes_a_scenario_that_runs_and_never_overwrites(cli, server):
    assert cli("init").returncode == 0
    assert cli("run", "scenario.yaml", "--model", server.model, "--out", "out").returncode == 0
    assert len(load("out").turns) == 15
    assert cli("init").returncode == 2


def test_list_names_presets_and_plug_ins(cli):
    assert {"ai-art", "energy", "round_robin", "measures"} <= set(cli("list").stdout.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ai-arts"], "Did you mean 'ai-art'?"),
        (["slow-thinking"], "Use `folkmoot study slow-thinking`."),
        (["gone.yaml"], "gone.yaml: no such file."),
        (["ai-art", "--set", "rounds"], "KEY=VALUE"),
        (["ai-art", "--set", "ronuds=2"], "--set ronuds: unknown key"),
        (["ai-art", "--model", "gpt-4o"], "--model: "),
        (["ai-art", "--moderator", "gone.py:policy"], "gone.py: no such file."),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(cli, arguments, message):
    done = cli("run", *arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert message in done.stderr
    assert not Path("runs").exists()


def test_a_wrong_key_exits_with_1_and_is_kept_nowhere(cli, server, file):
    server.reply = lambda request: Failure(401, f"Incorrect API key provided: {server.key}")
    done = cli("run", file, "--out", "out")
    assert (done.returncode, len(server.requests)) == (1, 1)
    assert "OPENAI_API_KEY" in done.stderr
    assert server.key not in done.stderr + Path("out/run.json").read_text()
    server.reply = None
    assert cli("run", file, "--out", "out", "--model", "openai:another").returncode == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_after_a_signal_only_the_call_in_flight_is_repeated(cli, server, file, stop):
    hanging = threading.Event()

    def hang_on_the_fourth(request):
        if len(server.requests) == 4:
            hanging.set()
            return Completion("Never heard.", delay=60)
        return None

    server.reply = hang_on_the_fourth
    with subprocess.Popen(
        [*FOLKMOOT, "run", file, "--out", "out"], stderr=subprocess.PIPE, text=True
    ) as first:
        assert hanging.wait(60)
        assert "Another process" in cli("run", file, "--out", "out").stderr
        first.send_signal(stop)
        complaint = first.communicate(timeout=30)[1]
    assert "Traceback" not in complaint
    assert first.returncode == (1 if stop == signal.SIGINT else -9)
    assert cli("run", file, "--out", "out").returncode == 0
    assert (len(load("out").turns), len(server.requests)) == (6, 7)


def test_a_player_sees_only_what_their_persona_does(cli, file, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda: "Hello.")
    playing = ["run", file, "--set", "personas.1.human=true", "--set", "rounds=1"]
    strangers = cli(*playing, "--set", "relationship=stranger")
    assert "Speaker A: " in strangers.stdout
    assert "Ana" not in strangers.stdout + strangers.stderr
    assert "Ana Ruiz:" not in cli(*playing, "--set", "perspective=isolated").stdout


def test_a_capped_run_says_how_to_go_on(cli, server, file):
    capped = cli("run", file, "--set", "max_calls=4")
    assert "after 4 of 6 turns" in capped.stderr
    assert "To go on" not in cli("run", file, "--set", capped.stderr.split()[-1].rstrip(".")).stderr
    assert len(server.requests) == 6


def test_the_outcome_is_short_and_says_who_judged_itself(cli, file):
    shown = cli("run", file, "--set", "judges=measures,dqi", "--no-judge-check").stdout
    assert "judged its own words" in shown
    assert "measures: novelty " in shown
    assert "repeated_openings" not in shown


def test_a_broken_policy_says_in_one_line_how_to_keep_the_turns(cli, server, file):
    policy = "from folkmoot import Move\ndef p(t): return Move({}='Ben Okafor') if t.turns else 'Ana Ruiz'"
    Path("mine.py").write_text(policy.format("speaker"))
    *_, fault, advice = cli("run", file, "--moderator", "mine.py:p").stderr.splitlines()
    assert "mine.py:2: Move.speaker: " in fault
    Path("mine.py").write_text(policy.format("speakers"))
    folder = advice.partition("--out ")[2].split()[0]
    assert cli("run", file, "--moderator", "mine.py:p", "--out", folder).returncode == 0
    assert len(server.requests) == 6


def test_a_status_that_wraps_erases_no_speech(cli, server, file, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "30")
    drawings = cli("run", file).stderr.split("\x1b[?25l")[1:]  # each starts by hiding the cursor
    assert len(drawings) == 7
    assert not any(
        "\x1b[1A" in drawing.partition("Turn")[0].partition("Finishing")[0] for drawing in drawings
    )
