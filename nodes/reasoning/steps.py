"""The nodes of the reasoning subgraphs. A step that gets no answer is marked, and the turn goes ahead."""

from collections.abc import Container, Mapping, Sequence
from random import Random
from typing import Any

from langgraph.runtime import Runtime
from pydantic_core import to_jsonable_python

from folkmoot.config.plugins import STRATEGIES
from folkmoot.config.registry import call
from folkmoot.engine.turn_context import Draft, TurnContext, failed
from folkmoot.models.errors import ContextFull, NoAnswer
from folkmoot.nodes.reasoning import mro
from folkmoot.nodes.reasoning.mind import Mind
from folkmoot.records.base import derive_seed
from folkmoot.records.errors import FolkmootError

_UNANSWERED = (NoAnswer, ContextFull)


class Thinking(Draft, total=False):
    previous: Any  # what the strategy last found for this speaker
    answer: dict[str, Any]  # of its one call, from which each step takes its part


class Weighing(Draft, total=False):
    candidates: list[Draft]


async def think(turn: TurnContext, draft: Draft, name: str, previous: Any) -> Draft:
    """Run the strategy of this name, and keep what it found."""
    culprit = f"The reasoning strategy '{name}'"
    strategy = turn.participant.engine.plugin(STRATEGIES, turn.strategies[name])
    try:
        finding = await call(strategy, Mind(turn, draft, name, previous), culprit)
    except _UNANSWERED as error:
        return failed(draft, name, error)
    try:
        return {} if finding is None else _found(draft, name, to_jsonable_python(finding))
    except ValueError:
        raise FolkmootError(
            f"{culprit} returned {finding!r:.60}. Return text, a dict or a pydantic model that JSON can hold."
        ) from None


async def carry_over(state: Thinking, runtime: Runtime[TurnContext], name: str) -> Thinking:
    return {"previous": runtime.context.last_found(name)}


async def revise(
    state: Thinking, runtime: Runtime[TurnContext], name: str, keys: Sequence[str]
) -> Mapping[str, Any]:
    update = await think(runtime.context, state, name, state["previous"])
    if not (answer := update.get("reasoning", {}).get(name)):
        return update
    return {"answer": answer, **await take_up({**state, "answer": answer}, runtime, name, keys)}


async def take_up(state: Thinking, runtime: Runtime[TurnContext], name: str, keys: Sequence[str]) -> Draft:
    if "answer" not in state:
        return {}
    return _found(
        state, name, state.get("reasoning", {}).get(name, {}) | {key: state["answer"][key] for key in keys}
    )


async def own_strategies(
    state: Draft, runtime: Runtime[TurnContext], only: Sequence[str] = (), but: Container[str] = ()
) -> Draft:
    """The user's strategies, in the order given."""
    turn, update = runtime.context, Draft()
    for name in only or turn.strategies:
        if name not in STRATEGIES.built_in and name not in but:
            update |= await think(turn, state | update, name, turn.last_found(name))
    return update


async def propose(state: Weighing, runtime: Runtime[TurnContext]) -> Weighing:
    try:
        candidates = await mro.propose(Mind(runtime.context, state, "mro/propose"))
    except _UNANSWERED as error:
        return {"failures": failed(state, "mro", error)["failures"]}
    return {"candidates": candidates}


async def shuffle(state: Weighing, runtime: Runtime[TurnContext]) -> Weighing:
    """A model puts its favourite first, and leans to the first that it is shown."""
    participant, candidates = runtime.context.participant, state["candidates"]
    random = Random(derive_seed(participant.scenario.seed, f"{participant.place}/mro/shuffle"))
    return {"candidates": random.sample(candidates, len(candidates))}


async def choose(state: Weighing, runtime: Runtime[TurnContext]) -> Draft:
    candidates = state["candidates"]
    finding = {
        "candidates": [{"kind": each["kind"], "text": each["text"]} for each in candidates],
        "reason": None,
        "chosen": None,
    }
    try:
        pick = await mro.choose(Mind(runtime.context, state, "mro/choose"), candidates)
    except _UNANSWERED as error:
        return _found(state, "mro", finding) | failed(state, "mro", error)
    return _found(state, "mro", finding | pick.model_dump()) | candidates[pick.chosen - 1]


def _found(draft: Draft, name: str, finding: Any) -> Draft:
    return {"reasoning": {**draft.get("reasoning", {}), name: finding}}
