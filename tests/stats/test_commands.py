import json
from pathlib import Path

import pytest

from folkmoot.records.errors import InputError
from folkmoot.records.outcome import ALONGSIDE, BOOKKEEPING
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.score import Score
from folkmoot.records.tables import read_table, write_table
from folkmoot.records.turn import Turn
from folkmoot.runner.coding import code_turns

EXAMPLES = Path(__file__).parents[2] / "examples"
RATINGS = EXAMPLES / "ratings.csv"
SHEET = Path("sheet.csv")


def result(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def saved_run(folder, texts, judge_model="judge-1"):
    """Ana and Ben take turns after the moderator. The judge gives a turn its length modulo 4."""
    scenario = Scenario(topic="Cars?", personas=[{"name": "Ana Ruiz"}, {"name": "Ben"}], model="secret-model")
    turns = [Turn(id=1, round=1, speaker="Moderator", kind="moderator", text="Give reasons.")]
    for text in texts:
        turns.append(Turn(id=len(turns) + 1, round=1, speaker=scenario.cast[len(turns) % 2].name, text=text))
    scores = [
        Score(
            judge="dqi", dimension="respect", value=len(t.text) % 4, reason="", turn=t.id, model=judge_model
        )
        for t in turns[1:]
    ]
    run = Run(scenario=scenario, turns=turns, scores=scores)
    run.save(Path(folder))
    return run


def fill(code):
    sheet = read_table(SHEET)
    write_table(SHEET, ["Item", "Respect"], [[row["item"], code(row["text"])] for row in sheet.rows[::-1]])


def test_compare_prints_findings_and_points_to_the_clusters(cli):
    asked = ("compare", RATINGS, "--score", "quality", "--by", "moderator,conviction")
    assert "add --pair scenario" in cli(*asked).stdout
    printed = cli(*asked, "--pair", "scenario", "--control", "none,70").stdout
    assert "higher with moderator = facilitator than with none" in printed
    assert "no detectable difference between conviction = 20 and 70" in printed


@pytest.mark.parametrize(("scenarios", "unit"), [("x", "replicate"), ("xy", "scenario")])
def test_a_studys_table_is_paired_without_asking(cli, scenarios, unit):
    runs = [[s, r, arm, r * r * arm, 10 + arm] for s in scenarios for r in range(3) for arm in range(2)]
    write_table(Path("scores.csv"), ["scenario", "replicate", "arm", "y", *ALONGSIDE, *BOOKKEEPING], runs)
    found = result(cli("compare", "scores.csv", "--score", "y", "--by", "arm", "--json"))
    assert (found["pair"], found["groups"][1]["alongside"]["words"]) == (unit, 11)


def test_a_table_as_people_type_it_gives_the_same_result(cli):
    Path("clean.csv").write_text("arm,score\nbdi,1.5\nbdi,2\nemp,4\nemp,5.5\nemp,\n")
    Path("typed.csv").write_text("Pilot\n\narm ;score\nbdi;1,5\n BDI;2\n\nemp;4\nEmp. ;5,5\nemp;NA\n")
    clean, typed = (
        result(cli("compare", name, "--score", "Score", "--by", "ARM", "--json"))
        for name in ("clean.csv", "typed.csv")
    )
    assert clean == typed
    assert [(g["level"], g["n"], g["missing"], g["mean"]) for g in clean["groups"]] == [
        ("bdi", 2, 0, 1.75),
        ("emp", 2, 1, 4.75),
    ]


def test_levels_are_never_markup_or_terminal_codes(cli):
    write_table(Path("t.csv"), ["[/b], x", "y"], [["[red]:smile:", 1], ["a\x1b[2Jb", 2]])
    printed = cli("compare", "t.csv", "--score", "y", "--by", "[/b], x").stdout
    assert "[red]:smile:" in printed.splitlines()[3]
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("compare --score qualty --by moderator", "Did you mean 'quality'"),
        ("compare --score scenario --by moderator", "ratings.csv:2: 'cars'"),
        ("compare --score quality --by quality", "cannot both"),
        ("compare --score quality --by moderator --pair moderator", "named twice"),
        ("agree", "--columns rater_a,rater_b"),
        ("agree --columns rater_a,Rater_A", "named twice"),
        ("agree --columns rater_a,scenario", "mix numbers with words"),
        ("agree --export a.csv --codes b.csv", "not both"),
        ("fit --text scenario --label scenario", "cannot be both"),
    ],
)
def test_a_slip_is_named(cli, arguments, cause):
    command, *options = arguments.split()
    done = cli(command, RATINGS, *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_agree_on_two_columns(cli):
    Path("t.csv").write_text("a,b\n1,1.0\n0,0\n1,0\n0,0\nNA,1\n")
    found = result(cli("agree", "t.csv", "--columns", "a,b", "--json"))
    assert (found["kappa"], found["missing"], found["confusion"]) == (0.5, 1, [[2, 0], [1, 1]])
    assert "Cohen's kappa" in cli("agree", "t.csv", "--columns", "a,b").stdout


def test_a_sheet_is_blind_seeded_and_never_overwritten(cli):
    saved_run("structured", ["=1+1, as Ana said.", "Ana Ruiz disagrees with Ben.", "Benches help."])
    assert cli("agree", "structured", "--export", SHEET).returncode == 0
    written = SHEET.read_text()
    assert not any(
        word in written for word in ("Ana", "Ruiz", "Ben.", "structured", "secret", "Give reasons")
    )
    assert all(text in written for text in ("'=1+1", "Benches help.", "simulated"))
    assert cli("agree", "structured", "--export", SHEET).returncode == 2
    cli("agree", "structured", "--export", "again.csv")
    assert Path("again.csv").read_text() == written


def test_a_sheet_offers_only_what_people_can_code_from_it(cli):
    run = saved_run("run", ["Shut it."])
    run.scores += [run.scores[0].model_copy(update={"dimension": name}) for name in ("overall", "new_point")]
    run.save(Path("run"))
    cli("agree", "run", "--export", SHEET)
    assert read_table(SHEET).columns[-2:] == ["text", "respect"]


def test_a_studys_sheet_is_read_back_after_its_runs_have_grown(cli):
    texts = {name: [name + "!" * size for size in range(1, 9)] for name in ("one", "other")}
    for name in texts:
        saved_run(f"study/runs/{name}", texts[name])
    cli("agree", "study", "--export", SHEET, "--sample", 10)
    assert "no codes are filled in" in cli("agree", "study", "--codes", SHEET).stderr
    fill(lambda text: len(text) % 4)
    saved_run("study/runs/one", [*texts["one"], "A later turn."])
    (found,) = result(cli("agree", "study", "--codes", SHEET, "--json"))
    assert (found["second"], found["n"], found["kappa"]) == ("dqi (judge-1)", 10, 1)
    assert "not in the runs given" in cli("agree", "study/runs/one", "--codes", SHEET).stderr


def test_codes_by_turn_number_meet_each_judge_and_a_failure_is_no_score(cli):
    run = saved_run("run", ["a", "bb", "ccc"])
    run.scores += [score.model_copy(update={"model": "judge-2", "value": None}) for score in run.scores]
    run.scores[0].value = None
    run.scores.insert(0, run.scores[0].model_copy(update={"sentence": 1, "value": 0}))  # not the turn's score
    run.save(Path("run"))
    SHEET.write_text("turn,respect\n2,0\n3,2\n4,1\n")
    found = result(cli("agree", "run", "--codes", SHEET, "--json"))
    assert [(each["n"], each["missing"], each["exact"]) for each in found] == [(2, 1, 0.5), (0, 3, None)]
    SHEET.write_text("turn,respect\n2,0\n2,1\n")
    assert "also on line 2" in cli("agree", "run", "--codes", SHEET).stderr


def test_a_fitted_coder_codes_a_runs_turns(cli):
    asked = ("fit", EXAMPLES / "coded_turns.csv", "--text", "text", "--label", "gives_reason", "--out")
    Path("notes.txt").write_text("mine")
    assert (cli(*asked, "notes.txt").returncode, Path("notes.txt").read_text()) == (2, "mine")
    assert result(cli(*asked, "coder.json", "--json"))["macro_f1"] > 0.8

    run, file = (
        saved_run("run", ["Shut it.", "Shut the road, because the noise keeps us all awake."]),
        Path("coder.json"),
    )
    assert [(s.judge, s.dimension, s.turn, s.subject, s.value) for s in code_turns(run, file)] == [
        ("coder", "gives_reason", 2, "Ben", 0),
        ("coder", "gives_reason", 3, "Ana Ruiz", 1),
    ]
    file.write_text(json.dumps(json.loads(file.read_text()) | {"embedder": "another"}))
    with pytest.raises(InputError, match="fitted on another"):
        code_turns(run, file)
