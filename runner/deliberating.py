"""Running one deliberation in its folder."""

from __future__ import annotations  # so that `inspect.signature` needs none of the lazy imports

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkmoot.config.objects import CODE
from folkmoot.config.scenarios import Change, ScenarioSource, Setup, changes_from, set_up
from folkmoot.engine.progress import Progress
from folkmoot.models.errors import CAPS
from folkmoot.records.base import digest
from folkmoot.records.errors import FolkmootError, InputError
from folkmoot.records.run import Amendment, Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import Turn, next_id
from folkmoot.runner.driver import Ask, OnState, adrive, ask_at_the_keyboard, drive
from folkmoot.runner.folder import RUNS
from folkmoot.runner.open_run import OpenRun, open_run
from folkmoot.runner.saved import SavedRun
from folkmoot.runner.versions import at_length, cut_short, holds, set_aside
from folkmoot.runner.work import DELIBERATING_PROMPTS, State, Work

if TYPE_CHECKING:
    from langgraph.graph import StateGraph

    from folkmoot.nodes.node import Graph

    OwnGraph = StateGraph[Any, Any, Any, Any] | Graph

OnTurn = Callable[[Turn], object]
_FROM_THE_STATE = (
    "scenario",
    "amendments",
    "turns",
    "answers",
    "ended_by",
    "decision",
    "scores",
    "judgings",
    "error",
)


def deliberate(
    scenario: ScenarioSource,
    *,
    out: str | Path | None = None,
    on_turn: OnTurn | None = None,
    ask: Ask = ask_at_the_keyboard,
    graph: OwnGraph | None = None,
    **changes: Any,
) -> SavedRun:
    """Run a scenario, judge it and save it, or go on with it if its folder holds part of it.

    `scenario` is a preset's name, a YAML file, a `Scenario` or a dict. Any other keyword changes the key
    of that name, as in `rounds=3`. Models may be LangChain chat models, and plug-ins functions.
    `on_turn` gets each new turn as it comes. `ask` answers for a person who moderates or plays a persona.
    `graph` is your own, such as one from `deliberation_builder`.
    """
    with Deliberating.of(partial(set_up, scenario), graph, changes_from(changes)).open(out) as current:
        drive(current, ask, each_new_turn(current, on_turn))
    return current.announced()


async def adeliberate(
    scenario: ScenarioSource,
    *,
    out: str | Path | None = None,
    on_turn: OnTurn | None = None,
    ask: Ask = ask_at_the_keyboard,
    graph: OwnGraph | None = None,
    **changes: Any,
) -> SavedRun:
    """The async twin of `deliberate`."""
    with Deliberating.of(partial(set_up, scenario), graph, changes_from(changes)).open(out) as current:
        await adrive(current, ask, each_new_turn(current, on_turn))
    return current.announced()


def each_new_turn(current: OpenRun, on_turn: OnTurn | None) -> OnState | None:
    if not on_turn:
        return None
    seen = {name: len(each.turns) for name, each in current.run.discussions.items()}

    def show(_: State) -> None:
        for name, each in current.run.discussions.items():
            new, seen[name] = each.turns[seen.get(name, 0) :], len(each.turns)
            for turn in new:
                on_turn(turn)

    return show


