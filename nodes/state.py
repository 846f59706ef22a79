"""The state of a deliberation, how updates merge into it, and its likeness to the run record."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Annotated, Any, Self, TypedDict

from langgraph.channels import BinaryOperatorAggregate, EphemeralValue
from langgraph.channels.delta import DeltaChannel
from pydantic import TypeAdapter
from pydantic.json_schema import SkipJsonSchema

from folkmoot.nodes.table import Move
from folkmoot.records.base import Record, digest
from folkmoot.records.decision import Ballot, Decision
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.questionnaire import Answers
from folkmoot.records.run import Amendment, Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.score import Judging, Score
from folkmoot.records.turn import Turn, next_id
from folkmoot.records.usage import Usage

Written = Turn | Mapping[str, Any]

AGAIN = "again"  # `concluded` after reopening, so that a node which edits turns cannot reopen for ever

# What the runner has already worked out. It lasts one step, so that a thread never takes it up twice.
Prepared = Annotated[SkipJsonSchema[Any], EphemeralValue]


def merge_turns(turns: Sequence[Turn], writes: Sequence[Sequence[Written] | Written]) -> list[Turn]:
    """A turn replaces the one with its id, and a dict only the keys that it has. Any other is added."""
    merged = [turn if isinstance(turn, Turn) else Turn.model_validate(turn) for turn in turns]
    for write in writes:
        for given in [write] if isinstance(write, Turn | Mapping) else write:
            fields = _known_keys(given)
            turn_id = int(fields.setdefault("id", next_id(merged)))
            place = bisect_left(merged, turn_id, key=lambda turn: turn.id)
            if place < len(merged) and (old := merged[place]).id == turn_id:
                merged[place] = old.revised(fields)
            else:
                if missing := {"speaker", "text"} - fields.keys():
                    raise InputError(
                        f"There is no turn {turn_id} yet, and a new one needs its {min(missing)}."
                    )
                if "round" not in fields:
                    fields["round"] = _likely_round(merged[:place], fields)
                merged.insert(place, Turn.model_validate(fields))
    return merged


def _known_keys(turn: Written) -> dict[str, Any]:
    if isinstance(turn, Turn):
        return {key: getattr(turn, key) for key in Turn.model_fields}
    if unknown := turn.keys() - Turn.model_fields.keys():
        raise InputError(f"A turn has no key '{min(unknown)}'. {suggest(min(unknown), Turn.model_fields)}")
    return dict(turn)


def _likely_round(earlier: list[Turn], fields: Mapping[str, Any]) -> int:
    latest = earlier[-1].round if earlier else 1
    spoke = {turn.speaker for turn in earlier if turn.round == latest and turn.public.takes_the_floor}
    return latest + (fields.get("speaker") in spoke)


def _merge_scenario(old: Any, new: Any) -> Any:
    """A dict changes only the keys that it has."""
    if isinstance(old, Scenario) and isinstance(new, Mapping):
        return Document(old.model_dump(mode="json") | dict(new), "the state's scenario").validate(Scenario)
    return new


class _Reduced(BinaryOperatorAggregate[Any]):
    """LangGraph copies every channel at every turn, and its own `copy` builds a blank value each time."""

    def copy(self) -> Self:
        return copy(self)


def _as(kind: Any) -> _Reduced:
    """The last value written, with its type: Studio hands an edited value back as plain data."""
    adapter = TypeAdapter(kind)
    return _Reduced(kind, lambda _, new: adapter.validate_python(new))


class Settled(Record):
    """The scenario as it was last checked, which is how an edit is noticed."""

    scenario: Scenario
    asked: dict[str, Any]  # the settings that have been laid over it, so that each applies once


class Opening(TypedDict, total=False):
    """The input. Left empty, the scenario stands as it is."""

    topic: str
    # Checkpoints hold what each step added, not the whole transcript again.
    turns: Annotated[list[Turn], DeltaChannel(merge_turns, snapshot_frequency=1000)]
    scenario: Annotated[Scenario, _Reduced(Scenario, _merge_scenario)]  # as input, also a preset or a file
    prepared: Prepared


class DeliberationState(Opening, total=False):
    """All that there is to know of a deliberation. Any key may be edited with `update_state`."""

    settled: Annotated[Settled, _as(Settled)]
    amendments: Annotated[list[Amendment], _as(list[Amendment])]
    move: Annotated[Move | None, _as(Move | None)]
    ended_by: str | None
    polls: Annotated[list[Ballot], _as(list[Ballot])]  # taken before the discussion, for the decision
    answers: Annotated[list[Answers], _as(list[Answers])]
    decision: Annotated[Decision | None, _as(Decision | None)]
    scores: Annotated[list[Score], _as(list[Score])]
    judgings: Annotated[list[Judging], _as(list[Judging])]
    concluded: str | None  # the fingerprint of what was decided on and judged
    usage: Annotated[Usage, _as(Usage)]
    error: str | None  # why something that the scenario asks for is missing


def outdated_by_turns(state: DeliberationState) -> dict[str, Any]:
    """The update that drops what was found of a shorter transcript."""
    blanks: dict[str, Any] = {"decision": None, "scores": [], "judgings": []}
    blanks["answers"] = [each for each in state.get("answers", []) if each.wave != "after"]
    return {key: blank for key, blank in blanks.items() if state.get(key, blank) != blank}


def fingerprint(scenario: Scenario, turns: Sequence[Turn], topic: str | None) -> str:
    """Without remarks, which a user's node may well add at the end."""
    said = [(turn.speaker, turn.kind, turn.text) for turn in turns if turn.kind != "moderator"]
    return digest([scenario.model_dump(mode="json"), topic, said])[:16]


def edited_since_the_end(state: Mapping[str, Any]) -> bool:
    if (concluded := state.get("concluded")) in (None, AGAIN):
        return False
    scenario, turns = Scenario.model_validate(state["scenario"]), merge_turns(state["turns"], [])
    return bool(concluded != fingerprint(scenario, turns, state.get("topic")))


def record_of(state: Mapping[str, Any]) -> Run:
    """The run record for a state, such as the one that the graph returns."""
    values = {key: value for key, value in state.items() if key in Run.model_fields}
    if "settled" in state:  # an edit that no step has taken up was in no prompt
        values["scenario"] = Settled.model_validate(state["settled"]).scenario
    run = Run(**values)
    if edited_since_the_end(state):
        run.decision, run.scores, run.judgings = None, [], []
        run.answers = [each for each in run.answers if each.wave != "after"]
        run.error = "It was edited after its end. Invoke the graph again, with None as the input."
    waiting = "__interrupt__" in state or (run.scenario.decides and not run.decision)
    waiting |= not {each.wave for each in run.answers}.issuperset(run.scenario.waves)
    run.status = "complete" if run.ended_by and not run.error and not waiting else "incomplete"
    return run
