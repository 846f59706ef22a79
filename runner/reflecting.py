"""Reflecting on a record in its folder."""

import logging
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkmoot.config.reflection import set_up_reflection
from folkmoot.config.scenarios import changes_from
from folkmoot.records.reflection import Reflection
from folkmoot.records.run import Run
from folkmoot.runner.driver import Ask, adrive, ask_at_the_keyboard, drive
from folkmoot.runner.locating import OnRecord, RecordSource, only_record
from folkmoot.runner.open_run import OpenRun, open_run
from folkmoot.runner.saved import SavedRun
from folkmoot.runner.work import State

if TYPE_CHECKING:
    from folkmoot.nodes.node import Graph


def reflect(
    source: RecordSource,
    speaker: str,
    *,
    out: str | Path | None = None,
    ask: Ask = ask_at_the_keyboard,
    **changes: Any,
) -> SavedRun:
    """Reflect with one speaker on a run, its folder or a transcript file. It is the last of `reflections`.

    The keywords are the manual's, such as `turns=1`, and models may be LangChain chat models.
    With `interactive=True`, `ask` answers for the real person.
    """
    with _opened(source, out, changes | {"speaker": speaker}) as current:
        drive(current, ask)
    return SavedRun.of(current.run, current.folder)


async def areflect(
    source: RecordSource,
    speaker: str,
    *,
    out: str | Path | None = None,
    ask: Ask = ask_at_the_keyboard,
    **changes: Any,
) -> SavedRun:
    """The async twin of `reflect`."""
    with _opened(source, out, changes | {"speaker": speaker}) as current:
        await adrive(current, ask)
    return SavedRun.of(current.run, current.folder)


def _opened(
    source: RecordSource, out: str | Path | None, changes: dict[str, Any]
) -> AbstractContextManager[OpenRun]:
    run, folder = only_record(source, out)
    setup, blank = set_up_reflection(run, *changes_from(changes))
    return open_run(folder, Reflecting(setup, run, blank))


@dataclass(frozen=True)
class Reflecting(OnRecord):
    blank: Reflection  # before anything is said

    def start(self, run: Run) -> tuple[Graph, State]:
        from folkmoot.graphs.reflection import graph

        return graph, {"run": run, "prepared": [self.setup.scenario, self.blank]}

    def record(self, run: Run, state: State, ended: bool) -> Run:
        """A finished reflection gives way only to another that is finished, and rated if it was."""
        reflection = state.get("reflection", self.blank)
        others = [each for each in run.reflections if each.conditions != self.blank.conditions]
        better = any(_worth(each) > _worth(reflection) for each in run.reflections if each not in others)
        if better and ended:
            logging.getLogger("folkmoot").warning("Reflecting again gave less, so the earlier one stays.")
        if reflection is self.blank or better:
            return run
        return run.model_copy(update={"reflections": [*others, reflection]})


def _worth(reflection: Reflection) -> tuple[bool, int]:
    return reflection.complete, sum(not rating.missing for rating in reflection.ratings)
