"""The terminal's view of a run: turns to stdout as they come, progress to stderr."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from folkmoot.cli.progress import spinning
from folkmoot.engine.people import Question
from folkmoot.engine.progress import Progress
from folkmoot.engine.visibility import Visibility
from folkmoot.models.limits import cap_met
from folkmoot.records.decision import Decision
from folkmoot.records.population import columns_on
from folkmoot.records.run import Run
from folkmoot.records.text import counted, printable
from folkmoot.records.turn import Turn
from folkmoot.records.usage import Usage
from folkmoot.reports import wording
from folkmoot.reports.minutes import about_the_minutes, minutes_by_heading
from folkmoot.reports.panels import Panel, headlines, panels_of
from folkmoot.reports.wording import ENDINGS, cache_use, cost, figure, history, section_of, title
from folkmoot.runner.open_run import OpenRun
from folkmoot.runner.work import State

_COLOURS = ("cyan", "yellow", "green", "magenta", "blue", "red", "bright_cyan", "bright_magenta")


def describe_usage(usage: Usage) -> str:
    tokens = f"{usage.input_tokens:,} tokens in ({cache_use(usage)}), {usage.output_tokens:,} out"
    return f"{counted(usage.calls, 'call')}, {tokens}. Cost: {cost(usage.cost)}"


def ask_in_terminal(question: Question) -> str:
    print(printable(f"\n{question['text']}\n{question['to']}> "), end="", file=sys.stderr, flush=True)
    return input()


class LiveRun:
    def __init__(self, current: OpenRun) -> None:
        self._current = current
        self._out = Console(highlight=False)
        self._status = ExitStack()
        self._section = ""
        self._shown: set[str] = set()  # tables
        self._colours: dict[str, str] = defaultdict(cycle(_COLOURS).__next__)

    @contextmanager
    def showing(self) -> Iterator[None]:
        run = self._current.run
        models = ", ".join(run.speaking_models) or run.scenario.model
        print(printable(f"{run.scenario.topic}\nSimulated by {models}."), flush=True)
        for line in history(run):
            print(printable(line))
        if population := run.scenario.population:
            card = wording.listed(dict.fromkeys(columns_on(population.card or [])))
            who = f"{run.scenario.size:,} people from {Path(population.file).name}"
            print(printable(f"{who}. On their cards: {card or 'no column (see `card`)'}."))
        if run.turn_count:
            print(f"Going on from {counted(run.turn_count, 'saved turn')}.", file=sys.stderr)
        if not run.ended_by and (run.scenario.briefing or any(each.briefing for each in run.scenario.cast)):
            print("Indexing the briefings. A long one takes a while.", file=sys.stderr)
        with self._status:
            with self._paused():
                for turn in run.turns:
                    self._print(turn)
            yield

    def show(self, turn: Turn) -> None:
        with self._paused():
            self._print(turn)

    def _print(self, turn: Turn) -> None:
        scenario = self._current.run.scenario
        players = [persona.name for persona in scenario.cast if persona.human]
        if len(players) == 1 or scenario.moderator.name == "human":
            # Whoever is at the keyboard sees what their seat does, under the names that they are to type.
            view = Visibility(scenario).view([turn], players[0] if len(players) == 1 else None)
            if not view.turns and turn.kind != "closing":
                return
            turn = turn.model_copy(update={"speaker": view.label(turn.speaker)})
        kind = "" if turn.kind in ("speech", "moderator") else f" ({turn.shown_kind})"
        text = printable(turn.text or turn.failures.get("speech", "")) + " [cut off]" * turn.truncated
        speaker = printable(turn.speaker)
        if not self._out.is_terminal:
            print(f"[{turn.id:02}] {speaker}{kind}: {' '.join(text.split())}", flush=True)
            return
        if section_of(turn) != self._section:
            self._section = section_of(turn)
            self._out.print()
            self._out.rule(self._section, style="dim")
        self._out.print(Text.assemble("\n", (speaker, f"bold {self._colour(turn)}"), (kind, "dim")))
        self._out.print(Padding.indent(Text(text, "italic" if turn.kind == "moderator" else ""), 2))

    def show_tables(self, state: State) -> None:
        """A line for each that has had its go. Many tables' turns would only be noise."""
        for name, table in state.get("tables", {}).items():
            if name not in (*state["waiting"], *self._shown) and table.ended_by:
                self._shown.add(name)
                with self._paused():
                    print(printable(f"Table {name}: {wording.extent(table)}"), flush=True)

    def ask(self, question: Question) -> str:
        with self._paused():
            return ask_in_terminal(question)

    def _colour(self, turn: Turn) -> str:
        return "default" if turn.kind == "moderator" else self._colours[turn.speaker]

    @contextmanager
    def _paused(self) -> Iterator[None]:
        self._status.close()
        yield
        # A new one each time: one that is started again erases as many lines as it last filled.
        self._status.enter_context(spinning(self._progress))

    def _progress(self) -> str:
        run = self._current.run
        if run.scenario.tables:
            doing = f"{len(self._shown)} of {counted(len(run.tables), 'table')} done"
        elif run.ended_by:
            doing = "Finishing"
        else:
            taken = sum(turn.public.takes_the_floor for turn in run.turns)
            doing = f"Turn {min(taken + 1, run.scenario.turn_limit)} of {run.scenario.turn_limit}"
        return f"{doing}: {describe_usage(self._current.journal.usage)}"


