"""The stance flow of each of a study's conditions, over its runs."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from folkmoot.records.run import Run
from folkmoot.records.score import Score
from folkmoot.records.text import counted
from folkmoot.reports.drawing import Chart
from folkmoot.reports.flow import TIED, flow_chart, flows, themes_in
from folkmoot.reports.panels import panels_of
from folkmoot.reports.study import StudyView

MOST_CONDITIONS = 16
MOST_RUNS = 320  # for all the figures together


def flow_charts(study: StudyView) -> dict[str, Chart]:
    """By the condition's name. All are of one scenario, since speakers and themes differ between them."""
    flowing = {each.slot.scenario for each in study.typical if _flow_of(each.run)}
    scenario = next((name for name in study.record.scenarios if name in flowing), None)
    conditions = list(study.conditions.items())[:MOST_CONDITIONS]
    pools = {}
    for condition, slots in conditions:
        own = [slot for slot in study.complete(slots) if slot.scenario == scenario]
        read = map(study.read, own[: MOST_RUNS // len(conditions)])
        if runs := list(filter(None, map(_flow_of, read))):
            # Where the judge failed on some runs, what `measures` found must not stand in for it.
            runs = [flow for flow in runs if flow[0].dimension == "position"] or runs
            over = counted(len(runs), "run") if len(runs) == len(own) else f"{len(runs)} of {len(own):,} runs"
            pools[study.name_of(condition)] = _pooled(cell for flow in runs for cell in flow), over

    every = [cell for cells, _ in pools.values() for cell in cells]
    themes, order = themes_in(every), sorted({cell.subject or "" for cell in every})
    charts = {}
    for place, (name, (cells, over)) in enumerate(pools.items(), 1):
        remark = f" Over {over} of {scenario}: the commonest theme"
        remark += ", at the mean position." if cells[0].dimension == "position" else "."
        heading = f"Stance flow: {name}"
        charts[name] = flow_chart(f"stance-flow-{place}", heading, cells, themes, order, remark)
    return charts


def _flow_of(run: Run) -> list[Score]:
    return next(iter(flows(panels_of(run))), [])


def _pooled(cells: Iterable[Score]) -> list[Score]:
    """One cell for each speaker and round."""
    places = defaultdict(list)
    for cell in cells:
        places[cell.subject, cell.round].append(cell)
    pooled = []
    for alike in places.values():
        if not (scored := [cell for cell in alike if cell.value is not None]):
            pooled.append(alike[0])
            continue
        (theme, most), *others = Counter(cell.label for cell in scored).most_common(2)
        label = TIED if others and others[0][1] == most else theme
        value = fmean(cell.value or 0 for cell in scored)
        pooled.append(scored[0].model_copy(update={"label": label, "value": value}))
    return pooled
