"""An assembly's steps: seating everyone, and running the tables, each as a deliberation of its own."""

import asyncio
from dataclasses import replace
from typing import TypedDict

from folkmoot.engine.context import RunContext
from folkmoot.engine.together import together
from folkmoot.models.errors import CAPS, CapReached
from folkmoot.models.limits import cap_met
from folkmoot.models.providers.catalogue import provider_of
from folkmoot.nodes.node import Graph, Update, run_subgraph, task_id
from folkmoot.nodes.preparing import asked_of, first_scenario
from folkmoot.nodes.state import Prepared, record_of
from folkmoot.records.errors import InputError
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.text import counted
from folkmoot.records.usage import Usage

PRESET = "bus-fares"
AT_ONCE = 32  # tables, which bounds the memory in use


class Calling(TypedDict, total=False):
    """The input."""

    scenario: Scenario  # as input, also a preset's name or a file
    prepared: Prepared


class AssemblyState(Calling, total=False):
    tables: dict[str, Run]
    waiting: list[str]  # the tables that have yet to have their go
    ended_by: str | None
    usage: Usage
    error: str | None


async def seat(state: AssemblyState, context: RunContext) -> Update:
    if not isinstance(run := state.get("prepared"), Run):
        asked = asked_of(state, context)
        run = Run(scenario=await asyncio.to_thread(first_scenario, state, asked, context, preset=PRESET))
    if not run.scenario.tables:
        raise InputError("This scenario has no `tables`. Give it to the graph `deliberation`.")
    tables = {name: run.tables.get(name) or Run(scenario=s) for name, s in run.scenario.at_tables().items()}
    waiting = [name for name, table in tables.items() if table.status != "complete"]
    return {"scenario": run.scenario, "usage": Usage(), **_standing(tables, waiting)}


async def deliberate(state: AssemblyState, context: RunContext, deliberation: Graph) -> Update:
    """The next tables, together. They share the journal, and so the caps."""
    scenario = Scenario.model_validate(state["scenario"])
    tables = {name: Run.model_validate(table) for name, table in state["tables"].items()}
    # A server on this machine reads one prompt at a time, and keeps the last one's prefix.
    local = all(provider_of(model).on_this_machine for model in Run(scenario=scenario).speaking_models)
    now = state["waiting"][: 1 if local else AT_ONCE]
    with context.engine(scenario, Usage.model_validate(state["usage"]), task_id()) as engine:

        async def sit(name: str) -> Run:
            own = replace(context, journal=engine.journal, within=f"table/{name}/")
            ended = await run_subgraph(deliberation, {"prepared": tables[name]}, own)
            return record_of(ended).model_copy(update={"usage": Usage()})

        tables |= zip(now, await together(map(sit, now)), strict=True)
    usage = engine.journal.usage
    waiting = state["waiting"][len(now) :]
    update = _standing(tables, waiting) | {"usage": usage}
    if waiting and (cap := cap_met(usage.calls, usage.cost, scenario.max_calls, scenario.max_cost)):
        error = f"{counted(len(waiting), 'table')} never began: {CapReached(cap)}"
        return update | {"waiting": [], "ended_by": cap, "error": error}
    return update


def _standing(tables: dict[str, Run], waiting: list[str]) -> Update:
    endings = [table.ended_by for table in tables.values()]
    errors = (f"Table {name}: {table.error}" for name, table in tables.items() if table.error)
    return {
        "tables": tables,
        "waiting": waiting,
        "ended_by": None if waiting else next((each for each in endings if each in CAPS), "tables"),
        "error": None if waiting else next(errors, None),
    }
