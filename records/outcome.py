"""What one run adds to its study's table."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Literal, Self

from folkmoot.records.base import Record
from folkmoot.records.errors import InputError
from folkmoot.records.journal import Journal
from folkmoot.records.run import RUN_FILE, Run
from folkmoot.records.score import Score
from folkmoot.records.text import words
from folkmoot.records.usage import Usage

ALONGSIDE = ("words", "windowed_turns", "cut_off_turns")  # each can fake an effect
BOOKKEEPING = ("run", "status", "error", "simulated", "calls", "cost")


class Outcome(Record):
    """Only a complete run has numbers: a part of one would pass for a short or a poor discussion."""

    status: Literal["complete", "failed", "unfinished"] = "unfinished"
    error: str | None = None
    usage: Usage = Usage()
    alongside: dict[str, int] = {}
    scores: dict[str, float | None] = {}  # such as "dqi.total"

    @classmethod
    def of(cls, run: Run) -> Self:
        if run.status != "complete":
            return cls(status="failed" if run.error else "unfinished", error=run.error, usage=run.usage)
        spoken = [turn for turn in run.turns if turn.kind != "moderator"]
        counts = (
            sum(len(words(turn.text)) for turn in spoken if turn.kind == "speech"),
            sum(turn.sees_from > 1 for turn in spoken),
            sum(turn.truncated for turn in spoken),
        )
        scores = scores_of_the_whole(run.scores) | _of_the_decision(run)
        alongside = dict(zip(ALONGSIDE, counts, strict=True))
        return cls(status="complete", usage=run.usage, alongside=alongside, scores=scores)

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.saved(Run.read(folder), folder) if (folder / RUN_FILE).exists() else cls()
        except InputError as damaged:
            return cls(status="failed", error=str(damaged))

    @classmethod
    def saved(cls, run: Run, folder: Path) -> Self:
        outcome = cls.of(run)
        if run.status != "complete":  # after a kill, the journal knows of calls that the record does not
            outcome.usage = Journal(folder).usage
        return outcome


def _of_the_decision(run: Run) -> dict[str, float | None]:
    if (decision := run.decision) is None:
        return {}
    scores: dict[str, float | None] = {}
    if run.scenario.decision != "none":
        if run.scenario.answer is not None:
            scores["decision.correct"] = decision.correct
        scores["decision.support"] = decision.support
    return scores | ({"decision.moved": decision.moved_share} if run.scenario.poll else {})


def scores_of_the_whole(scores: list[Score]) -> dict[str, float | None]:
    """A number for each dimension: the run's own, or else the mean of all its speakers'."""
    whole: dict[str, list[float | None]] = defaultdict(list)
    parts: dict[str, list[float | None]] = defaultdict(list)
    for score in scores:
        if score.round is None and score.turn is None and score.label is None:
            (whole if score.subject is None else parts)[f"{score.judge}.{score.dimension}"].append(
                score.value
            )
    parts.pop("measures.share_of_floor", None)  # its mean says only how many spoke
    return {
        name: None if None in values else fmean(value or 0 for value in values)
        for name, values in (parts | whole).items()
    }