@dataclass(frozen=True)
class Deliberating(Work):
    graph: Graph | None = None  # a user's own

    @classmethod
    def of(cls, set_up: Callable[..., Setup], graph: OwnGraph | None, changes: list[Change]) -> Deliberating:
        """`set_up` gets the keywords that the graph was built with, and then the changes."""
        compiled: Any = graph.compile() if graph and hasattr(graph, "compile") else graph
        built_with = getattr(compiled.builder, "changes", ()) if compiled else ()
        return cls(set_up(*built_with, *changes), compiled)

    @contextmanager
    def open(self, out: str | Path | None) -> Iterator[OpenRun]:
        folder = Path(out).expanduser() if out else self._default_folder()
        current = None
        try:
            with open_run(folder, self) as current:
                yield current
        except BaseException as error:
            if not out and current and current.run.usage.calls:
                self._say_how_to_keep(folder, error)
            raise

    def begin(self) -> Run:
        scenario, inherited = self.setup.scenario, self.setup.inherited
        run = inherited.amended(scenario) if inherited else Run(scenario=scenario)
        return run.model_copy(update={"own_graph": bool(self.graph), "made_with": DELIBERATING_PROMPTS})

    def differences(self, saved: Run) -> list[str]:
        if saved.imported_from:
            return ["origin (it is an imported transcript)"]
        if _origin(saved) != _origin(self.setup.inherited):
            return ["point to fork at, or edit" if saved.parent and self.setup.inherited else "origin"]
        if saved.own_graph and not self.graph:
            return ["graph (give yours again)"]
        began = _with(saved.scenario, {each.key: each.before for each in reversed(_made_under_way(saved))})
        new, old = self.setup.scenario.essence(), began.essence()
        if saved.status == "incomplete":  # a plug-in that failed may be mended, and the run go on
            for essence in (new, old):
                essence["digests"] = {
                    k: sha for k, sha in essence["digests"].items() if not k.startswith(CODE)
                }
        return [
            "document or plug-in file" if key == "digests" else key for key in new if new[key] != old[key]
        ]

    def go_on(self, saved: Run, folder: Path) -> Run:
        if self.setup.scenario.tables:
            return self._go_on_at_tables(saved, folder)
        if (limit := self.setup.scenario.turn_limit) > saved.scenario.turn_limit or cut_short(saved):
            saved = at_length(saved, limit)
        scenario = _with(self.setup.scenario, {each.key: each.after for each in _made_under_way(saved)})
        if saved.scenario.cast_by_model:
            scenario = scenario.model_copy(
                update={"personas": saved.scenario.personas, "cast_by_model": True}
            )
        if (progress := Progress.of(scenario, saved.turns)).left < 0:
            too_few_turns = scenario.turns and scenario.turns < progress.taken
            enough = f"turns={progress.taken}" if too_few_turns else f"rounds={saved.scenario.rounds}"
            raise InputError(
                f"{folder} already has {progress.taken} turns, more than this asks for. "
                f"Give --set {enough}, or use another --out."
            )
        # A discussion that ended of itself stays ended, unless more of it is asked for.
        moved = any(getattr(scenario, cap) != getattr(saved.scenario, cap) for cap in CAPS)
        reopened = scenario.turn_limit != saved.scenario.turn_limit or (moved and saved.ended_by in CAPS)
        run = saved.model_copy(update={"scenario": scenario, "status": "incomplete", "error": None})
        run.own_graph, run.earlier = bool(self.graph), set_aside(saved)
        if reopened or not saved.ended_by:
            run.turns, run.ended_by = _sound_turns(saved), None
            if saved.decision and not saved.decision.outdated:
                run.decision = saved.decision.model_copy(update={"after_turn": next_id(saved.turns) - 1})
        return run

    def _go_on_at_tables(self, saved: Run, folder: Path) -> Run:
        tables = dict(saved.tables)
        for name, scenario in self.setup.scenario.at_tables().items():
            if (table := tables.get(name)) and (cut_short(table) or table.scenario != scenario):
                tables[name] = replace(self, setup=replace(self.setup, scenario=scenario)).go_on(
                    table, folder
                )
        ended_by = saved.ended_by if all(table.ended_by for table in tables.values()) else None
        afresh = {"scenario": self.setup.scenario, "status": "incomplete", "error": None}
        return saved.model_copy(update=afresh | {"tables": tables, "ended_by": ended_by})

    def start(self, run: Run) -> tuple[Graph, State]:
        from folkmoot.graphs.assembly import assembly_of
        from folkmoot.graphs.deliberation import builder_for, graph

        objects, chosen = self.setup.objects, self.graph or graph
        if not self.graph and objects.graphs([*objects.plugins, *objects.models]):
            chosen = builder_for(self.setup).compile(name=graph.name)  # they get nodes of their own
        return assembly_of(chosen) if run.scenario.tables else chosen, {"prepared": _undecided(run)}

    def record(self, run: Run, state: State, ended: bool) -> Run:
        if "waiting" in state:
            return self._record_tables(run, state, ended)
        if "settled" not in state:  # only the input so far
            return run
        status = "complete" if ended and not state["error"] else "incomplete"
        new = run.model_copy(update={key: state[key] for key in _FROM_THE_STATE} | {"status": status})
        if not new.decision and run.decision and run.decision.outdated:
            new.decision = run.decision  # it stands until there is another
        if len(new.turns) != len(run.turns):
            new.reflections = []
            one_wording = not run.turns or run.made_with == DELIBERATING_PROMPTS
            new.made_with = DELIBERATING_PROMPTS if one_wording else None
        if status == "complete":  # a version of another length is what a capped extension goes back to
            limit, capped = new.scenario.turn_limit, new.ended_by in CAPS
            new.earlier = [
                each
                for each in new.earlier
                if not holds(new, each) or (capped and each.scenario.turn_limit != limit)
            ]
        return new

    def _record_tables(self, run: Run, state: State, ended: bool) -> Run:
        tables = state["tables"] | run.tables
        for name, table in state["tables"].items():
            if name not in state["waiting"]:
                tables[name] = self.record(
                    tables[name], dict(table, settled=True), table.status == "complete"
                )
        status = "complete" if ended and not state["error"] else "incomplete"
        found = {"tables": tables, "ended_by": state["ended_by"], "error": state["error"], "status": status}
        new = run.model_copy(update=found)
        if new.turn_count != run.turn_count:
            one_wording = not run.turn_count or run.made_with == DELIBERATING_PROMPTS
            new.made_with = DELIBERATING_PROMPTS if one_wording else None
        return new

    @property
    def _opaque(self) -> bool:
        return bool(self.graph) or self.setup.objects.opaque

    def _default_folder(self) -> Path:
        """The same scenario comes back to the same folder. Objects may have changed, so get a new one."""
        essence, origin = self.setup.scenario.essence(), _origin(self.setup.inherited)
        folder = RUNS / f"{self.setup.name}-{digest([essence, origin] if origin else essence)[:8]}"
        if not self._opaque:
            return folder
        for number in count(1):
            try:
                (fresh := folder.with_name(f"{folder.name}-{number}")).mkdir(parents=True)
                break
            except FileExistsError:
                continue
        return fresh

    def _say_how_to_keep(self, folder: Path, error: BaseException) -> None:
        """Where trying again would start in another folder, and pay again."""
        if self._opaque:
            error.add_note(f"To go on from the calls so far, pass out={str(folder)!r}.")
        elif self.setup.objects.files and isinstance(error, FolkmootError):
            error.args = (f"{error}\nIf you change your code, add --out {folder} to keep the calls so far.",)


