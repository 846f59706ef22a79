"""Settling the scenario: as a run begins, and again whenever its state or its settings have changed."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.types import Overwrite

from folkmoot.config.forms import Settings, as_changes
from folkmoot.config.scenarios import Change, amend, check_speakers, set_up
from folkmoot.engine.context import RunContext
from folkmoot.nodes.casting import cast_personas
from folkmoot.nodes.node import Update, settings_given, task_id
from folkmoot.nodes.state import DeliberationState, Settled, merge_turns
from folkmoot.nodes.table import Move
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.usage import Usage

DEFAULT_PRESET = "ai-art"
DEFAULT_CAST = 4
_SOURCES = ("scenario_file", "preset")
_FROM_A_RECORD = ("amendments", "answers", "ended_by", "decision", "scores", "judgings")


async def prepare(
    state: DeliberationState,
    context: RunContext,
    built: Scenario | None = None,
    changes: Sequence[Change] = (),
) -> Update:
    """`built` is the scenario that the graph was built with, and `changes` the keywords that went into it."""
    if "settled" in state:  # a user's own graph has come back here
        return await settle(state, context)
    asked = asked_of(state, context)
    run = state.get("prepared")
    move = None  # a saved record may end in the middle of one
    if not isinstance(run, Run):
        move = Move()
        scenario = await asyncio.to_thread(first_scenario, state, asked, context, built, changes)
        run = Run(scenario=scenario, turns=merge_turns([], [state.get("turns") or []]))
    if run.scenario.tables:
        raise InputError("This scenario has `tables`. Give it to `deliberate`, or to the graph `assembly`.")
    with context.engine(run.scenario, Usage(), task_id()) as engine:
        await engine.check_prices()
        scenario = await cast_personas(engine)
    check_speakers(scenario, run.turns)
    return {
        **{key: getattr(run, key) for key in _FROM_A_RECORD},
        **dict.fromkeys(("concluded", "error")),
        **({"topic": state["topic"]} if "topic" in state else {}),  # in place of an earlier run's
        "move": move,
        "scenario": scenario,
        "settled": Settled(scenario=scenario, asked=asked),
        "turns": Overwrite(run.turns),
        "polls": [],
        "usage": engine.journal.usage,
    }


def asked_of(state: Mapping[str, Any], context: RunContext) -> dict[str, Any]:
    asked = ({"topic": state["topic"]} if state.get("topic") else {}) | settings_given(Settings)
    return {
        key: context.adopt(key, value, trusted=False) for key, value in asked.items() if key != "step_through"
    }


def first_scenario(
    state: Mapping[str, Any],
    asked: dict[str, Any],
    context: RunContext,
    built: Scenario | None = None,
    changes: Sequence[Change] = (),
    preset: str = DEFAULT_PRESET,
) -> Scenario:
    source = next((asked[key] for key in _SOURCES if key in asked), state.get("scenario"))
    later = as_changes({key: value for key, value in asked.items() if key not in _SOURCES})
    if built and not source:
        return amend(built, *later, objects=context).scenario if later else built
    source = source or ({"personas": DEFAULT_CAST} if "topic" in asked else preset)
    if isinstance(source, Scenario | dict):  # it may have come over the network, so it names no code
        source = Document(context.adopt("", source, trusted=False), "the input's scenario")
    return set_up(source, *changes, *later, objects=context).scenario


async def settle(state: DeliberationState, context: RunContext) -> Update:
    """The update that puts edits and new settings into force, and on the record. Mostly there is none."""
    settled, asked = state["settled"], asked_of(state, context)
    old = settled.scenario
    new = {key: value for key, value in asked.items() if settled.asked.get(key) != value}
    if state["scenario"] is old and not new:
        return {}
    if new.keys() & _SOURCES or isinstance(state["scenario"], str):
        raise InputError("This thread began with another scenario. Start a new one, or edit single keys.")
    edited = Scenario.model_validate(state["scenario"])
    if not (changes := as_changes(edited.changes_from(old) | new)):
        return {}
    scenario = (await asyncio.to_thread(amend, old, *changes, objects=context)).scenario
    if not scenario.cast:
        raise InputError("personas: a run that has begun needs them listed, not their number.")
    run = Run(scenario=old, turns=state["turns"], amendments=state["amendments"]).amended(scenario)
    update: Update = {
        "scenario": scenario,
        "settled": Settled(scenario=scenario, asked=settled.asked | asked),
        "amendments": run.amendments,
    }
    if (scenario.topic, scenario.options) != (old.topic, old.options):
        update["polls"] = []
    if scenario.questionnaire != old.questionnaire:
        update["answers"] = []
    return update | ({"concluded": ""} if state["ended_by"] else {})  # which no fingerprint matches
