"""A dry run: what each condition would use, and how its prompts differ from the control's."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from folkmoot.models.connections import price_of
from folkmoot.records.study import CONTROL_NAMES
from folkmoot.records.usage import Usage
from folkmoot.reports.progress import counting
from folkmoot.studies.cells import Cell
from folkmoot.studies.factors import level_name
from folkmoot.studies.ledger import Ledger
from folkmoot.studies.rehearsal import rehearse

MOST_REHEARSALS = 24  # past this, only some of the scenarios are played, and stand for the rest


@dataclass(frozen=True)
class Condition:
    levels: dict[str, str]
    runs: int
    left: int  # of those, the ones not yet complete
    usage: Usage  # of what is left


@dataclass(frozen=True)
class Difference:
    """A level against its factor's control, in the first scenario."""

    factor: str
    level: str
    control: str
    keys: dict[str, str]  # key: its value here
    added: list[str]  # lines of the prompts
    dropped: list[str]


@dataclass(frozen=True)
class Forecast:
    conditions: list[Condition]
    casting: Usage
    differences: list[Difference]
    sampled: bool  # whether only some of the cells were played

    @property
    def usage(self) -> Usage:
        return sum((condition.usage for condition in self.conditions), self.casting)


async def forecast(ledger: Ledger) -> Forecast:
    record = ledger.plan.record
    conditions: dict[tuple[str, ...], list[Cell]] = defaultdict(list)
    for cell in ledger.plan.cells:
        conditions[tuple(cell.levels.values())].append(cell)
    slots, outdated = record.conditions, set(ledger.outdated)

    scenarios = len(ledger.plan.cells) // len(conditions)
    step = math.ceil(scenarios / max(1, MOST_REHEARSALS // len(conditions)))
    prices = {model: price_of(model) for model in ledger.plan.models}
    rows, wording, casts = [], {}, []
    for levels, cells in counting("Rehearsing conditions", conditions.items()):
        played = [await rehearse(cell, prices) for cell in cells[::step]]
        wording[levels] = played[0].journal.wording
        casts += [each.casting for each in played if each.casting.calls]
        left = [slot.run for slot in slots[levels] if ledger.runs[slot.run].status != "complete"]
        in_all = sum((each.journal.usage for each in played), Usage())
        # What a run that was cut short has paid for is not paid again.
        paid = sum(ledger.runs[run].usage.calls for run in left if run not in outdated)
        times = max(0, len(left) / len(played) - paid / max(1, in_all.calls))
        rows.append(Condition(cells[0].levels, len(slots[levels]), len(left), _times(in_all, times)))
    first = {levels: cells[0] for levels, cells in conditions.items()}
    return Forecast(
        rows,
        _times(sum(casts, Usage()), len(ledger.castings_left()) / max(1, len(casts))),
        list(_differences(ledger, first, wording)),
        step > 1,
    )


def _times(total: Usage, factor: float) -> Usage:
    counts = {key: round(count * factor) for key, count in total.model_dump(exclude={"cost"}).items()}
    return Usage(**counts, cost=total.cost and total.cost * factor)


def _differences(
    ledger: Ledger, cells: dict[tuple[str, ...], Cell], wording: dict[tuple[str, ...], list[str]]
) -> Iterator[Difference]:
    record = ledger.plan.record
    control = {
        factor: next((level for level in levels if level.casefold() in CONTROL_NAMES), levels[0])
        for factor, levels in record.factors.items()
    } | record.control
    base = tuple(control.values())
    before = cells[base].settings
    for factor, levels in record.factors.items():
        for level in (level for level in levels if level != control[factor]):
            here = tuple((control | {factor: level}).values())
            after = cells[here].settings
            keys = {key: level_name(value) for key, value in after.items() if value != before[key]}
            added, dropped = _only_in(wording[here], wording[base]), _only_in(wording[base], wording[here])
            yield Difference(factor, level, control[factor], keys, added, dropped)


def _only_in(lines: list[str], others: list[str]) -> list[str]:
    known = set(others)
    return [line for line in lines if line not in known]
