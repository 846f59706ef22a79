"""Set Folkmoot up in .venv, if that is still to do, and run it. This needs only Python.

python3 start.py debate    a short debate on local:small, with a decision and a report
python3 start.py tests     the tests

Further arguments go to `folkmoot run` or to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
# What to install, and what to run.
COMMANDS = {
    "debate": (".", ["folkmoot", "run", "night-market", "--model", "local:small"]),
    "tests": (".[dev]", ["pytest"]),
}


def run(program: str, *arguments: str) -> None:
    path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    if status := subprocess.call(
        [PROGRAMS / program, *arguments], cwd=HERE, env={**os.environ, "PATH": path}
    ):
        sys.exit(status)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before anything has checked)
        sys.exit("Folkmoot needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    requirement, command = COMMANDS[sys.argv[1]]
    wanted, installed = (HERE / "pyproject.toml").read_bytes(), VENV / f"installed-for-{sys.argv[1]}"
    if not installed.exists() or installed.read_bytes() != wanted:
        print(f"Installing Folkmoot in {VENV}. This takes a minute or two, once.", file=sys.stderr)
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        run("python", "-m", "pip", "install", "--quiet", "--editable", requirement)
        installed.write_bytes(wanted)
    run(*command, *sys.argv[2:])


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
