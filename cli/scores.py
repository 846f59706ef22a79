"""The terminal's view of judging."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from folkmoot.cli.live import describe_usage
from folkmoot.cli.progress import spinning
from folkmoot.cli.tables import print_list, print_table
from folkmoot.records.journal import Journal
from folkmoot.records.run import Run
from folkmoot.records.text import counted, printable
from folkmoot.reports.wording import figure


@contextmanager
def working(doing: str, journal: Journal | None) -> Iterator[None]:
    """Say what is being done and, in a terminal, count the calls while it lasts."""
    print(printable(doing), file=sys.stderr)
    with spinning(lambda: describe_usage(journal.usage)) if journal is not None else nullcontext():
        yield


def print_speakers(run: Run) -> None:
    """For each judge that used a model: its scores of speakers, and what a reader should be wary of."""
    print()
    cautions = []
    for judging in (each for each in run.judgings if each.model):
        title = f"{judging.judge} ({judging.model})"
        scores = [s for s in run.scores if (s.judge, s.model) == (judging.judge, judging.model)]
        cells = {
            (s.subject, f"round {s.round}" if s.round else s.dimension): figure(
                s.model_copy(update={"label": None if s.value is not None else s.label})
            )
            for s in scores
            if s.subject and s.turn is None and "." not in s.dimension  # the shares are in the report
        }
        speakers, columns = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
        if len(columns) > 12:
            columns = columns[:6] + columns[-6:]
        if cells:
            rows = ([name, *(cells.get((name, column), "") for column in columns)] for name in speakers)
            print_table(title, ["speaker", *map(str, columns)], rows)
        if missing := [score for score in scores if score.missing]:
            cautions.append(f"{title}: {counted(len(missing), 'score')} missing. {missing[0].reason}")
        if scores and judging.self_judged:
            cautions.append(f"{judging.model} judged its own words.")
        if judging.check == "skipped":
            cautions.append(f"{judging.model} judged without being checked.")
    print_list("Take care:", list(dict.fromkeys(cautions)))
