"""What one run adds to its study's table."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Literal, Self

from folkmoot.records.base import Record
from folkmoot.records.errors import InputError
from folkmoot.records.journal import Journal
from folkmoot.records.responses import item_outcomes, sheets_of
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.score import Judging, Score
from folkmoot.records.text import words
from folkmoot.records.turn import Turn
from folkmoot.records.usage import Usage

FAILED_TURNS = "failed_turns"
# What no finding may pass over, and what it calls each.
MISHAPS = {FAILED_TURNS: "failed turns", "failed_steps": "failed ballots or other steps", "capped": "caps"}
ALONGSIDE = ("words", "windowed_turns", "cut_off_turns", *MISHAPS)  # each can fake an effect
TIE_IS_A_SHARE = "decision.correct"
SHARES = (TIE_IS_A_SHARE, "decision.support", "decision.moved", "measures.facts_said", "stance.shifted")
BOOKKEEPING = ("run", "status", "error", "simulated", "calls", "cost")


class Outcome(Record):
    """Only a complete run has numbers: a part of one would pass for a short or a poor discussion."""

    status: Literal["complete", "failed", "unfinished"] = "unfinished"
    error: str | None = None
    usage: Usage = Usage()
    alongside: dict[str, int] = {}
    scores: dict[str, float | None] = {}  # such as "dqi.total"
    scales: dict[str, tuple[float, float]] = {}  # of the scores whose judge states one
    unscored: list[str] = []  # why a judge gave no scores at all
    judgings: list[Judging] = []
    served: dict[str, str] = {}
    asked: bool = False  # it had a questionnaire
    left_out: list[str] = []  # judges whose scores of this run are unlike those of the others

    @classmethod
    def of(cls, run: Run) -> Self:
        if run.status != "complete":
            return cls(status="failed" if run.error else "unfinished", error=run.error, usage=run.usage)
        of_items = item_outcomes(run, sheets_of(run)) if run.scenario.questionnaire else {}
        if run.tables:
            return cls._of_tables(run, of_items)
        spoken = [turn for turn in run.turns if turn.kind != "moderator"]
        counts = (
            sum(len(words(turn.text)) for turn in spoken if turn.kind == "speech"),
            sum(turn.sees_from > 1 for turn in spoken),
            sum(turn.truncated for turn in spoken),
            sum(turn.failed for turn in spoken),
            _failed_steps(run),
            int(run.ended_by in ("max_calls", "max_cost")),
        )
        run = last_judged(run)
        unfit = [f"{each.judge}: {each.note}" for each in run.judgings if each.check == "failed"]
        return cls(
            status="complete",
            usage=run.usage,
            alongside=dict(zip(ALONGSIDE, counts, strict=True)),
            scores=scores_of_the_whole(run.scores) | _of_the_decision(run) | of_items,
            scales={f"{each.judge}.{each.dimension}": each.scale for each in run.scores if each.scale},
            unscored=unfit + [f"{each.judge}: {each.shortfall}" for each in run.judgings if each.shortfall],
            judgings=run.judgings,
            served=run.served,
            asked=bool(of_items),
        )

    @classmethod
    def _of_tables(cls, run: Run, of_items: dict[str, float | None]) -> Self:
        """Counts add up. A score is the mean of the tables that have it."""
        tables = [cls.of(table) for table in run.tables.values()]
        scores: dict[str, float | None] = {}
        for name in dict.fromkeys(name for table in tables for name in table.scores):
            had = [value for table in tables if (value := table.scores.get(name)) is not None]
            scores[name] = fmean(had) if had else None
        whole = {
            "usage": run.usage,
            "alongside": {key: sum(table.alongside[key] for table in tables) for key in ALONGSIDE},
            "scores": scores | of_items,
            "unscored": list(dict.fromkeys(why for table in tables for why in table.unscored)),
            "served": run.served,
        }
        return tables[0].model_copy(update=whole)

    @classmethod
    def read(cls, folder: Path, *, reflected: bool = False) -> Self:
        if not (folder / RUN_FILE).exists():
            return cls()
        try:
            run = Run.read(folder)
            return cls.of(dialogue_of(run) if reflected else run).with_journal(folder)
        except InputError as damaged:
            return cls(status="failed", error=str(damaged)).with_journal(folder)

    def with_journal(self, folder: Path) -> Self:
        """After a kill, the journal knows of calls that the record does not. After damage, of fewer."""
        if self.status == "complete":
            return self
        (journal := Journal(folder)).catch_up(self.usage)
        return self.model_copy(update={"usage": journal.usage})


def _failed_steps(run: Run) -> int:
    """Reasoning, reviews, redrafts, statements, ballots and items that gave nothing."""
    count = sum(len(turn.failures) - turn.failed for turn in run.turns)
    count += sum(len(each.failures) for each in run.answers)
    if decision := run.decision:
        count += len(decision.failures) + sum(each.failed for each in (*decision.ballots, *decision.polls))
    return count


def last_judged(run: Run) -> Run:
    """A record keeps what earlier judge models made of it, which a study must not mix in."""
    own = (None, run.scenario.judge_model)
    scores = [score for score in run.scores if score.model in own]
    judgings = [judging for judging in run.judgings if judging.model in own]
    return run.model_copy(update={"scores": scores, "judgings": judgings})


def dialogue_of(run: Run) -> Run:
    """A reflection study's run as its tables see it: the exchanges are the turns, the ratings the scores."""
    reflection = run.reflections[0]
    turns: list[Turn] = []
    for number, each in enumerate(reflection.exchanges, 1):
        for speaker, text in (("Guide", each.question), (reflection.speaker, each.answer)):
            if text:
                turns.append(Turn(id=len(turns) + 1, round=number, speaker=speaker, text=text))
    scores = list(reflection.ratings)
    if scores:
        mean: dict[str, object] = {
            "dimension": "mean",
            "value": reflection.mean,
            "reason": "The mean of the ratings.",
            "turns": [],
        }
        scores.insert(0, scores[0].model_copy(update=mean))
    judging = Judging(
        judge="reflection", model=reflection.rater, check=reflection.check, note=reflection.note
    )
    scenario = run.scenario.model_copy(update={"judge_model": reflection.rater})
    seen = {"scenario": scenario, "turns": turns, "scores": scores, "judgings": [judging], "decision": None}
    return run.model_copy(update=seen)


