import csv
from pathlib import Path

import pytest

from folkmoot import Score, load, run_study
from folkmoot.records.study import Slot, StudyRecord
from folkmoot.reports.html import render_study
from folkmoot.reports.study import StudyView
from folkmoot.reports.study_flow import flow_charts

NOISE = [0, 1, -1, 0.5, -0.5]


@pytest.fixture
def study(judged):
    """Save a study in which only the last level of `tone` raises the score, and by 5."""

    def save(tones=("calm", "sharp"), replicates=5, spoil=lambda slot, run: None):
        slots = []
        for cell, (tone, size) in enumerate((tone, size) for tone in tones for size in ("few", "many")):
            for replicate in range(1, replicates + 1):
                levels = {"tone": tone, "size": size}
                slot = Slot(
                    run=f"{tone}-{size}-{replicate}", scenario="town", replicate=replicate, levels=levels
                )
                value = 5 + 5 * (tone == tones[-1]) + NOISE[(replicate * (cell % 4 + 1) + cell // 4) % 5]
                run = judged(text=f"Said in {slot.run}.")
                run.scenario.judge_model = "openai:judge"
                run.scores[2] = Score(
                    judge="dqi", dimension="total", value=value, reason="", model="openai:judge"
                )
                spoil(slot, run)
                run.save(Path("study/runs", slot.run))
                slots.append(slot)
        design = {"scenarios": ["town"], "factors": {"tone": list(tones), "size": ["few", "many"]}}
        about = {"name": "tones", "version": "1.0", "status": "complete", "models": ["openai:actor"]}
        StudyRecord(**design, **about, replicates=replicates, primary=["dqi.total"], slots=slots).save(
            Path("study")
        )
        return load("study")

    return save


def test_findings_figures_typical_runs_and_methods(study, page):
    results = study()
    report = page(render_study(results))
    higher, none, _ = (each.text for each in report.select(".decision li"))
    assert "higher with tone = sharp than with calm (+5.00, 95% interval" in higher
    assert "no detectable difference between size = many and few" in none
    kinds = [figure["id"].split("-")[1] for figure in report.select("figure")]
    assert kinds == ["means", "interaction", "spread", "differences", *["stance"] * 4]
    assert "+5.00*" in report.select_one("#figure-differences svg").text
    ids = [tag["id"] for tag in report.select("[id]")]
    assert len(ids) == len(set(ids))

    typical = [
        each.text.split()[-1].rstrip(".") for each in report.select("details .turn:first-of-type .said")
    ]
    assert [results.outcomes[run].scores["dqi.total"] for run in typical] == [5, 5, 10, 10]
    methods = report.select_one("#methods p").text
    for fact in ("20 deliberations", "Folkmoot 1.0", "3 personas", "openai:actor", "openai:judge", "Holm"):
        assert fact in methods


def test_a_conditions_flow_is_of_all_its_runs_and_of_its_present_judge(study):
    def vary(slot, run):
        cells = [score for score in run.scores if score.dimension == "position"]
        cells[0].value, cells[0].label = [(2, "air"), (2, "trade"), (-1, "trade")][slot.replicate - 1]
        cells[1].label = f"theme {slot.replicate}"
        run.scores[:0] = [cell.model_copy(update={"model": "openai:earlier", "value": 0}) for cell in cells]
        run.judgings.insert(0, run.judgings[1].model_copy(update={"model": "openai:earlier"}))

    chart, *others = flow_charts(StudyView(study(replicates=3, spoil=vary), public=False)).values()
    assert len(others) == 3 and "Over 3 runs of town" in chart.caption
    first, second, *_ = chart.draw.args[0]
    assert (first.value, first.label, second.label) == (1, "trade", "no one theme")


def test_a_detected_difference_is_not_buried_among_many(study):
    shown, folded = StudyView(study(tones=list("abcdefg")), public=False).findings
    assert "higher with tone = g" in shown[0]
    assert shown[1:] == ["No detectable difference in 7 of the 8 comparisons on dqi.total."]
    assert len(folded) == 7


def test_a_finding_gets_its_figures_before_a_lead(study):
    def add(slot, run):
        sharp = slot.levels["tone"] == "sharp"
        loops = run.scores[2].value
        run.scores.append(Score(judge="measures", dimension="loops", value=loops, reason=""))
        run.scores[2].value = sharp * [1, 2, 1, 2, 0.2][slot.replicate - 1]

    results = study(spoil=add)
    results.record.primary = []
    view = StudyView(results, public=False)
    assert view.comparison.leads[0].startswith("dqi.total")
    assert [each.score for each in view.featured[:2]] == ["measures.loops", "dqi.total"]


def test_failures_and_missing_scores_are_counted_by_cell(study, page):
    def spoil(slot, run):
        if slot.run == "calm-few-1":
            run.status, run.error = "incomplete", "The server is down."
        if slot.run.startswith("sharp-many"):
            run.scores[2].value, run.scores[2].reason = None, "The judge refused."

    gaps = page(render_study(study(replicates=2, spoil=spoil))).select_one("#gaps")
    rows = [row.get_text(" ", strip=True) for row in gaps.select("tr")]
    assert {
        "calm few 2 1 1 0 0",
        "sharp many 2 2 0 0 2",
        "town / calm / few 1",
        "town / sharp / many 2",
    } < set(rows)
    assert "Failed. The server is down." in gaps.text
    assert "Missing dqi.total. The judge refused." in gaps.text


def test_one_replicate_claims_no_test_and_exports_its_numbers(study, page, cli):
    study(replicates=1)
    assert cli("report", "study", "--export", "csv").returncode == 0
    report = page(Path("study/report.html").read_text(encoding="utf-8"))
    assert "with no test" in report.select_one(".decision li").text
    assert "No statistical test was made." in report.select_one("#methods").text
    assert "interval" not in report.select_one("#outcomes").text
    first, *_ = csv.DictReader(Path("study/export/means.csv").read_text(encoding="utf-8").splitlines())
    assert [first[key] for key in ("outcome", "level", "mean", "low")] == [
        "dqi.total",
        "calm / few",
        "6.0",
        "",
    ]


def test_a_reflection_study_shows_its_dialogues_but_not_in_public(server, page):
    results = run_study("reflection", replicates=1, model=server.model, judge_check=False, out="study")
    report = page(Path("study/report.html").read_text(encoding="utf-8"))
    assert "Simulated reflections and ratings" in report.select_one(".masthead").text
    assert "With the transcript as the unit" in report.select_one("#methods").text
    assert "The unit is the transcript" in report.select_one("#findings").text
    assert report.select_one(".turn b").text == "Guide"
    assert not page(render_study(results, public=True)).select(".turn")


def test_any_run_of_a_study_gets_a_report_when_asked(town, cli):
    results = run_study({"scenario": town | {"rounds": 1}}, out="study")
    assert "There are no scores" in results._repr_html_()
    [run] = Path("study/runs").iterdir()
    assert not (run / "report.html").exists()
    assert cli("report", run).stdout == f"Report: {run / 'report.html'}\n"
    assert town["topic"] in (run / "report.html").read_text(encoding="utf-8")
