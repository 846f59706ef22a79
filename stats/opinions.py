"""What a run's questionnaire found: change, groups, polarisation, and the likeness to real answers."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from folkmoot.records.errors import InputError
from folkmoot.records.numbers import number
from folkmoot.records.population import MAX_GROUPS, columns_on, in_order
from folkmoot.records.questionnaire import Item
from folkmoot.records.responses import items_of, sheets_of
from folkmoot.records.run import Run
from folkmoot.records.tables import NOTHING, column_called
from folkmoot.records.text import counted
from folkmoot.stats.clustered import Clusters, Numbers

MOST_GROUPS = 8  # in a column that the report splits by unasked
Row = dict[str, Any]


class Opinions:
    """A choice is analysed as the share who chose each option, under the name `item.option`."""

    def __init__(self, run: Run) -> None:
        self.run, self.asked, self._sheets = run, items_of(run), sheets_of(run)
        self.waves = [wave for wave in run.scenario.waves if any(wave in s.waves for s in self._sheets)]
        # People who have heard nobody are independent of each other.
        together = run.scenario.tables or run.turns
        clusters = [each.table if together else each.person.id for each in self._sheets]
        self._clusters = Clusters(clusters, [each.person.weight for each in self._sheets])
        self._held: dict[tuple[str, str], Numbers] = {}

    @cached_property
    def by(self) -> list[str]:
        """The columns that make groups: those named, or else the design's and the card's with few values."""
        scenario, population = self.run.scenario, self.run.scenario.population
        if scenario.questionnaire and scenario.questionnaire.by:
            return scenario.questionnaire.by
        columns = scenario.tables.balance if scenario.tables else []
        if population:
            columns = [*columns, *population.strata, *columns_on(population.card or [])]
        return [each for each in dict.fromkeys(columns) if 1 < len(self._groups(each)) <= MOST_GROUPS]

    def changes(self) -> list[Row]:
        return [row for name in self.asked for row in self._changes(name, np.ones(len(self._sheets)))]

    def groups(self, by: str) -> list[Row]:
        groups = self._groups(by).items()
        return [
            {"item": row["item"], "group": group} | row
            for name in self.asked
            for group, members in groups
            for row in self._changes(name, members)
        ]

    def polarisation(self, by: str) -> list[Row]:
        rows, groups = [], list(self._groups(by).values())
        for name in self.asked if self.waves else ():
            both = self._among(name, self.waves[0], self.waves[-1])
            gaps = {wave: self._gap(name, self._answers(name, wave) * both, groups) for wave in self.waves}
            row = {"item": name} | {wave: float(gap[0]) for wave, gap in gaps.items()}
            rows.append(row | self._change(gaps[self.waves[-1]] - gaps[self.waves[0]], both))
        return rows

    def realism(self, by: str | None = None) -> list[Row]:
        """Simulated, unchanged and real answers, of the people who have all three."""
        rows, groups = [], list(self._groups(by or self.by[0]).values()) if by or self.by else []
        for name, among, (simulated, unchanged, real) in self._compared:
            item, row = self.asked[name], {"item": name, "n": int(np.nansum(among))}
            start = self._answers(name, "before" if "before" in self.waves[:-1] else "known") * among
            found = {
                "distance": self._distance(item, simulated, real),
                "baseline": self._distance(item, unchanged, real),
                "moved": self._mean(np.sign(abs(simulated - start))),
            }
            if "before" in self.waves:
                off = abs(self._answers(name, "before") - self._answers(name, "known")) * among
                found["start_error"] = self._mean(np.sign(off) if item.choices else off)
            if not item.choices:
                found["change"] = self._mean(simulated - start)
            if item.known:
                found["real_moved"] = self._mean(np.sign(abs(real - unchanged)))
                found |= {} if item.choices else {"real_change": self._mean(real - unchanged)}
            for prefix, answers in (("", simulated), ("baseline_", unchanged), ("real_", real)):
                if not item.choices:
                    found[f"{prefix}spread"] = np.sqrt(self._mean((answers - self._mean(answers)[0]) ** 2))
                if groups:
                    found[f"{prefix}gap"] = self._gap(name, answers, groups)
            rows.append(row | {key: float(values[0]) for key, values in found.items()})
        return rows

    def verdicts(self) -> Iterator[str]:
        """One for each scale, since distances on different ones cannot be averaged."""
        kinds: dict[str, list[tuple[Numbers, ...]]] = defaultdict(list)
        for name, among, (simulated, unchanged, real) in self._compared:
            item = self.asked[name]
            kind = "with choices" if item.choices else f"from {item.points[0]} to {item.points[-1]}"
            kind += " whose first answers are simulated too" * (not item.known)
            kinds[kind].append(
                (self._distance(item, simulated, real), self._distance(item, unchanged, real), among)
            )
        for kind, found in kinds.items():
            distance, baseline, among = (np.array(each) for each in zip(*found, strict=True))
            gain = self._clusters.estimate((baseline - distance).mean(axis=0), np.fmax.reduce(among))
            verdict, span = "comes out ahead, but is not shown to do better than", ""
            if round(gain.value, 9) <= 0:
                verdict = "does no better than"
            elif gain.low > 0:
                verdict = "does better than"
            if np.isfinite(gain.low):
                span = f" (95% interval of the gain: {number(gain.low)} to {number(gain.high)})"
            yield (
                f"The simulation {verdict} assuming that nobody changes. Over {counted(len(found), 'item')} "
                f"{kind}, its mean distance from the real later answers is {number(distance[:, 0].mean())}, "
                f"and that of no change is {number(baseline[:, 0].mean())}{span}."
            )

    @cached_property
    def _compared(self) -> list[tuple[str, Numbers, list[Numbers]]]:
        """Without `known` answers, no change means the simulated first ones."""
        found = []
        for name, item in self.asked.items() if self.waves else ():
            waves = (self.waves[-1], "known" if item.known else self.waves[0], "real")
            if np.isfinite(among := self._among(name, *waves)).any():
                found.append((name, among, [self._answers(name, wave) * among for wave in waves]))
        return found

    def _changes(self, name: str, members: Numbers) -> Iterator[Row]:
        if not self.waves:
            return
        first, last = (self._answers(name, wave) * members for wave in (self.waves[0], self.waves[-1]))
        answers = {wave: self._measures(name, self._answers(name, wave) * members) for wave in self.waves}
        for label in answers[self.waves[0]]:
            row: Row = {"item": label, "n": int(np.isfinite(first + last).sum())}
            row |= {wave: float(self._mean(answers[wave][label])[0]) for wave in self.waves}
            change = answers[self.waves[-1]][label] - answers[self.waves[0]][label]
            row |= self._change(self._mean(change), change)
            if self.waves[1:]:
                row["moved"] = float(self._mean(np.sign(abs(last - first)))[0])
            yield row

    def _change(self, statistic: Numbers, among: Numbers) -> Row:
        estimate = self._clusters.estimate(statistic, among)
        return dict(zip(("change", "low", "high"), estimate, strict=True)) if self.waves[1:] else {}

    def _distance(self, item: Item, one: Numbers, other: Numbers) -> Numbers:
        """Wasserstein's on a scale, in its points, and total variation between choices."""
        nobody = one * 0
        if item.choices:
            apart = [((one == at) * 1.0 - (other == at)) / 2 for at in range(len(item.choices))]
        else:
            apart = [(one <= point) * 1.0 - (other <= point) for point in item.points]
        return np.array([abs(self._mean(each + nobody)) for each in apart]).sum(axis=0)

    def _gap(self, name: str, answers: Numbers, groups: list[Numbers]) -> Numbers:
        """How far apart two groups' means are, on average over pairs of people from different groups."""
        if not 0 < len(groups) <= MAX_GROUPS:
            raise InputError(f"a gap needs a column with 1 to {MAX_GROUPS} groups, not {len(groups):,}.")
        sizes = np.array([self._clusters.sums(answers * 0 + members) for members in groups])
        pairs = sizes[:, None] * sizes[None] * (1 - np.eye(len(groups)))[..., None]
        apart = np.zeros(pairs.shape[-1])
        for values in self._measures(name, answers).values():
            means = np.array([self._mean(values * members) for members in groups])
            apart += np.nansum(pairs * abs(means[:, None] - means[None]), axis=(0, 1))
        total = pairs.sum(axis=(0, 1)) * (2 if self.asked[name].choices else 1)
        return apart / np.where(total > 1e-12 * total[0], total, np.nan)

    def _measures(self, name: str, answers: Numbers) -> dict[str, Numbers]:
        if not (choices := self.asked[name].choices):
            return {name: answers}
        return {f"{name}.{choice}": (answers == at) + answers * 0 for at, choice in enumerate(choices)}

    def _answers(self, name: str, wave: str) -> Numbers:
        """A number for each person, or NaN. A choice is its place in the list."""
        if (name, wave) not in self._held:
            places: dict[Any, int] = {choice: at for at, choice in enumerate(self.asked[name].choices)}
            given = (each.waves.get(wave, {}).get(name) for each in self._sheets)
            self._held[name, wave] = np.array([places.get(value, value) for value in given], float)
        return self._held[name, wave]

    def _among(self, name: str, *waves: str) -> Numbers:
        """1 for each who has an answer in all these waves, and NaN for the rest."""
        return np.array([self._answers(name, wave) for wave in waves]).sum(axis=0) * 0 + 1

    def _mean(self, values: Numbers) -> Numbers:
        return self._clusters.means(values)

    def _groups(self, by: str) -> dict[str, Numbers]:
        column = column_called(by, self._sheets[0].person.columns)
        cells = [each.person.columns[column] for each in self._sheets]
        spelt = {cell.casefold(): cell for cell in reversed(cells) if cell and not NOTHING.fullmatch(cell)}
        folded = np.array([cell.casefold() for cell in cells])
        return {spelt[key]: np.where(folded == key, 1, np.nan) for key in sorted(spelt, key=in_order)}
