"""A study, sorted for reading: its conditions, what went wrong in them, and a typical run of each."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, median

from folkmoot.records.outcome import FAILED_TURNS, Outcome
from folkmoot.records.run import Run
from folkmoot.records.study import RUNS, Slot
from folkmoot.records.turn import Turn
from folkmoot.records.usage import Usage
from folkmoot.reports.panels import HEADLINES, cautions
from folkmoot.reports.public import public_run
from folkmoot.reports.public_study import public_results
from folkmoot.reports.wording import listed, simulated_by
from folkmoot.stats.comparison import Comparison
from folkmoot.stats.layout import Layout
from folkmoot.stats.results import StudyResults

MOST_FEATURED = 3  # where no outcome is primary
MOST_UNFOLDED = 4  # findings of no difference
MOST_SAMPLES = 300
TRANSCRIPTS = 1_200_000  # characters of a page, for all the typical transcripts together
_AROUND_A_TURN = 250  # characters of markup


@dataclass(frozen=True)
class Typical:
    condition: str
    slot: Slot
    run: Run
    turns: list[Turn]  # as many as there is room for


@dataclass
class Gap:
    """One cause of missing scores."""

    first: Slot
    score: str | None  # one that is missing from `first`
    cells: Counter[str] = field(default_factory=Counter)  # how many runs in each


class StudyView:
    def __init__(self, results: StudyResults, public: bool) -> None:
        self.results = public_results(results) if public else results
        self.public = public
        self.record = self.results.record
        self.comparison = self.results.comparison
        self.reflected = self.record.kind == "reflection"
        self.conditions = self.record.conditions

    def name_of(self, condition: tuple[str, ...]) -> str:
        pairs = zip(self.record.factors, condition, strict=True)
        return ", ".join(f"{factor} = {level}" for factor, level in pairs) or "All runs"

    @cached_property
    def provenance(self) -> str:
        if not self.reflected:
            return simulated_by(self.record.models)
        return f"Simulated reflections and ratings, written by {listed(self.record.models)}."

    @cached_property
    def scored(self) -> list[Comparison]:
        outcomes = self.comparison.outcomes if self.comparison else []
        return [outcome for outcome in outcomes if any(group.n for group in outcome.groups)]

    @cached_property
    def findings(self) -> tuple[list[str], list[str]]:
        """Those to show, and those to fold away. A detected difference is never folded."""
        if not self.comparison:
            return ["There are no scores, so nothing was compared."], []
        primary = [outcome for outcome in self.comparison.outcomes if not outcome.exploratory]
        claims = [pair for each in primary for pair in zip(each.claims, each.findings, strict=True)]
        rest = [(claim, sentence) for claim, sentence in claims if not claim.detected]
        if len(rest) <= MOST_UNFOLDED:
            return self.comparison.findings, []
        detected = [sentence for claim, sentence in claims if claim.detected]
        untested = sum(claim.p is None for claim, _ in rest)
        of = f"of the {len(claims)} comparisons on {listed(outcome.score for outcome in primary)}"
        counts = {"No detectable difference in": len(rest) - untested, "No test was possible for": untested}
        sums = [f"{verdict} {'any' if n == len(claims) else n} {of}." for verdict, n in counts.items() if n]
        return detected + sums, [sentence for _, sentence in rest]

    @cached_property
    def featured(self) -> list[Comparison]:
        """Those that get figures: the primary ones, or else what stands out and the judges' main ones."""

        def interest(outcome: Comparison) -> tuple[bool, ...]:
            judge, _, dimension = outcome.score.partition(".")
            main = dimension in HEADLINES.get(judge, ("total", "overall", "mean", "correct"))
            is_finding = any(each.startswith(f"{outcome.score}:") for each in self.findings[0])
            stands_out = any(claim.detected for claim in outcome.claims)
            flat = len({group.mean for group in outcome.groups}) == 1 < len(outcome.groups)
            return not is_finding, not stands_out, flat, not main, judge == "measures"

        primary = [outcome for outcome in self.scored if outcome.score in self.record.primary]
        return primary or sorted(self.scored, key=interest)[:MOST_FEATURED]

    def complete(self, slots: list[Slot]) -> list[Slot]:
        return [slot for slot in slots if self._outcome(slot).status == "complete"]

    def values(self, condition: tuple[str, ...], score: str) -> list[tuple[Slot, float]]:
        found = ((slot, self._outcome(slot).scores.get(score)) for slot in self.conditions[condition])
        return [(slot, value) for slot, value in found if value is not None]

    @cached_property
    def typical(self) -> list[Typical]:
        """Of each condition, the run nearest to its median: on the first outcome, and then on length."""
        if self.reflected and self.public:
            return []
        found = []
        for condition, slots in self.conditions.items():
            if complete := self.complete(slots):
                slot = self._nearest_to_median(condition, complete)
                run = self.read(slot)
                turns = _within(run.turns, TRANSCRIPTS // len(self.conditions))
                name = self.name_of(condition) + " (the first table)" * bool(run.scenario.tables)
                found.append(Typical(name, slot, run, turns))
        return found

    @cached_property
    def samples(self) -> list[Run]:
        """A complete run of each condition and of each scenario, whose settings stand for the others'."""
        complete = self.complete(self.record.slots)
        of_conditions = {self.record.condition_of(slot.levels): slot for slot in complete}
        of_scenarios = list({slot.scenario: slot for slot in complete}.values())[:MOST_SAMPLES]
        slots = {slot.run: slot for slot in (*of_conditions.values(), *of_scenarios)}
        return [self.read(slot) for slot in slots.values()]

    @cached_property
    def cautions(self) -> list[str]:
        of_judges = cautions([judging for run in self.samples for judging in run.judgings])
        return [*filter(None, [self.results.failed_turns]), *of_judges]

    @cached_property
    def tally(self) -> Layout:
        rows = []
        for condition, slots in self.conditions.items():
            outcomes = [self._outcome(slot) for slot in slots]
            states = Counter(outcome.status for outcome in outcomes)
            missing = sum(len(self._missing(outcome)) for outcome in outcomes)
            counts = (len(slots), states["complete"], states["failed"], states["unfinished"], missing)
            rows.append([*(condition or ["all"]), *(f"{count:,}" for count in counts)])
        factors = list(self.record.factors) or ["condition"]
        columns = [*factors, "runs", "complete", "failed", "unfinished", "missing scores"]
        return Layout("Runs by condition", columns, rows, len(factors))

    @cached_property
    def accuracy(self) -> list[Layout]:
        """Accuracy beside its cost, if the runs have a right answer."""
        rows = []
        for condition, slots in self.conditions.items():
            if right := [value for _, value in self.values(condition, "decision.correct")]:
                used = sum(runs := [self._outcome(slot).usage for slot in self.complete(slots)], Usage())
                means = [f"{n / len(runs):,.1f}" for n in (used.calls, used.input_tokens, used.output_tokens)]
                means.append("unknown" if used.cost is None else f"${used.cost / len(runs):,.5f}")
                rows.append([", ".join(condition) or "all", f"{len(right):,}", f"{fmean(right):.1%}", *means])
        columns = ["condition", "answered", "accuracy", "calls", "tokens in", "tokens out", "cost"]
        return [Layout("Accuracy, and the mean cost of a run", columns, rows)] if rows else []

    @cached_property
    def gaps(self) -> dict[str, Gap]:
        """By cause, the commonest first."""
        gaps: dict[str, Gap] = {}
        for slot in self.record.slots:
            outcome = self._outcome(slot)
            causes: dict[str, str | None] = dict.fromkeys(outcome.unscored)
            if outcome.alongside.get(FAILED_TURNS):
                causes["Some turns failed."] = None
            if outcome.status == "failed":
                causes[f"Failed. {outcome.error or ''}".strip()] = None
            elif missing := self._missing(outcome):
                more = [f"{len(missing) - 5} more"] if len(missing) > 6 else missing[5:]
                causes[f"Missing {listed(missing[:5] + more)}."] = missing[0]
            for cause, score in causes.items():
                cell = " / ".join([slot.scenario, *self.record.condition_of(slot.levels)])
                gaps.setdefault(cause, Gap(slot, score)).cells[cell] += 1
        return dict(sorted(gaps.items(), key=lambda gap: -gap[1].cells.total()))

    def reason_for(self, gap: Gap) -> str:
        """What the first run's own record says of its missing score."""
        scores = self.read(gap.first).scores if gap.score else []
        missing = (s for s in scores if s.value is None and f"{s.judge}.{s.dimension}" == gap.score)
        return next((score.reason for score in missing), "")

    def _outcome(self, slot: Slot) -> Outcome:
        return self.results.outcomes[slot.run]

    def _missing(self, outcome: Outcome) -> list[str]:
        names = self.results.score_names if outcome.status == "complete" else []
        return [name for name in names if outcome.scores.get(name) is None]

    def _nearest_to_median(self, condition: tuple[str, ...], slots: list[Slot]) -> Slot:
        score = self.featured[0].score if self.featured else ""
        middle = median([value for _, value in self.values(condition, score)] or [0])
        length = median(self._outcome(slot).alongside.get("words", 0) for slot in slots)

        def distance(slot: Slot) -> tuple[float, float]:
            outcome = self._outcome(slot)
            value = outcome.scores.get(score)
            off = float("inf") if value is None else abs(value - middle)
            return round(off, 9), abs(outcome.alongside.get("words", 0) - length)

        return min(slots, key=distance)

    def read(self, slot: Slot) -> Run:
        """The run, as this report may show it."""
        run = Run.read(self.results.folder / RUNS / slot.run)
        if first := next(iter(run.tables.values()), None):  # it stands for the assembly
            run = first.model_copy(update={"scenario": run.scenario})
        run = self.results.as_tabled(slot, run)
        return public_run(run) if self.public else run


def _within(turns: list[Turn], room: int) -> list[Turn]:
    for count, turn in enumerate(turns):
        if (room := room - len(turn.text) - _AROUND_A_TURN) < 0:
            return turns[: max(count, 1)]
    return turns
