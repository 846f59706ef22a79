"""Deliberations between LLM personas, as LangGraph state graphs.

Each name is imported on first use, so that `import folkmoot` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from folkmoot.graphs.deliberation import build_deliberation as build_deliberation
    from folkmoot.graphs.state import record_of as record_of
    from folkmoot.models.scripted import ScriptedServer as ScriptedServer
    from folkmoot.nodes.table import Move as Move
    from folkmoot.nodes.table import Table as Table
    from folkmoot.records.errors import FolkmootError as FolkmootError
    from folkmoot.records.errors import InputError as InputError
    from folkmoot.records.persona import Persona as Persona
    from folkmoot.records.run import Run as Run
    from folkmoot.records.scenario import Scenario as Scenario
    from folkmoot.records.score import Score as Score
    from folkmoot.records.turn import Turn as Turn
    from folkmoot.runner.deliberating import adeliberate as adeliberate
    from folkmoot.runner.deliberating import deliberate as deliberate
    from folkmoot.runner.saved import load as load

_MODULES = {
    "graphs.deliberation": ["build_deliberation"],
    "graphs.state": ["record_of"],
    "models.scripted": ["ScriptedServer"],
    "nodes.table": ["Move", "Table"],
    "records.errors": ["FolkmootError", "InputError"],
    "records.persona": ["Persona"],
    "records.run": ["Run"],
    "records.scenario": ["Scenario"],
    "records.score": ["Score"],
    "records.turn": ["Turn"],
    "runner.deliberating": ["deliberate", "adeliberate"],
    "runner.saved": ["load"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'folkmoot' has no attribute '{name}'")
        return getattr(import_module(f"folkmoot.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
