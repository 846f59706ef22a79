import warnings
from collections import Counter
from pathlib import Path

import matplotlib
import pytest

from folkmoot import Run, Scenario, Score, deliberate, fork, reflect, report
from folkmoot.records.decision import Ballot, Decision
from folkmoot.records.errors import InputError
from folkmoot.records.score import Judging
from folkmoot.reports.html import render_run


def test_every_figure_is_drawn_and_every_link_leads_somewhere(judged, page):
    report = page(render_run(judged()))
    titles = [figure.b.text for figure in report.select("figure") if figure.svg]
    assert titles == [
        *("Stance flow", "Deliberative quality", "Share of the floor", "Novelty by round", "Who answers whom")
    ]
    ids = Counter(tag["id"] for tag in report.select("[id]"))
    assert max(ids.values()) == 1
    links = {tag.get("href") or tag["xlink:href"] for tag in report.select("a, use")}
    assert {link.removeprefix("#") for link in links} <= set(ids)
    assert "Simulated speech, written by openai:actor." in report.select_one(".masthead").text


def test_a_missing_score_shows_its_reason_and_no_number(judged, page):
    report = page(render_run(judged()))
    headline = report.select_one(".headlines a")
    assert headline.select_one(".value").text == "missing"
    assert "The answer was cut short." in headline.text
    assert "The answer was cut short." in report.select_one(headline["href"]).text


def test_any_judge_is_headed_by_its_overall_score_or_its_first_few(judged, page):
    run = judged()
    named = {"whole": ["tact.high", "tact", "overall"], "parts": ["wit.low", "wit", "pace", "tone", "depth"]}
    run.scores = [
        Score(judge=judge, dimension=each, value=1, reason="") for judge in named for each in named[judge]
    ]
    assert [each.text for each in page(render_run(run)).select(".headlines b")] == [
        "Whole",
        "Wit",
        "Pace",
        "Tone",
    ]


def test_a_vote_names_those_who_chose_otherwise(judged, page):
    run = judged()
    choices = {"Ana": ["Close"], "Ben": ["Open"], "Mei": ["Close"], "Zoë": []}
    ballots = [Ballot(voter=name, ranking=ranking) for name, ranking in choices.items()]
    run.decision = Decision(method="majority", outcome="Close", ballots=ballots)
    assert page(render_run(run)).select_one(".decision b").text == "Chose otherwise: Ben."
    assert page(render_run(run, public=True)).select_one(".decision b").text == ""


def test_a_fork_beside_its_parent_shows_what_they_share_once(town, cli, page):
    parent = deliberate(town, rounds=2, out="a")
    fork(parent, at=3, edit={2: "Other words."}, rounds=3, seed=7, out="b")
    assert cli("report", "a", "b", "--out", "both.html").stdout == "Report: both.html\n"
    pair = page(Path("both.html").read_text(encoding="utf-8"))
    numbers = {side: [int(n.text) for n in pair.select(f".{side} .number")] for side in ("both", "a", "b")}
    assert numbers == {"both": [1, 3], "a": [2, 4, 5, 6], "b": [2, 4, 5, 6, 7, 8, 9]}
    assert pair.text.count(parent.turns[0].text) == 1
    assert "Rounds3" in pair.select_one(".b .facts").text


@pytest.mark.parametrize(
    ("beside", "keys"),
    [
        ("a", {}),
        (None, {"out": "x.html"}),
        ("a", {"out": "a/run.json"}),
        ("a", {"out": "x.html", "export": "md"}),
    ],
)
def test_side_by_side_is_refused_without_two_runs_and_a_page(judged, beside, keys):
    judged().save("a")
    with pytest.raises(InputError, match="two runs and --out FILE"):
        report("a", beside, **keys)
    assert Run.read(Path("a")) == judged() and not Path("x.html").exists()


def test_the_page_is_the_same_whatever_the_users_style_and_leaves_it_alone(judged):
    run = judged(names=("田中 美咲", "प्रिया", r"$\frac{$ and $5"))
    with warnings.catch_warnings(action="error"):
        first = render_run(run)
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "black"}):
        assert render_run(run) == first
        assert (matplotlib.rcParams["font.size"], matplotlib.rcParams["svg.fonttype"]) == (30, "path")
    assert ">田中 美咲</text>" in first
    assert r">$\frac{$ and $5</text>" in first


