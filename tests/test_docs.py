"""Every example in the manual runs, in page order, with each model answered by the scripted server."""

import pkgutil
import re
import runpy
import shlex
import shutil
from pathlib import Path
from zlib import crc32

import pytest

from folkmoot.models.providers.catalogue import HOSTED_EXAMPLE
from folkmoot.records.document import parse_yaml

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The examples of release 0.1.0's manual, which must keep working. Never rewrite them.
RELEASE = ROOT / "tests/release"
BLOCK = re.compile(r"^```(python|yaml|bash|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# (\S+\.\w+)\n")
OTHER_PROVIDER = re.compile(r"\b(?:local|ollama|lmstudio):(?=\w)")
# Installing and testing, which .ci/run does, and servers, which have tests of their own.
NOT_OURS = re.compile(r"pip |pytest|export |python3 start.py |\.ci/run|dask |langgraph ")
# What only a reader has: a cluster, others' data, people's codes, or a package that they were sent.
OUT_OF_REACH = re.compile(
    r"--cluster|sotopia:[Fd]|debates/|speeches.csv|codes[ =]sheet|roundtable --export|report records"
)
VARIABLES = re.compile(r"^(?:[A-Z_]+=\S+ )+")
FULL_STUDY = re.compile(r"folkmoot study [\w-]+ .*--judge-model")  # hundreds of runs


def commands_in(block, language):
    """A `console` block also shows what its commands print."""
    lines = block.replace("\\\n", " ").splitlines()
    if language == "console":
        typed = [VARIABLES.sub("", line[2:]) for line in lines if line.startswith("$ ")]
        lines = [
            line + " --dry-run --set turns=1" * bool(FULL_STUDY.match(line))
            for line in typed
            if not OUT_OF_REACH.search(line)
        ]
    return [
        words for line in lines if not NOT_OURS.match(line) and (words := shlex.split(line, comments=True))
    ]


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
    if re.search("^folkmoot (?:minutes|code) |judges=speech_dqi", page.read_text("utf-8"), re.MULTILINE):
        request.getfixturevalue("competent")  # these end with an error where the model fails its check
    monkeypatch.setenv("FOLKMOOT_MODEL", server.model)
    monkeypatch.setattr("builtins.input", lambda prompt="": "skip")
    server.words = 12
    if "folkmoot power" in page.read_text("utf-8"):  # a pilot needs scores that vary
        server.prefix = lambda request: (
            "We have been over this same ground before. " * (crc32(request.prompt) % 2)
        )
    shutil.copytree((RELEASE if RELEASE in page.parents else ROOT) / "examples", "examples")
    namespace = {"__name__": "manual"}
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "console" and RELEASE in page.parents:  # 0.1.0's were only sketches
            continue
        code = OTHER_PROVIDER.sub("openai:", block)
        if named := FILE_NAME.match(code):
            Path(named[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        elif language == "yaml":
            assert isinstance(parse_yaml(code, page.name)[0], dict)
        else:
            for program, *arguments in commands_in(code, language):
                assert program == "folkmoot"
                done = cli(*arguments)
                assert done.returncode == 0, f"{arguments}\n{done.stderr}"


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