def print_outcome(run: Run) -> None:
    """The decision and the scores of the discussion as a whole."""
    lines = [ENDINGS[run.ended_by]] if run.ended_by in ENDINGS else []
    lines += [wording.failures(run), *wording.superseded(run)]
    if decision := run.decision:
        lines += [_decided(decision), decision.note]
        lines += [f"Minority report: {statement.text}" for statement in decision.said("minority")]
    for name, table in run.tables.items():
        if table.decision and (decided := _decided(table.decision)):
            lines.append(f"Table {name}: {decided}")
    lines += dict.fromkeys(each.shortfall for table in run.tables.values() for each in table.judgings)
    for heading, items in minutes_by_heading(run).items():
        lines += [heading, *(f"  - {line}" for line, _ in items)]
    lines.append(about_the_minutes(run))
    for panel in (each for each in panels_of(run) if each.judging.judge != "minutes"):
        judging, values = panel.judging, ", ".join(_figures(panel))
        by = f" ({judging.model})" if judging.model else ""
        lines.append(f"{judging.judge}{by}: {values + '. ' if values else ''}{judging.note}".rstrip())
        if not any(judging.shortfall in score.reason for score in panel.scores):
            lines.append(judging.shortfall)
    print(printable("\n".join(["", *filter(None, lines)])))


def _decided(decision: Decision) -> str:
    outcome = decision.outcome or wording.undecided(decision)
    return "" if decision.method == "none" else f"{decision.heading}: {outcome}"


def _figures(panel: Panel) -> list[str]:
    if panel.judging.judge == "measures":  # it has too many for a line, and the report holds them all
        return [f"{each.name.lower()} {each.value}" for each in headlines([panel])]
    shown = (
        (title(each.dimension).lower(), figure(each), panel.count_behind(each))
        for each in panel.whole
        if "." not in each.dimension
    )
    return [f"{name} {value}" + f" ({count.rstrip('.')})" * bool(count) for name, value, count in shown]


def how_to_go_on(run: Run) -> str | None:
    """For a run that has met a cap, whether in the discussion or after it."""
    scenario = run.scenario
    if not (cap := cap_met(run.usage.calls, run.usage.cost, scenario.max_calls, scenario.max_cost)):
        return None
    shortfalls = " ".join(each.shortfall for one in run.discussions.values() for each in one.judgings)
    if not (run.ended_by == cap or run.error or cap in shortfalls):
        return None
    taken = sum(Progress.of(each.scenario, each.turns).taken for each in run.discussions.values())
    planned = sum(each.scenario.turn_limit for each in run.discussions.values())
    return (
        f"{cap} was reached after {taken:,} of {counted(planned, 'turn')}. To go on, give the "
        f"same command a higher one, such as --set {cap}={2 * getattr(scenario, cap):.10g}."
    )
