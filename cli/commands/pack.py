from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder of a study or of a run.")],
    out: Annotated[Path, Option(metavar="FILE.zip", help="The file to write.")],
) -> None:
    """Write a replication package, without keys or this machine's paths. No model is called."""
    from folkmoot.cli.progress import showing
    from folkmoot.studies.packing import pack

    with showing("Packing"):
        cautions = pack(folder, out)
    for caution in cautions:
        echo(f"warning: {caution}", err=True)
    echo(f"Package: {out}")