def test_an_incomplete_run_without_turns_says_so(page):
    run = Run(scenario=Scenario(topic="Tea?", personas=3), error="The server is down.")
    report = page(render_run(run))
    assert "This run is incomplete. The server is down." in report.text
    assert "Nobody spoke." in report.text
    assert not report.select("svg, #transcript, #scores")
    assert "The server" not in render_run(run, public=True)


def test_several_judges_stay_apart_and_doubtful_ones_are_named(judged, page):
    run = judged()
    run.scores = [score for score in run.scores if score.judge == "dqi"]
    run.scores.append(Score(judge="dqi", dimension="total", value=14, reason="Good.", model="openai:actor"))
    run.judgings += [
        Judging(judge="dqi", model="openai:actor", self_judged=True, check="skipped"),
        Judging(judge="dqi", model="local:tiny", check="failed", note="No scores: it failed."),
    ]
    report = page(render_run(run))
    headlines = [(each.span.text, each.select("span")[-1].text) for each in report.select(".headlines a")]
    assert headlines == [("missing", "By openai:judge"), ("14 of 15", "By openai:actor")]
    notice = report.select_one(".notice").text
    for caution in ("openai:actor judged its own", "without being checked", "local:tiny failed the check"):
        assert caution in notice
    assert "No scores: it failed." in report.select_one("#scores").text


def test_what_lay_behind_each_turn_is_there_on_demand(town, page):
    changes = {"reasoning": ["bdi", "emp", "mro"], "rules": ["answer_someone"], "enforce": True}
    run = deliberate(town | changes | {"decision": "mediated", "rounds": 1}, out="run")
    report = page((run.folder / "report.html").read_text(encoding="utf-8"))
    turn = run.turns[-1]
    behind = report.select_one(f"#turn-{turn.id} details").text
    assert turn.reasoning["bdi"]["intentions"] in behind
    assert turn.reasoning["emp"]["others"]["Ana Ruiz"]["wants"] in behind
    mro = turn.reasoning["mro"]
    assert f"Chosen. {mro['candidates'][mro['chosen'] - 1]['text']}" in behind
    assert "It broke: answer someone by name." in behind
    assert report.select_one(".decision .said").text == run.decision.outcome
    minority = [each.text for each in run.decision.said("minority")]
    assert [each.text for each in report.select(".overview > div > blockquote .said")] == minority


def test_a_reflection_on_a_real_transcript(server, tmp_path, page):
    (tmp_path / "talk.txt").write_text("Ana: Cameras worry me.\nBen: They keep us safe.\nAna: Not me.\n")
    quotes = [{"speaker": "Ben", "quote": "keep us safe"}]
    points = {"points": [{"summary": "Safety counts.", "quotes": quotes, "values": ["safety"]}]}
    server.reply = lambda r: server.default(r) | {"values": points} if "Map the" in r.text else None
    reflect("talk.txt", speaker="Ana", model=server.model, judge_check=False, out="run")
    [reflection] = Run.read(tmp_path / "run").reflections
    report = page((tmp_path / "run/report.html").read_text(encoding="utf-8"))
    assert report.select_one(".masthead .source").text == (
        "Real speech, from an imported transcript. "
        "A reflection's answers and ratings were simulated by openai:scripted."
    )
    section = report.select_one("#reflection")
    assert "The answers and ratings are simulated" in section.text
    assert len(section.select(".finding")) == len(reflection.map) > 0
    quoted = {each.text for each in section.select("blockquote .said")}
    assert quoted == {"They keep us safe."}
    assert reflection.exchanges[0].question in section.text
    assert [each.text for each in section.select(".score .value")] == [
        f"{rating.value:g} of 10" for rating in reflection.ratings
    ]


def test_the_moderators_turns_are_not_counted_as_the_speakers(judged):
    run = judged()
    run.turns[0].kind = "moderator"
    assert "3 speakers took 8 turns, and the moderator 1, in 3 rounds." in render_run(run)
