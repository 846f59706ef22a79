import re
from pathlib import Path

import pytest

from folkmoot import Run, report, run_study
from folkmoot.records.study import StudyRecord
from folkmoot.reports.html import render_run
from folkmoot.reports.public import public_run, without_folders
from folkmoot.reports.public_study import public_results
from folkmoot.stats.results import StudyResults


def marks(text):
    return set(re.findall(r"ZZ[a-z]+", text))


def all_text(*paths):
    return " ".join(path.read_text(encoding="utf-8") for path in paths)


@pytest.fixture
def marked(judged):
    """A record with a mark in everything that is private."""
    record = judged().model_dump()
    scenario = record["scenario"]
    scenario["personas"][0] |= {"goal": "ZZgoal", "secret": "ZZsecret", "knows": ["ZZfact"]}
    scenario["personas"][1] |= {"position": "ZZposition", "briefing": ["/ZZbrief/a.pdf"]}
    scenario["personas"][2] |= {"model": "local:C:\\ZZown\\small.gguf"}
    scenario |= {"moderator": {"name": "/ZZpolicy/p.py:pick", "hint": "ZZhint"}, "follows": ["/ZZearlier"]}
    scenario |= {
        "model": "local:/ZZhome/m.gguf",
        "judges": ["/ZZrubric/r.yaml"],
        "prompts": {"a": "ZZprompt"},
    }
    record["turns"][0] |= {"nudge": "ZZnudge", "trigger": "ZZtrigger", "first_draft": "ZZdraft"}
    record["turns"][1] |= {"reasoning": {"bdi": {"beliefs": "ZZbelief"}}, "failures": {"emp": "ZZfailure"}}
    record["turns"][2] |= {"recalled": [{"kind": "briefing", "text": "ZZrecall", "source": "ZZsource"}]}
    record["scores"] += [
        {"judge": "social", "dimension": "secret", "subject": "Ana", "value": -7, "reason": "ZZsighted"},
        {"judge": "mine", "dimension": "tact", "value": 1, "label": "ZZlabel", "reason": "ZZmine"},
        {"judge": "measures", "dimension": "loops", "value": None, "reason": "Cannot read /ZZcache."},
    ]
    record["judgings"] += [{"judge": "mine", "note": "ZZnote"}]
    record["decision"] = {
        "method": "majority",
        "outcome": "Close",
        "ballots": [
            {"voter": "ZZvoter", "ranking": ["Open"], "reason": "ZZwhy"},
            *({"voter": name, "ranking": ["Close"]} for name in ("Ben", "Mei")),
        ],
        "polls": [{"voter": "ZZpolled", "stage": "before", "ranking": ["Open"]}],
        "statements": [
            {"kind": "minority", "author": "ZZobjector", "text": "Too soon."},
            {"kind": "minority", "author": "ZZother", "text": "Too dear."},
            {"kind": "critique", "author": "Ben", "text": "ZZcritique"},
        ],
        "failures": {"critique": "ZZstep"},
        "note": "ZZanswer",
    }
    reflection = {"speaker": "Ana", "model": "m", "rater": None, "max_exchanges": 1, "seed": 1, "values": {}}
    record["reflections"] = [reflection | {"exchanges": [{"question": "ZZasked", "answer": "ZZconfided"}]}]
    return Run.model_validate(record | {"status": "incomplete", "error": "Cannot write /ZZdisk."})


def test_the_public_report_and_its_exports_hold_nothing_private(marked, cli, page):
    marked.save(Path("run"))
    assert cli("report", "run").returncode == 0
    full = all_text(Path("run/report.html"))
    assert marks(full) == marks(marked.model_dump_json())

    assert cli("report", "run", "--public", "--export", "svg,csv,tex,md").returncode == 0
    assert marks(all_text(Path("run/report-public.html"), *Path("run/export-public").iterdir())) == set()
    assert all_text(Path("run/report.html")) == full
    public = page(all_text(Path("run/report-public.html")))
    assert len(public.select(".turn")) == 9
    objections = [each.get_text(" ") for each in public.select("#outcome blockquote")]
    assert objections == ["Too dear. One who objected", "Too soon. One who objected"]
    assert "> Too soon." in all_text(Path("run/export-public/transcript.md"))
    assert "First choice of 2 of 3" in public.text
    assert [row.get_text(" ", strip=True) for row in public.select("#outcome tr")[1:]] == [
        "Close 0 2",
        "Open 1 1",
    ]


def test_a_public_page_side_by_side_holds_nothing_private(marked):
    marked.save("ZZfolder")
    assert "ZZvoter" in all_text(report("ZZfolder", "ZZfolder", out="full.html").page)
    assert marks(all_text(report("ZZfolder", "ZZfolder", out="open.html", public=True).page)) == set()


def test_the_order_of_ballots_does_not_tell_who_cast_them(marked):
    before = public_run(marked)
    marked.decision.ballots.reverse()
    marked.decision.statements.reverse()
    assert public_run(marked) == before


def test_a_users_judge_under_a_bundled_name_is_not_trusted(judged):
    run = judged()
    run.scores = run.scores[:1]
    assert "As it reads." in render_run(run, public=True)
    run.scenario.judges[0].name = "mine.py:dqi"
    assert "As it reads." not in render_run(run, public=True)


@pytest.mark.parametrize("name", ["openai:meta-llama/Llama-3.1-8B", "local:owner/repo-GGUF:Q4_K_M", "free"])
def test_a_name_that_is_no_path_is_kept(name):
    assert without_folders(name) == name


def test_a_secret_that_is_a_factor_stays_out_of_a_public_study(town, cli):
    town["personas"][1]["goal"] = "ZZgoal"
    factors = {"personas.0.secret": ["ZZdebt", "ZZaffair"], "conviction": [20, 70]}
    run_study({"scenario": town | {"decision": "majority", "rounds": 1}, "factors": factors}, out="study")
    assert marks(all_text(Path("study/report.html"))) == {"ZZdebt", "ZZaffair"}
    assert cli("report", "study", "--public", "--export", "csv,tex,md").returncode == 0
    public = all_text(Path("study/report-public.html"), *Path("study/export-public").iterdir())
    assert marks(public) == set()
    assert "personas.0.secret = level 2, conviction = 70" in public
    of_a_run = all_text(report(next(Path("study/runs").iterdir()), public=True).page)
    assert not re.search("zz(debt|affair)|pages/", public + of_a_run, re.IGNORECASE)  # as in a folder's name


@pytest.mark.parametrize(
    ("factor", "levels", "shown"),
    [
        ("moderator", ["free", "facilitator agenda=Win Ana over"], ["level 1", "level 2"]),
        ("prompts.closing", ["Give in.", "Hold out."], ["level 1", "level 2"]),
        ("moderator", ["free", "/home/me/policy.py:pick"], ["free", "policy.py:pick"]),
        ("personas.Ana.reasoning", ["none", "bdi+emp"], ["none", "bdi+emp"]),
        ("sampling.temperature", ["0", "1"], ["0", "1"]),
    ],
)
def test_levels_hide_templates_and_the_settings_of_plug_ins(factor, levels, shown):
    record = StudyRecord(
        name="s", version="1", scenarios=[], factors={factor: levels}, replicates=1, slots=[]
    )
    assert public_results(StudyResults(Path(), record)).record.factors == {factor: shown}
