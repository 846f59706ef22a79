"""Reflecting on a record in its folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkmoot.nodes.people import Question
from folkmoot.nodes.reflecting.setup import ReflectionSetup, set_up_reflection
from folkmoot.nodes.setup import changes_from
from folkmoot.records.reflection import Reflection
from folkmoot.runner.revisiting import Source, only_record, open_record
from folkmoot.runner.saved import SavedRun
from folkmoot.runner.sitting import Ask, Sitting, ask_at_the_keyboard

if TYPE_CHECKING:
    from folkmoot.models.limits import Limits

OnStep = Callable[[Reflection], object]


def reflect(
    source: Source,
    speaker: str,
    *,
    out: str | Path | None = None,
    ask: Ask = ask_at_the_keyboard,
    **changes: Any,
) -> SavedRun:
    """Reflect with one speaker on a run, its folder or a transcript file. It is the last of `reflections`.

    The keywords are those of `ReflectionSettings`, such as `turns=1`, and models may be LangChain chat
    models. With `interactive=True`, `ask` answers for the real person.
    """
    run, folder = only_record(source, out)
    setup = set_up_reflection(run, *changes_from(changes | {"speaker": speaker}))
    with open_record(run, folder) as current:
        current.carry_out(partial(advance, current, setup), ask)
    return SavedRun.of(current.run, folder)


async def areflect(
    source: Source,
    speaker: str,
    *,
    out: str | Path | None = None,
    ask: Ask = ask_at_the_keyboard,
    **changes: Any,
) -> SavedRun:
    """The async twin of `reflect`."""
    run, folder = only_record(source, out)
    setup = set_up_reflection(run, *changes_from(changes | {"speaker": speaker}))
    with open_record(run, folder) as current:
        await current.acarry_out(partial(advance, current, setup), ask)
    return SavedRun.of(current.run, folder)


async def advance(
    current: Sitting, setup: ReflectionSetup, on_step: OnStep | None = None, limits: "Limits | None" = None
) -> Question | None:
    """Run the graph to the end, or to a question for a person. What the journal holds is not asked again."""
    from folkmoot.graphs.reflection import BEGUN, graph
    from folkmoot.nodes.reflecting.mirror import Mirror
    from folkmoot.nodes.session import Session

    run, question = current.run, None
    session = Session(setup.work.scenario, setup.work.objects, current.journal, limits=limits)
    others = [each for each in run.reflections if each.conditions != setup.blank.conditions]
    finished_before = any(each.complete for each in run.reflections if each not in others)
    begun = (Mirror(session, run), setup.blank)
    try:
        async for step in graph.astream({}, {"configurable": {BEGUN: begun}}, stream_mode="updates"):
            for node, update in step.items():
                if node == "__interrupt__":
                    question = update[0].value
                elif node != "prepare":
                    reflection = update["reflection"]
                    if reflection.complete or not finished_before:
                        run.reflections = [*others, reflection]
                    if on_step:
                        on_step(reflection)
    finally:
        session.close()
    return question
