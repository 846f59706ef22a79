import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """No test writes into the checkout, or reaches a provider with the developer's key."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "LANGSMITH_", "LANGCHAIN_")) or name == "FOLKMOOT_MODEL":
            monkeypatch.delenv(name)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run a command in this process, which saves importing everything again."""
    from folkmoot.cli.app import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["folkmoot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return subprocess.CompletedProcess(arguments, stopped.value.code or 0, *capsys.readouterr())

    return run
