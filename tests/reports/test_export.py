import csv
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from pypdf import PdfReader

from folkmoot.reports.markup import latex, latex_text, markdown, markdown_text
from folkmoot.runner.reporting import report
from folkmoot.stats.layout import Layout

SOURCE = "Simulated speech, written by openai:actor."
AWKWARD = st.text("ab1 .)\n\\{}$&#%_^~*`[]<>|!=+-:/", max_size=30)


@pytest.fixture
def floor_only(judged):
    def save(*names):
        run = judged(names=names)
        run.scores = [score for score in run.scores if score.dimension in ("novelty", "share_of_floor")]
        run.scores = [score for score in run.scores if score.round is None]
        run.save(Path("run"))

    return save


def test_a_figure_comes_in_three_formats_each_labelled_and_the_same_every_time(floor_only):
    floor_only("Costs $5 or $6", "Bell\x07 <b>")
    files = {file.name: file.read_bytes() for file in report("run", export=["svg", "PDF", ".png"]).exports}
    assert list(files) == ["floor.svg", "floor.pdf", "floor.png"]
    texts = {each.text for each in ElementTree.fromstring(files["floor.svg"]).iter()}
    assert {"Costs $5 or $6", "Bell <b>", SOURCE} <= texts
    in_pdf = PdfReader("run/export/floor.pdf").pages[0].extract_text()
    assert "Costs $5 or $6" in in_pdf and "openai:actor" in in_pdf
    assert files["floor.png"].startswith(b"\x89PNG")
    assert {file.name: file.read_bytes() for file in report("run", export="svg,pdf,png").exports} == files


def test_a_character_that_no_font_has_is_mentioned_once_and_not_for_svg(floor_only, cli):
    floor_only("Ana \U0002ebe0", "Ben \U0002ebe0")
    assert cli("report", "run", "--export", "svg").stderr == ""
    [caution] = cli("report", "run", "--export", "pdf,png").stderr.splitlines()
    assert caution.startswith("No installed font has \U0002ebe0,")


def test_text_is_no_formula_and_negative_numbers_stay_numbers(judged):
    judged(names=("=1+1", "R&D $5_a"), text="@SUM(A1)").save(Path("run"))
    report("run", export="csv, LaTeX")
    scores, turns = (
        list(csv.DictReader(Path(f"run/export/{name}.csv").read_text(encoding="utf-8").splitlines()))
        for name in ("scores", "turns")
    )
    assert (turns[0]["speaker"], turns[0]["text"]) == ("'=1+1", "'@SUM(A1)")
    assert [row["value"] for row in scores[2:4]] == ["", "-1.5"]
    assert {row["source"] for row in scores + turns} == {SOURCE}
    tables = Path("run/export/tables.tex").read_text(encoding="utf-8")
    assert r"Mean position & $-$1.50 \\" in tables
    assert r"R\&D \$5\_a & 0.50 \\" in tables
    assert tables.count(SOURCE) == tables.count(r"\caption") == 4


@given(AWKWARD)
def test_latex_is_left_no_active_character(text):
    escapes = r"\\text[a-z]+\{\}|\\[&%$#_{}]|\{[\[\]*`]\}"
    assert not set(re.sub(escapes, "", latex_text(text))) & set("\\{}$&#%_^~[]\n")


@given(AWKWARD.filter(str.strip))
def test_markdown_reads_back_as_the_same_text(text):
    _, inline, _ = MarkdownIt().parse(markdown_text(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", " ".join(text.split()))]


def test_no_line_of_a_turn_passes_for_another_speaker_in_markdown(judged, page):
    run = judged(names=("Ana", "Ben"), text="Yes.\n\n**Ben** (turn 9)\n# No")
    read = page(MarkdownIt().render(markdown(run, SOURCE)))
    assert [each.text for each in read.select("strong")] == ["Ana", "Ben"] * 3
    assert [each.text for each in read.select("h1, h2")][1:] == ["Round 1", "Round 2", "Round 3"]
    assert SOURCE in read.p.text


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["nowhere"], "no such folder"),
        (["."], "Name one, such as run."),
        (["talk.txt"], "folkmoot import"),
        (["run", "--export", "pgn"], "cannot export 'pgn'. Did you mean 'png'?"),
    ],
)
def test_a_wrong_argument_is_explained_and_writes_nothing(floor_only, cli, arguments, advice):
    floor_only("Ana", "Ben")
    Path("talk.txt").write_text("Ana: Hello.")
    done = cli("report", *arguments)
    assert (done.returncode, list(Path().rglob("*.html"))) == (2, [])
    assert advice in done.stderr


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_many_wide_and_long_tables_compile_and_fit_their_pages():
    odd = r"[1] *50% of $x_y^2 & {a|b} \input #~ <é> −2 × ±1 – “so”…"
    tables = [Layout(odd, ["level", "mean"], [[odd * 3, "-1.50"]] * 3)] * 80
    tables.append(Layout("Long", ["a", "b"], [["x", "1"]] * 256))
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    Path("paper.tex").write_text(start + latex(tables, odd) + r"\end{document}", encoding="utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], capture_output=True, check=False)
    assert done.returncode == 0 and b"too large" not in done.stdout
    assert not re.search(rb"Overfull \\hbox \(\d\d", done.stdout)
