import csv
from pathlib import Path
from statistics import correlation

import pytest

from folkmoot import Score, load, run_study
from folkmoot.reports.html import render_study, write_study_report
from folkmoot.reports.study import StudyView
from folkmoot.reports.study_flow import flow_charts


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


def test_any_run_of_a_study_gets_a_report_when_asked(town, cli, page):
    results = run_study({"scenario": town | {"rounds": 1}}, out="study")
    assert "There are no scores" in results._repr_html_()
    [run] = Path("study/runs").iterdir()
    assert not (run / "report.html").exists()
    assert cli("report", run).stdout == f"Report: {run / 'report.html'}\n"
    assert town["topic"] in (run / "report.html").read_text(encoding="utf-8")
    masthead = page((run / "report.html").read_text(encoding="utf-8")).select_one(".masthead")
    assert f"A run of the study {results.record.name}" in masthead.text and "replicate 1" in masthead.text
    assert masthead.a["href"] == f"../../report.html#run-{run.name}"


def test_a_run_that_is_damaged_or_has_not_begun_has_a_row_and_no_page(study, page):
    folder = study(replicates=1).folder
    (folder / "runs/calm-few-1/run.json").write_text("{")
    (folder / "runs/calm-many-1/run.json").unlink()
    rows = page(write_study_report(load(folder)).read_text(encoding="utf-8")).select("#runs tr[id]")
    assert [(row.select("td")[4].text, row.a.get("href")) for row in rows] == [
        ("failed", None),
        ("unfinished", None),
        ("complete", "pages/sharp-few-1.html"),
        ("complete", "pages/sharp-many-1.html"),
    ]


def test_where_only_some_dots_are_drawn_each_still_names_its_own_run(study, page, monkeypatch):
    monkeypatch.setattr("folkmoot.reports.study_charts.MOST_POINTS", 8)
    results = study()
    dots = page(write_study_report(results).read_text(encoding="utf-8")).select("svg a")
    values = [results.outcomes[Path(dot["href"]).stem].scores["dqi.total"] for dot in dots]
    assert len(dots) == 8
    assert correlation(values, [float(dot.use["x"]) for dot in dots]) == pytest.approx(1)
