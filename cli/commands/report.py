import sys
import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder of a run or of a study.")],
    beside: Annotated[Path | None, Argument(metavar="[RUN]", help="A second run, to set beside it.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE.html", help="Where to write the two runs.")] = None,
    public: Annotated[
        bool, Option("--public", help="Leave out all private material, and write report-public.html.")
    ] = False,
    export: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Figures: svg, pdf, png. Tables: csv, tex. Transcript: md. Or all."),
    ] = None,
) -> None:
    """Build a report again, or export its figures and tables. No model is called."""
    from folkmoot.cli.progress import showing
    from folkmoot.records.text import counted
    from folkmoot.runner.reporting import report

    with warnings.catch_warnings(record=True) as cautions, showing("Writing the report"):
        page, exports = report(folder, beside, public=public, export=export or (), out=out)
    for caution in cautions:
        print(caution.message, file=sys.stderr)
    print(f"Report: {page}")
    if exports:
        print(f"Exported: {counted(len(exports), 'file')} in {exports[0].parent}")
    elif export:
        print("Nothing to export: figures and tables need scores. See `folkmoot judge`.", file=sys.stderr)
