"""Carrying out a deliberation in the terminal."""

import sys
from contextlib import AbstractContextManager

from folkmoot.cli.live import LiveRun, describe_usage, how_to_go_on, print_outcome
from folkmoot.cli.scores import print_speakers
from folkmoot.cli.tables import print_list, print_table
from folkmoot.records.errors import FolkmootError
from folkmoot.reports.opinions import findings_of
from folkmoot.runner.deliberating import each_new_turn
from folkmoot.runner.driver import drive
from folkmoot.runner.open_run import OpenRun


def carry_out(opening: AbstractContextManager[OpenRun]) -> None:
    with opening as current:
        print(f"Saving to {current.folder}", file=sys.stderr)
        live = LiveRun(current)
        with live.showing():
            drive(
                current,
                live.ask,
                live.show_tables if current.run.scenario.tables else each_new_turn(current, live.show),
            )
    print_outcome(current.run)
    print_speakers(current.run)
    if found := findings_of(current.run):
        print_table(*found.changes)
        print_list("Take care:", found.notes)
        print_list("Realism:", found.verdicts)
    print(f"Used: {describe_usage(current.run.usage)}\nReport: {current.folder / 'report.html'}")
    if advice := how_to_go_on(current.run):
        print(advice, file=sys.stderr)
    if current.run.error:
        raise FolkmootError(current.run.error)
