"""Set Folkmoot up in .venv, if that is still to do, and run it. This needs only Python.

python3 start.py debate    a short debate on local:small, with a decision and a report
python3 start.py tests     the tests

Further arguments go to `folkmoot run` or to pytest.
"""

import os
import shutil
import subprocess
import sys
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


def python() -> list[str]:
    """The version in .python-version, whichever one runs this file."""
    wanted = (HERE / ".python-version").read_text().strip()
    if sys.version.startswith(f"{wanted}."):
        return [sys.executable]
    if found := shutil.which(f"python{wanted}"):
        return [found]
    if shutil.which("py"):
        return ["py", f"-{wanted}"]
    sys.exit(f"Folkmoot needs Python {wanted}, for which all its libraries are built.")


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    requirement, command = COMMANDS[sys.argv[1]]
    wanted, installed = (HERE / "pyproject.toml").read_bytes(), VENV / f"installed-for-{sys.argv[1]}"
    if not installed.exists() or installed.read_bytes() != wanted:
        print(f"Installing Folkmoot in {VENV}. This takes a minute or two, once.", file=sys.stderr)
        if subprocess.call([*python(), "-m", "venv", VENV], cwd=HERE):
            sys.exit(1)
        run("python", "-m", "pip", "install", "--quiet", "--editable", requirement)
        installed.write_bytes(wanted)
    run(*command, *sys.argv[2:])


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
