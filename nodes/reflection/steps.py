"""The nodes of the reflection graph."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from folkmoot.config.forms import ReflectionForm, as_changes
from folkmoot.config.reflection import set_up_reflection
from folkmoot.config.scenarios import Change
from folkmoot.engine.context import RunContext
from folkmoot.nodes.finished_runs import RecordInput, record_in
from folkmoot.nodes.node import Update, Work, settings_given, task_id
from folkmoot.nodes.reflection.reader import TranscriptReader
from folkmoot.records.reflection import Reflection
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.usage import Usage


class Invitation(RecordInput, total=False):
    speaker: str


class ReflectionState(Invitation, total=False):
    terms: Scenario  # the models, the seed and the caps
    reflection: Reflection
    usage: Usage


async def prepare(state: ReflectionState, context: RunContext, changes: Sequence[Change]) -> Update:
    run = await asyncio.to_thread(record_in, state)
    match state.get("prepared"):
        case [Scenario() as terms, Reflection() as blank]:
            pass
        case _:
            speaker = Change("speaker", state.get("speaker") or None, "the input")
            changes = [*changes, *as_changes(settings_given(ReflectionForm)), speaker]
            setup, blank = await asyncio.to_thread(set_up_reflection, run, *changes, objects=context)
            terms = setup.scenario
    return {"run": run, "terms": terms, "reflection": blank, "usage": Usage()}


def step(work: Callable[[TranscriptReader, Reflection], Awaitable[Reflection]]) -> Work:
    async def run(state: ReflectionState, context: RunContext) -> Update:
        terms, usage = Scenario.model_validate(state["terms"]), Usage.model_validate(state["usage"])
        with context.engine(terms, usage, task_id()) as engine:
            reader = TranscriptReader(engine, Run.model_validate(state["run"]))
            reflection = await work(reader, Reflection.model_validate(state["reflection"]))
        return {"reflection": reflection, "usage": engine.journal.usage}

    return run
