"""Running one deliberation in its folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.objects import Objects
from folkmoot.nodes.people import Question
from folkmoot.nodes.setup import ScenarioSource, Setup, changes_from, set_up
from folkmoot.records.errors import FolkmootError
from folkmoot.records.run import Run
from folkmoot.records.turn import Turn
from folkmoot.runner.resuming import default_folder, take_up
from folkmoot.runner.saved import SavedRun
from folkmoot.runner.sitting import Ask, Sitting, ask_at_the_keyboard, sitting

if TYPE_CHECKING:
    from folkmoot.models.limits import Limits

OnTurn = Callable[[Turn], object]


def deliberate(
    scenario: ScenarioSource,
    *,
    out: str | Path | None = None,
    on_turn: OnTurn | None = None,
    ask: Ask = ask_at_the_keyboard,
    **changes: Any,
) -> SavedRun:
    """Run a scenario, judge it and save it, or go on with it if its folder holds part of it.

    `scenario` is a preset's name, a YAML file, a `Scenario` or a dict. Any other keyword changes the key
    of that name, as in `rounds=3`. Models may be LangChain chat models, and plug-ins functions.
    `on_turn` gets each new turn as it comes. `ask` answers for a person who moderates or plays a persona.
    """
    setup = set_up(scenario, *changes_from(changes))
    with open_run(setup, out) as current:
        current.carry_out(partial(advance, current, setup, on_turn), ask)
    return SavedRun.of(current.run, current.folder)


async def adeliberate(
    scenario: ScenarioSource,
    *,
    out: str | Path | None = None,
    on_turn: OnTurn | None = None,
    ask: Ask = ask_at_the_keyboard,
    **changes: Any,
) -> SavedRun:
    """The async twin of `deliberate`."""
    setup = set_up(scenario, *changes_from(changes))
    with open_run(setup, out) as current:
        await current.acarry_out(partial(advance, current, setup, on_turn), ask)
    return SavedRun.of(current.run, current.folder)


@contextmanager
def open_run(setup: Setup, out: str | Path | None, *, report: bool = True) -> Iterator[Sitting]:
    folder = Path(out).expanduser() if out else default_folder(setup)
    current = None
    try:
        with sitting(folder, lambda saved: take_up(setup.scenario, saved, folder), report=report) as current:
            yield current
    except BaseException as error:
        if not out and current and current.run.usage.calls:
            _say_how_to_keep(folder, setup.objects, error)
        raise


def _say_how_to_keep(folder: Path, objects: Objects, error: BaseException) -> None:
    """Where trying again would start in another folder, and pay again."""
    if objects.opaque:
        error.add_note(f"To go on from the calls so far, pass out={str(folder)!r}.")
    elif objects.files and isinstance(error, FolkmootError):
        error.args = (f"{error}\nIf you change your code, add --out {folder} to keep the calls so far.",)


async def advance(
    current: Sitting, setup: Setup, on_turn: OnTurn | None = None, limits: "Limits | None" = None
) -> Question | None:
    """Run the graph from the sitting's record to the end, or to a question for a person."""
    from folkmoot.graphs.deliberation import graph
    from folkmoot.graphs.sessions import SESSION
    from folkmoot.nodes.session import Session

    run, question = current.run, None
    # The graph gets no old scores, since they hold only while the transcript does not grow.
    earlier = run.model_copy(update={"turns": list(run.turns), "scores": [], "judgings": []})
    session = Session(run.scenario, setup.objects, current.journal, earlier, limits, current.memory)
    try:
        await session.check_prices()
        async for step in graph.astream({}, {"configurable": {SESSION: session}}, stream_mode="updates"):
            for node, update in step.items():
                if node == "__interrupt__":
                    question = update[0].value
                elif node == "prepare":
                    run.scenario = update["scenario"]
                elif update:
                    _apply(update, run, on_turn)
    except NoAnswer:
        # Replaying the replies that ended this sitting would end the next one too.
        current.journal.retract(session.caller.unanswered)
        while run.turns and "speech" in run.turns[-1].failures:
            run.turns.pop()
        raise
    finally:
        if not question:
            session.close()
        current.memory = session.open_memory
    if not question and not run.error:
        run.status = "complete"
    return question


def _apply(update: dict[str, Any], run: Run, on_turn: OnTurn | None) -> None:
    from folkmoot.nodes.judges.verdicts import Verdict, added

    for key in update.keys() & Run.model_fields.keys() - {"turns", "scores", "judgings"}:
        setattr(run, key, update[key])
    if turns := update.get("turns"):
        run.turns += turns
        run.scores, run.judgings = [], []  # they were of a shorter transcript
        if on_turn:
            for turn in turns:
                on_turn(turn)
    for judging in update.get("judgings", ()):
        scores = [s for s in update["scores"] if (s.judge, s.model) == (judging.judge, judging.model)]
        run.scores, run.judgings = added(run, [Verdict(judging=judging, scores=scores)])
