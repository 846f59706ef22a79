"""Taking turns: from a move to each speaker's context, and from their drafts to turns."""

from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.config import get_config
from langgraph.runtime import Runtime

from folkmoot.config.forms import Settings
from folkmoot.engine.context import Engine
from folkmoot.engine.participants import Participant, each_of, participant_for
from folkmoot.engine.progress import Progress
from folkmoot.engine.turn_context import TurnContext
from folkmoot.models.errors import Cap, CapReached, NoAnswer
from folkmoot.nodes.moderating import checked_move, remark_apart
from folkmoot.nodes.node import Graph, Update, is_watched, run_subgraph, settings_given
from folkmoot.nodes.rules import has_checks
from folkmoot.nodes.speaking import recall, speak
from folkmoot.nodes.state import DeliberationState, outdated_by_turns
from folkmoot.nodes.stops import limit_met
from folkmoot.nodes.table import Move
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import Turn, next_id

MAX_FAILURES_IN_A_ROW = 3


async def take_turns(state: DeliberationState, engine: Engine, persona_turn: Graph) -> Update:
    """The move is checked again, since it may have been edited, or come from a user's own node."""
    turns = state["turns"]
    progress = Progress.of(engine.scenario, turns)
    if stop := limit_met(engine.scenario, progress):
        return {"ended_by": stop}
    move = checked_move(state["move"] or Move(), {}, progress, "The state's `move`")
    remark, move = remark_apart(move, engine, turns, progress)
    if move.end:
        return {"turns": remark, "ended_by": "moderator"}
    turns = [*turns, *remark]
    pauses = bool((settings_given(Settings) | get_config()["configurable"]).get("step_through"))
    contexts = {context.participant: context for context in contexts_of(engine, turns, move, pauses)}

    caps: list[Cap] = []

    async def draft_of(speaker: Participant) -> Any:
        try:
            return await _draft(persona_turn, contexts[speaker])
        except CapReached as reached:  # the others' turns are paid for
            caps.append(reached.cap)

    made = [await draft_of(each) for each in contexts] if pauses else await each_of(list(contexts), draft_of)
    drafts = [(draft, context) for draft, context in zip(made, contexts.values(), strict=True) if draft]
    if not drafts:
        raise CapReached(caps[0])
    first = next_id(turns)
    span = {"at_once": (first, first + len(made) - 1)} if len(made) > 1 else {}
    taken = [turn_from(draft | span, context, move, at) for at, (draft, context) in enumerate(drafts, first)]
    _check_answering([*turns[-10:], *taken])
    return {"turns": [*remark, *taken], **outdated_by_turns(state)} | ({"ended_by": caps[0]} if caps else {})


async def _draft(persona_turn: Graph, turn: TurnContext) -> Any:
    """Most turns only recall and speak. Running those two as a graph takes a quarter of a study's CPU."""
    if (
        is_watched()
        or turn.me.agent
        or turn.me.tools
        or turn.strategies
        or has_checks(turn.participant.scenario)
    ):
        return await run_subgraph(persona_turn, {}, turn)
    runtime = Runtime(context=turn)
    recalled = await recall({}, runtime) if turn.recalls else {}
    return recalled | await speak(recalled, runtime)


def contexts_of(
    engine: Engine, turns: Sequence[Turn], move: Move, step_through: bool = False
) -> list[TurnContext]:
    progress = Progress.of(engine.scenario, turns)
    last_round = progress.round_of(progress.left - 1)
    return [
        TurnContext(
            participant_for(engine, turns, name, f"turn/{next_id(turns) + ahead}"),
            round=progress.round_of(ahead),
            nudge=move.nudges.get(name),
            last_round=last_round,
            phase=move.phase,
            trigger=move.trigger,
            together=len(move.speakers) > 1,
            thoughts=_carried_over(engine.scenario, turns, name),
            step_through=step_through,
        )
        for ahead, name in enumerate(move.speakers[: progress.left])
    ]


def _carried_over(scenario: Scenario, turns: Sequence[Turn], name: str) -> list[dict[str, Any]]:
    if not scenario.carry_over or not scenario.strategies_of(scenario.persona(name)):
        return []
    return [turn.reasoning for turn in turns if turn.speaker == name]


def turn_from(draft: Mapping[str, Any], context: TurnContext, move: Move, turn_id: int) -> Turn:
    participant = context.participant
    assert participant.name
    return Turn(
        id=turn_id,
        round=context.round,
        speaker=participant.name,
        human=context.me.human,
        phase=move.phase,
        trigger=move.trigger,
        moderator_state=move.state,
        nudge=context.nudge,
        sees_from=participant.sees_from,
        window=participant.shrunk_window,
        **draft,
    )


def _check_answering(turns: Sequence[Turn]) -> None:
    """Several failed turns in a row mean that the model cannot do this at all."""
    reasons = [turn.failures.get("speech") for turn in turns if turn.kind != "moderator"]
    last = reasons[-MAX_FAILURES_IN_A_ROW:]
    if len(last) == MAX_FAILURES_IN_A_ROW and all(last):
        raise NoAnswer(f"The model gave no speech {MAX_FAILURES_IN_A_ROW} turns in a row: {last[-1]}")
