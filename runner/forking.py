"""Going on from a turn of a saved run, in another folder."""

from __future__ import annotations  # so that `inspect.signature` needs none of the lazy imports

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkmoot.config.forks import ForkPoint
from folkmoot.config.scenarios import Change, changes_from
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError
from folkmoot.records.journal import read_journal
from folkmoot.records.run import Run
from folkmoot.records.usage import Usage
from folkmoot.runner.deliberating import Deliberating, OnTurn, each_new_turn
from folkmoot.runner.driver import Ask, adrive, ask_at_the_keyboard, drive
from folkmoot.runner.open_run import OpenRun
from folkmoot.runner.saved import SavedRun
from folkmoot.runner.work import nothing_paid

if TYPE_CHECKING:
    from folkmoot.runner.deliberating import OwnGraph

_BEFORE_ANY_TURN = "decision/0/"  # the places of what is asked before the discussion


def fork(
    run: Run | str | Path,
    at: int,
    *,
    edit: Mapping[int, str] | None = None,
    out: str | Path | None = None,
    on_turn: OnTurn | None = None,
    ask: Ask = ask_at_the_keyboard,
    graph: OwnGraph | None = None,
    **changes: Any,
) -> SavedRun:
    """Keep a run's turns up to the id `at`, and go on from there. The run itself is left as it is.

    `edit` gives kept turns new words, by id. The other keywords are as in `deliberate`.
    """
    with open_fork(run, at, edit, out, changes_from(changes), graph) as current:
        drive(current, ask, each_new_turn(current, on_turn))
    return SavedRun.of(current.run, current.folder)


async def afork(
    run: Run | str | Path,
    at: int,
    *,
    edit: Mapping[int, str] | None = None,
    out: str | Path | None = None,
    on_turn: OnTurn | None = None,
    ask: Ask = ask_at_the_keyboard,
    graph: OwnGraph | None = None,
    **changes: Any,
) -> SavedRun:
    """The async twin of `fork`."""
    with open_fork(run, at, edit, out, changes_from(changes), graph) as current:
        await adrive(current, ask, each_new_turn(current, on_turn))
    return SavedRun.of(current.run, current.folder)


@contextmanager
def open_fork(
    run: Run | str | Path,
    at: int,
    edit: Mapping[Any, str] | None,
    out: str | Path | None,
    changes: list[Change],
    graph: OwnGraph | None = None,
) -> Iterator[OpenRun]:
    point = Document({"fork": run, "at": at, "edit": edit}, "the fork").validate(ForkPoint).opened()
    if out and point.folder and Path(out).expanduser().resolve() == point.folder.resolve():
        raise InputError(f"{out} is the run that is forked. Use another --out.")
    if point.parent.own_graph and not graph:
        raise InputError("the run had a graph of your own. Give it again, as graph= in Python.")
    with Deliberating.of(point.set_up, graph, changes).open(out) as current:
        asks = current.run.scenario.poll or current.run.scenario.questionnaire
        if point.folder and asks and nothing_paid(current.run, current.folder):
            for call in read_journal(point.folder):  # free, where the fork would ask just the same
                if call.place.startswith(_BEFORE_ANY_TURN):
                    current.journal.add(call.model_copy(update={"usage": Usage()}))
        yield current
