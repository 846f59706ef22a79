"""What every step of a deliberation does around its own work."""

from collections.abc import Awaitable, Callable
from typing import cast

from folkmoot.config.scenarios import check_speakers
from folkmoot.engine.context import Engine, RunContext
from folkmoot.models.errors import CapReached
from folkmoot.nodes.decisions.context import DecisionContext
from folkmoot.nodes.node import Update, Work, task_id
from folkmoot.nodes.preparing import settle
from folkmoot.nodes.questionnaires import complete_waves, take_poll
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
    """Before the discussion: the questionnaire, and a poll on options that are already known."""
    scenario, update = engine.scenario, {}
    if scenario.poll and scenario.options and not state["decision"]:
        update["polls"] = await take_poll(DecisionContext(engine, []), "before", scenario.options)
    return {**update, "answers": await complete_waves(engine, [], state["answers"], "briefed")}


async def poll_after(state: DeliberationState, engine: Engine) -> Update:
    try:
        return {"answers": await complete_waves(engine, state["turns"], state["answers"], "after")}
    except CapReached as reached:
        return {"error": f"No questionnaire after the discussion: {reached}"}