def _undecided(run: Run) -> Run:
    """Without any decision that was taken on a shorter discussion."""
    decision = None if run.decision and run.decision.outdated else run.decision
    tables = {name: _undecided(table) for name, table in run.tables.items()}
    return run.model_copy(update={"decision": decision, "tables": tables})


def _sound_turns(saved: Run) -> list[Turn]:
    """Without those at the end that may have stopped it, or whose move a cap cut short."""
    turns, inherited = list(saved.turns), saved.parent.at if saved.parent else 0
    if saved.ended_by in CAPS and turns and (move := turns[-1].at_once) and turns[-1].id < move[1]:
        return [turn for turn in turns if turn.id < move[0] or turn.id <= inherited]  # the journal has them
    while not saved.ended_by and turns and turns[-1].id > inherited and turns[-1].failed:
        turns.pop()
    return turns


def _origin(run: Run | None) -> tuple[int, str] | None:
    """The same wherever the parent has been moved to."""
    return (run.parent.at, run.parent.digest) if run and run.parent else None


def _made_under_way(run: Run) -> list[Amendment]:
    """By the nodes of a user's graph, and not by asking for a fork."""
    return [each for each in run.amendments if not run.parent or each.at > run.parent.at]


def _with(scenario: Scenario, keys: dict[str, Any]) -> Scenario:
    return Scenario.model_validate(scenario.model_dump(mode="json") | keys) if keys else scenario
