"""What `folkmoot study` prints: the design, a dry run's forecast, and the results."""

from collections import Counter
from textwrap import shorten

from folkmoot.cli.live import describe_usage
from folkmoot.cli.tables import print_list, print_table
from folkmoot.records.outcome import ALONGSIDE, MISHAPS
from folkmoot.records.study import StudyRecord
from folkmoot.records.text import counted, printable
from folkmoot.records.usage import Usage
from folkmoot.reports.html import REPORT_FILE
from folkmoot.reports.study import StudyView
from folkmoot.stats.layout import comparison_tables
from folkmoot.stats.results import SCORES_FILE, StudyResults
from folkmoot.studies.dry_run import Forecast
from folkmoot.studies.ledger import Ledger

MOST_LINES = 6  # of a list that could be long


def describe_design(record: StudyRecord) -> str:
    return printable(f"{record.name}: {record.grid} = {counted(len(record.slots), 'run')}.")


def print_forecast(ledger: Ledger, forecast: Forecast) -> None:
    record, study = ledger.plan.record, ledger.plan.study
    print(describe_design(record))
    sources = "Transcripts" if study.transcripts else "Scenarios"
    print(printable(f"{sources}: {shorten(', '.join(record.scenarios), 400)}"))
    print(printable(f"Models: {', '.join(record.models)}"), end="\n\n")
    factors = list(record.factors) or ["condition"]
    rows = [
        [*(each.levels.values() or ["all"]), f"{each.runs:,}", f"{each.left:,}", *_figures(each.usage)]
        for each in forecast.conditions
    ]
    if forecast.casting.calls:
        rows.append(["(casting)", *[""] * (len(factors) + 1), *_figures(forecast.casting)])
    columns = [*factors, "runs", "to do", "calls", "tokens in", "tokens out", "cost"]
    print_table("Cells", columns, rows, len(factors))

    for each in forecast.differences:
        print(printable(f"{each.factor}: {each.level}, against {each.control}"))
        lines = [f"{key}: {value}" for key, value in each.keys.items()]
        for sign, changed in (("+", each.added), ("-", each.dropped)):
            lines += _first_of([f"{sign}   {line}" for line in changed])
        if not each.added and not each.dropped:
            lines.append("The instructions are worded the same.")
        print(*(f"  {printable(line[:160])}{'…' * (len(line) > 160)}" for line in lines), "", sep="\n")

    calls, read, written, cost = _figures(usage := forecast.usage)
    print(f"Estimate: {calls} calls, {read} tokens in, {written} out, cost {cost}.")
    played = "a sample of the cells" if forecast.sampled else "each cell"
    print(
        f"It comes from playing {played} with made-up replies. "
        "It leaves out the cache, retries, early endings and the check of a judge."
    )
    if ledger.outdated:
        print(f"{counted(len(ledger.outdated), 'run')} to extend or judge again: counted in full.")
    in_all = ledger.usage + usage
    for cap, needed in (("max_calls", in_all.calls), ("max_cost", in_all.cost)):
        if (limit := getattr(study, cap)) and needed and needed > limit and not ledger.outdated:
            print(f"The study would stop early, at its {cap} of {limit:,g}.")
    print(f"No call was made. The study would go in {ledger.folder}.")


def print_results(results: StudyResults) -> None:
    record = results.record
    print(describe_design(record), printable(f"Simulated by {', '.join(record.models)}."), end="\n\n")
    _print_conditions(results)
    errors = Counter(outcome.error for outcome in results.outcomes.values() if outcome.status == "failed")
    failures = _first_of([f"{counted(n, 'run')}: {error}" for error, n in errors.most_common()])
    print_list("Failures", [*failures, *filter(None, [results.failed_turns])])
    unscored = Counter(why for outcome in results.outcomes.values() for why in outcome.unscored)
    print_list(
        "Not scored", _first_of([f"{counted(n, 'run')}, by {why}" for why, n in unscored.most_common()])
    )
    if comparison := results.comparison:
        for outcome in comparison.outcomes:
            for table in comparison_tables(outcome) if not outcome.exploratory else ():
                print_table(*table)
        for table in (view := StudyView(results, public=False)).accuracy:
            print_table(*table)
        print_list("Findings", view.findings[0])
        print_list("Leads (exploratory)", _first_of(comparison.leads))
        print_list("Notes", comparison.notes)
    print(f"Used: {describe_usage(record.usage)}\nScores: {results.folder / SCORES_FILE}")
    print(f"Report: {results.folder / REPORT_FILE}")


def _print_conditions(results: StudyResults) -> None:
    found = [outcome.alongside for outcome in results.outcomes.values()]
    shown = [name for name in ALONGSIDE if name not in MISHAPS or any(each.get(name) for each in found)]
    rows = []
    for levels, slots in results.record.conditions.items():
        outcomes = [results.outcomes[slot.run] for slot in slots]
        complete = [outcome for outcome in outcomes if outcome.status == "complete"]
        totals = (sum(each.alongside.get(name, 0) for each in complete) for name in shown)
        means = [f"{total / len(complete):,.1f}" if complete else "" for total in totals]
        counts = (len(outcomes), len(complete), sum(outcome.status == "failed" for outcome in outcomes))
        rows.append([*(levels or ["all"]), *(f"{count:,}" for count in counts), *means])
    factors = list(results.record.factors) or ["condition"]
    columns = [*factors, "runs", "complete", "failed runs", *(name.replace("_", " ") for name in shown)]
    print_table("Runs, and their means", columns, rows, len(factors))


def _figures(usage: Usage) -> list[str]:
    cost = "unknown" if usage.cost is None else f"${usage.cost:,.{2 if usage.cost >= 0.1 else 4}f}"
    return [f"{usage.calls:,}", f"{usage.input_tokens:,}", f"{usage.output_tokens:,}", cost]


def _first_of(lines: list[str]) -> list[str]:
    more = len(lines) - MOST_LINES
    return [*lines[:MOST_LINES], f"and {more} more"] if more > 1 else lines
