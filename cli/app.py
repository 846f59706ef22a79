"""The `folkmoot` command."""

import gc
import logging
import pkgutil
import sys
from importlib import import_module

import typer

from folkmoot.cli import commands
from folkmoot.records.errors import FolkmootError
from folkmoot.records.text import printable

_INTERRUPTED = 130  # what Typer turns Ctrl-C into

app = typer.Typer(
    help="Run deliberations between LLM personas, judge them, and compare conditions.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, which may hold a key
    rich_markup_mode=None,
)
app.callback()(lambda: None)
for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name.rstrip("_"))(import_module(f"{commands.__name__}.{module.name}").command)


def _make_printable(warning: logging.LogRecord) -> bool:
    warning.msg, warning.args = printable(warning.getMessage()), ()
    return True


def main() -> None:
    gc.set_threshold(50_000)  # at Python's own, collecting takes a tenth of the time
    logging.getLogger("folkmoot").addFilter(_make_printable)
    try:
        app()
    except FolkmootError as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        sys.exit(error.exit_code)
    except SystemExit as stopped:
        if stopped.code != _INTERRUPTED:
            raise
        print("\nInterrupted. The same command goes on from here.", file=sys.stderr)
        sys.exit(1)
