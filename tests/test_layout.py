import ast
import subprocess
import sys
from pathlib import Path

import pytest

import folkmoot

ROOT = Path(__file__).parents[1]
ROWS = [
    ["cli"],
    ["studies"],
    ["runner"],
    ["reports"],
    ["graphs"],
    ["nodes"],
    ["engine"],
    ["config"],
    ["memory", "transcripts", "stats"],
    ["models"],
    ["testing", "prompts", "presets"],
    ["records"],
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}


def imported_folders(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules = (
                [node.module] if isinstance(node, ast.ImportFrom) else [name.name for name in node.names]
            )
            for module in modules:
                package, folder, *_ = [*(module or ".").split("."), "api"]
                if package == "folkmoot":
                    yield folder


@pytest.mark.parametrize("folder", ROW_OF)
def test_a_folder_imports_only_from_rows_below_it(folder):
    files = list((ROOT / folder).rglob("*.py"))
    upward = [
        f"{file.relative_to(ROOT)} imports {other}"
        for file in files
        for other in imported_folders(file)
        if other != folder and ROW_OF.get(other, -1) <= ROW_OF[folder]
    ]
    assert files
    assert upward == []


def test_every_public_name_resolves_and_is_typed():
    typed = {
        name.name
        for node in ast.walk(ast.parse((ROOT / "api/__init__.py").read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("folkmoot")
        for name in node.names
    }
    assert typed == set(folkmoot.__all__)
    assert all(callable(getattr(folkmoot, name)) for name in typed)


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["run", "ai-art", "--set", "moderator=nobody"]])
def test_quick_answers_import_nothing_heavy(arguments):
    program = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    program += "from folkmoot.cli.app import main; main()"
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    imported = set(done.stdout.splitlines()[-1].split())
    assert "typer" in imported
    assert not imported & {"langgraph", "langchain_core", "numpy", "pandas", "aiohttp", "matplotlib"}


def test_every_public_signature_can_be_inspected():
    import inspect

    import folkmoot

    public = [getattr(folkmoot, name) for name in folkmoot.__all__]
    assert all(
        inspect.signature(each)
        for each in public
        if not issubclass(type(each), type) or hasattr(each.__init__, "__code__")
    )
