"""A report says what happened."""

from pathlib import Path

import pytest

from folkmoot import Score, Turn, deliberate, import_transcript, judge, reflect, report, run_study
from folkmoot.nodes.judges.movement import movement
from folkmoot.records.decision import Ballot, Decision, Statement
from folkmoot.reports.html import render_run
from folkmoot.reports.wording import percent


def text_of(page, *files):
    return " ".join(" ".join(page(file.read_text(encoding="utf-8")).text.split()) for file in files)


@pytest.mark.parametrize("public", [False, True])
def test_a_statement_that_nobody_accepts_is_not_called_a_decision(server, town, page, public):
    server.reply = lambda r: {"reason": "No.", "verdict": "object"} if "verdict" in str(r.schema) else None
    study = run_study({"scenario": town | {"decision": "mediated", "rounds": 1}})
    for folder in (study.folder, next(study.folder.glob("runs/*"))):
        html, files = report(folder, public=public, export="md")
        for file in (html, *(each for each in files if "transcript" in each.name)):
            shown = text_of(page, file)
            assert "Mediated statement, accepted by 0 of 3" in shown
            assert "Decision" not in shown.partition("Settings and cost")[0]


def test_the_public_page_keeps_abstentions_the_option_and_the_tie(judged, page):
    run = judged()
    run.decision = Decision(
        method="mediated",
        outcome="Shut it on Sundays.",
        options=["Shut it.", "Try it."],
        tied=["Shut it.", "Try it."],
        ballots=[Ballot(voter=str(n), stage="ratify", ranking=["accept"][n:]) for n in range(5)],
        statements=[Statement(kind="revised", text="Shut it on Sundays.", option="Weekends")],
    )
    shown = page(render_run(run, public=True)).select_one(".decision").text
    assert "2 candidates tied, and one was drawn by lot. It settles on: Weekends." in shown
    assert "Accepted by 1 of 5. 4 abstentions." in shown and "100%" not in shown


def test_a_tie_is_in_the_exported_transcript(judged):
    run = judged()
    run.decision = Decision(method="majority", options=["Close", "Open"], tied=["Close", "Open"])
    run.save("run")
    [file] = report("run", export="md").exports
    assert "the vote was tied between Close and Open" in file.read_text(encoding="utf-8")


def test_nobody_who_spoke_has_a_share_of_nothing(judged, page):
    run = judged(names=("Ana", "Ben"))
    run.turns = [
        Turn(id=1, round=1, speaker="Ana", text="so " * 30_000),
        Turn(id=2, round=1, speaker="Ben", text="No."),
    ]
    run.scores = []
    shown = page(judge(run, judges="measures").folder.joinpath("report.html").read_text(encoding="utf-8"))
    assert "<1%" in {each.text for each in shown.select("#figure-floor text")}
    ben = next(row for row in shown.select("#scores tr") if row.text.startswith("Ben"))
    assert float(ben.select("td")[3].text) == pytest.approx(1 / 30_001, rel=0.05)
    assert [percent(share) for share in (0, 0.004, 0.006, 0.5, 1)] == ["0%", "<1%", "1%", "50%", "100%"]


def test_shifted_says_of_how_many(judged, page):
    run = judged()
    cells = [(n, 1, -1) for n in range(9)] + [(n, 2, 1 if n < 2 else -1) for n in range(5)]
    positions = [
        Score(judge="stance", dimension="position", subject=str(n), round=number, value=value, reason="So.")
        for n, number, value in cells
    ]
    run.scores, run.judgings = list(movement(positions)), []
    headline = page(render_run(run)).select(".headlines a")[1].text
    assert "40%" in headline and "2 of the 5 who spoke in more than one round" in headline


@pytest.mark.parametrize(
    ("keys", "reach"),
    [({}, 1), ({"moderator": "simultaneous"}, None), ({"perspective": "isolated"}, None)],
)
def test_only_what_was_heard_can_be_taken_up(server, town, keys, reach):
    server.reply = lambda request: "The buses should run every ten minutes until midnight."
    run = deliberate(town | keys, rounds=1, judges="measures")
    unmarked = run.model_copy(update={"turns": [t.model_copy(update={"at_once": None}) for t in run.turns]})
    for each in (run, judge(unmarked, out="as-0.1.0-stored-it")):
        found = {score.dimension: score.value for score in each.scores}
        assert (found["reach"], found["reaches_back"]) == (reach, reach and 0)


def test_a_page_with_a_real_persons_answers_says_not_to_share_it(server):
    Path("meeting.txt").write_text("Ana: Close the street.\nBen: Keep it open.\nAna: Why?\nBen: Trade.\n")
    [folder] = import_transcript("meeting.txt")
    assert "Do not share" not in (folder / "report.html").read_text(encoding="utf-8")
    reflect(folder, "Ana", turns=1, interactive=True, model=server.model, ask=lambda question: "7")
    assert "Do not share this page" in (folder / "report.html").read_text(encoding="utf-8")
    assert "Do not share" not in report(folder, public=True).page.read_text(encoding="utf-8")
