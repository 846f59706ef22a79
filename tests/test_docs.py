"""Every example in the manual runs, in page order, with each model answered by the scripted server."""

import pkgutil
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from folkmoot.models.providers.catalogue import HOSTED_EXAMPLE
from folkmoot.records.document import parse_yaml

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The examples of release 0.1.0's manual, which must keep working. Never rewrite them.
RELEASE = ROOT / "tests/release"
BLOCK = re.compile(r"^```(python|yaml|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# (\S+\.\w+)\n")
OTHER_PROVIDER = re.compile(r"\b(?:local|ollama|lmstudio):(?=\w)")
NOT_OURS = ("pip ", "pytest", "export ", "python3 start.py ")  # .ci/run installs and tests as the README says


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in [*PAGES, *sorted(RELEASE.glob("manual/*.md"))]
        if BLOCK.search(page.read_text("utf-8"))
    ],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_examples(page, cli, server, monkeypatch, request):
    if re.search("^folkmoot (?:minutes|code) ", page.read_text("utf-8"), re.MULTILINE):
        request.getfixturevalue("competent")  # these end with an error where the model fails its check
    monkeypatch.setenv("FOLKMOOT_MODEL", server.model)
    server.words = 12
    shutil.copytree((RELEASE if RELEASE in page.parents else ROOT) / "examples", "examples")
    namespace = {"__name__": "manual"}
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        code = OTHER_PROVIDER.sub("openai:", block)
        if named := FILE_NAME.match(code):
            Path(named[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        elif language == "yaml":
            assert isinstance(parse_yaml(code, page.name)[0], dict)
        else:
            for line in code.replace("\\\n", " ").splitlines():
                if (words := shlex.split(line, comments=True)) and not line.startswith(NOT_OURS):
                    assert words[0] == "folkmoot", line
                    done = cli(*words[1:])
                    assert done.returncode == 0, f"{line}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_diagrams_are_those_of_the_compiled_graphs():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    diagrams = re.findall(r"### `(\S+)`\n.*?```mermaid\n(.*?)```", page, re.DOTALL)
    assert len(diagrams) == 7
    for graph, diagram in diagrams:
        assert diagram == pkgutil.resolve_name(graph).get_graph().draw_mermaid(with_styles=False)


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.name)
def test_the_python_examples_run(script, server, monkeypatch, capsys):
    monkeypatch.setenv("FOLKMOOT_MODEL", server.model)
    runpy.run_path(str(script), run_name="__main__")
    assert server.requests and capsys.readouterr().out


def test_the_manual_names_the_hosted_model_that_the_help_does():
    named = {
        name for page in PAGES for name in re.findall(r"openai:gpt-[5-9][\w.-]*", page.read_text("utf-8"))
    }
    assert named == {HOSTED_EXAMPLE}
