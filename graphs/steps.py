"""The deliberation's nodes, for a graph of your own whose state is `DeliberationState`."""

from collections.abc import Sequence
from functools import partial

from folkmoot.config.scenarios import Change, Setup
from folkmoot.engine.context import RunContext
from folkmoot.graphs.deciding import deciding
from folkmoot.graphs.judging import judging
from folkmoot.graphs.turn import persona_turn
from folkmoot.nodes import concluding, deliberating, moderating, preparing, turns
from folkmoot.nodes.deliberating import step
from folkmoot.nodes.node import Node


def nodes_for(setup: Setup | None = None, changes: Sequence[Change] = ()) -> list[Node]:
    """They share a context, which serves whenever the graph is invoked without one."""
    own = RunContext(**vars(setup.objects)) if setup else RunContext()
    built = setup.scenario if setup else None
    return [
        Node("prepare", partial(preparing.prepare, built=built, changes=changes), own),
        Node("poll", step(deliberating.poll), own),
        Node("moderate", step(moderating.moderate), own),
        Node("take_turns", step(partial(turns.take_turns, persona_turn=persona_turn)), own, persona_turn),
        Node("close", step(concluding.close), own),
        Node("decide", step(partial(concluding.decide, deciding=deciding)), own, deciding),
        Node("judge", step(partial(concluding.judge, judging=judging)), own, judging),
    ]


prepare, poll, moderate, take_turns, close, decide, judge = nodes_for()