def _of_the_decision(run: Run) -> dict[str, float | None]:
    if (decision := run.decision) is None:
        return {}
    scores: dict[str, float | None] = {}
    if run.scenario.decision != "none":
        correct: float | None = decision.correct
        support = decision.support
        if decision.tied and decision.outcome is None:
            # As if drawn by lot, since only a group can tie, and it would otherwise lose to any single voter.
            correct = fmean(map(run.scenario.is_right, decision.tied))
            counts = decision.counts()
            support = fmean(counts.get(option, 0) for option in decision.tied) / sum(counts.values())
        if run.scenario.answer is not None:
            scores["decision.correct"] = correct
        scores["decision.support"] = support
        scores["decision.tied"] = bool(decision.tied) if decision.outcome or decision.tied else None
    return scores | ({"decision.moved": decision.moved_share} if run.scenario.poll else {})


def scores_of_the_whole(scores: list[Score]) -> dict[str, float | None]:
    """A number for each dimension: the run's own, or else the mean of all its speakers'."""
    whole: dict[str, list[float | None]] = defaultdict(list)
    parts: dict[str, list[float | None]] = defaultdict(list)
    for score in scores:
        if score.round is None and score.turn is None and score.label is None:
            held = whole if score.subject is None else parts
            held[f"{score.judge}.{score.dimension}"].append(score.value)
    parts.pop("measures.share_of_floor", None)  # its mean says only how many spoke
    return {
        name: None if None in values else fmean(value or 0 for value in values)
        for name, values in (parts | whole).items()
    }
