from pathlib import Path
from typing import Annotated

from typer import Argument

from folkmoot.records.errors import InputError


def command(file: Annotated[Path, Argument(help="Where to write it.")] = Path("scenario.yaml")) -> None:
    """Write a commented scenario that runs as it is."""
    from folkmoot.presets.catalogue import FOLDER
    from folkmoot.records.files import write_atomically

    file = file / "scenario.yaml" if file.is_dir() else file
    if file.exists():
        raise InputError(f"{file} exists already. Name another file: folkmoot init NAME.yaml")
    write_atomically(file, (FOLDER / "starter.yaml").read_bytes())
    print(f"Wrote {file}. Try it with: folkmoot run {file} --model local:tiny")
