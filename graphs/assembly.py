"""The assembly graph: seat everyone, then run the deliberation graph for each table."""

from functools import partial
from typing import Any

from langgraph.graph import END, START

from folkmoot.config.forms import Settings
from folkmoot.engine.context import RunContext
from folkmoot.graphs import deliberation
from folkmoot.graphs.builder import Builder
from folkmoot.nodes.assembling import AssemblyState, Calling, deliberate, seat
from folkmoot.nodes.node import Graph, Node


def assembly_of(table: Graph) -> Graph:
    own = RunContext()
    builder: Builder[AssemblyState, Any, Calling, AssemblyState] = Builder(
        AssemblyState, Settings, input_schema=Calling
    )
    builder.add_node(Node("seat", seat, own))
    builder.add_node(Node("deliberate", partial(deliberate, deliberation=table), own, table))
    builder.add_edge(START, "seat")
    for node in ("seat", "deliberate"):
        builder.add_conditional_edges(node, _while_any_wait, ["deliberate", END])
    return builder.compile(name="assembly")


def _while_any_wait(state: AssemblyState) -> str:
    return "deliberate" if state["waiting"] else END


graph = assembly_of(deliberation.graph)
