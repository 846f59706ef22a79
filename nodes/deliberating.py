"""What every step of a deliberation does around its own work."""

from collections.abc import Awaitable, Callable
from typing import cast

from folkmoot.config.scenarios import check_speakers
from folkmoot.engine.context import Engine, RunContext
from folkmoot.models.errors import CapReached
from folkmoot.nodes.decisions.voting import poll_before
from folkmoot.nodes.node import Update, Work, task_id
from folkmoot.nodes.preparing import settle
from folkmoot.nodes.state import DeliberationState, merge_turns


def step(work: Callable[[DeliberationState, Engine], Awaitable[Update]]) -> Work:
    """Put any edits into force, do the work under the state's scenario, and count what it cost."""

    async def run(state: DeliberationState, context: RunContext) -> Update:
        state = {**state, "turns": merge_turns(state["turns"], [])}  # an Overwrite may have left dicts
        update = await settle(state, context)
        state = cast(DeliberationState, state | update)
        check_speakers(state["scenario"], state["turns"])
        with context.engine(state["scenario"], state["usage"], task_id()) as engine:
            try:
                update |= await work(state, engine)
            except CapReached as reached:
                update["ended_by"] = reached.cap
        return update | {"usage": engine.journal.usage}

    return run


async def poll(state: DeliberationState, engine: Engine) -> Update:
    return {"polls": await poll_before(engine, engine.scenario.options)}
