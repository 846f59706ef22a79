"""Deliberations between LLM personas, as LangGraph state graphs.

Each name is imported on first use, so that `import folkmoot` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from folkmoot.config.forms import Settings as Settings
    from folkmoot.engine.context import RunContext as RunContext
    from folkmoot.graphs.deliberation import build_deliberation as build_deliberation
    from folkmoot.graphs.deliberation import deliberation_builder as deliberation_builder
    from folkmoot.graphs.judging import build_judging as build_judging
    from folkmoot.graphs.reflection import build_reflection as build_reflection
    from folkmoot.models.errors import NoAnswer as NoAnswer
    from folkmoot.nodes.judges.case import Case as Case
    from folkmoot.nodes.protocols import Judge as Judge
    from folkmoot.nodes.protocols import Policy as Policy
    from folkmoot.nodes.protocols import Strategy as Strategy
    from folkmoot.nodes.reasoning.mind import Mind as Mind
    from folkmoot.nodes.state import DeliberationState as DeliberationState
    from folkmoot.nodes.state import record_of as record_of
    from folkmoot.nodes.table import Move as Move
    from folkmoot.nodes.table import Table as Table
    from folkmoot.presets.sotopia import read_sotopia as read_sotopia
    from folkmoot.records.errors import FolkmootError as FolkmootError
    from folkmoot.records.errors import InputError as InputError
    from folkmoot.records.journal import Journal as Journal
    from folkmoot.records.journal import read_journal as read_journal
    from folkmoot.records.persona import Persona as Persona
    from folkmoot.records.run import Run as Run
    from folkmoot.records.scenario import Scenario as Scenario
    from folkmoot.records.score import Score as Score
    from folkmoot.records.turn import Turn as Turn
    from folkmoot.runner.deliberating import adeliberate as adeliberate
    from folkmoot.runner.deliberating import deliberate as deliberate
    from folkmoot.runner.forking import afork as afork
    from folkmoot.runner.forking import fork as fork
    from folkmoot.runner.importing import import_transcript as import_transcript
    from folkmoot.runner.importing import read_transcript as read_transcript
    from folkmoot.runner.importing import read_transcripts as read_transcripts
    from folkmoot.runner.judging import ajudge as ajudge
    from folkmoot.runner.judging import judge as judge
    from folkmoot.runner.judging import minutes as minutes
    from folkmoot.runner.reflecting import areflect as areflect
    from folkmoot.runner.reflecting import reflect as reflect
    from folkmoot.runner.reporting import report as report
    from folkmoot.runner.saved import load as load
    from folkmoot.stats.compare import compare as compare
    from folkmoot.stats.study import compare_study as compare_study
    from folkmoot.studies.running import arun_study as arun_study
    from folkmoot.studies.running import run_study as run_study
    from folkmoot.testing.server import ScriptedServer as ScriptedServer

_MODULES = {
    "graphs.deliberation": ["build_deliberation", "deliberation_builder"],
    "config.forms": ["Settings"],
    "engine.context": ["RunContext"],
    "graphs.judging": ["build_judging"],
    "graphs.reflection": ["build_reflection"],
    "nodes.state": ["DeliberationState", "record_of"],
    "models.errors": ["NoAnswer"],
    "testing.server": ["ScriptedServer"],
    "nodes.judges.case": ["Case"],
    "nodes.reasoning.mind": ["Mind"],
    "nodes.protocols": ["Policy", "Strategy", "Judge"],
    "nodes.table": ["Move", "Table"],
    "presets.sotopia": ["read_sotopia"],
    "records.errors": ["FolkmootError", "InputError"],
    "records.journal": ["Journal", "read_journal"],
    "records.persona": ["Persona"],
    "records.run": ["Run"],
    "records.scenario": ["Scenario"],
    "records.score": ["Score"],
    "records.turn": ["Turn"],
    "runner.deliberating": ["deliberate", "adeliberate"],
    "runner.forking": ["fork", "afork"],
    "runner.importing": ["read_transcript", "read_transcripts", "import_transcript"],
    "runner.judging": ["judge", "ajudge", "minutes"],
    "runner.reflecting": ["reflect", "areflect"],
    "runner.reporting": ["report"],
    "runner.saved": ["load"],
    "studies.running": ["run_study", "arun_study"],
    "stats.compare": ["compare"],
    "stats.study": ["compare_study"],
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
