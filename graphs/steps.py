"""The deliberation's nodes, for a graph of your own whose state is `DeliberationState`."""

from collections.abc import Sequence
from functools import partial

from folkmoot.config.plugins import STRATEGIES
from folkmoot.config.scenarios import Change, Setup
from folkmoot.engine.context import RunContext
from folkmoot.graphs.deciding import deciding
from folkmoot.graphs.judging import judging, judging_with
from folkmoot.graphs.reasoning import reasoning, reasoning_with
from folkmoot.graphs.turn import persona_turn, persona_turn_with
from folkmoot.nodes import concluding, deliberating, moderating, preparing, turns
from folkmoot.nodes.deliberating import step
from folkmoot.nodes.node import Graph, Node
from folkmoot.records.scenario import Scenario


def nodes_for(setup: Setup | None = None, changes: Sequence[Change] = ()) -> list[Node]:
    """They share a context, which serves whenever the graph is invoked without one."""
    own = RunContext(**vars(setup.objects)) if setup else RunContext()
    built = setup.scenario if setup else None
    policy, turn, scoring = _with_own_graphs(built, own) if built else (None, persona_turn, judging)
    return [
        Node("prepare", partial(preparing.prepare, built=built, changes=changes), own),
        Node("poll", step(deliberating.poll), own),
        Node("moderate", step(moderating.moderate), own, policy),
        Node("take_turns", step(partial(turns.take_turns, persona_turn=turn)), own, turn),
        Node("close", step(concluding.close), own),
        Node("poll_after", step(deliberating.poll_after), own),
        Node("decide", step(partial(concluding.decide, deciding=deciding)), own, deciding),
        Node("judge", step(partial(concluding.judge, judging=scoring)), own, scoring),
    ]


def _with_own_graphs(scenario: Scenario, own: RunContext) -> tuple[Graph | None, Graph, Graph]:
    """The subgraphs of a move, a turn and the judging, with a user's graphs where Studio finds them."""
    chosen = [*scenario.reasoning, *(each for persona in scenario.cast for each in persona.reasoning or ())]
    strategies = [each.name for each in chosen if each.name not in STRATEGIES.built_in]
    thinkers, judges = own.graphs(strategies), own.graphs(each.name for each in scenario.judges)
    agent = next(iter(own.graphs(persona.agent for persona in scenario.cast).values()), None)
    reason = reasoning_with({name: thinkers.get(name) for name in strategies}) if thinkers else reasoning
    return (
        own.graphs([scenario.moderator.name]).get(scenario.moderator.name),
        persona_turn_with(reason, agent) if thinkers or agent else persona_turn,
        judging_with(judges) if judges else judging,
    )


prepare, poll, moderate, take_turns, close, poll_after, decide, judge = nodes_for()
