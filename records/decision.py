"""What a group decided, and how."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from folkmoot.records.base import Record
from folkmoot.records.text import counted

ACCEPT, OBJECT = "accept", "object"
INVALID = "No valid ballot"  # how the reason begins, where a refusal or a fault took the place of a vote

# "ratify" is the answer to a mediated statement; "before" and "after" are polls.
Stage = Literal["final", "ratify", "before", "after"]


class Ballot(Record):
    voter: str
    stage: Stage = "final"
    ranking: list[str] = []  # best first; empty for an abstention
    reason: str = ""  # for the choice, or for the abstention

    @property
    def choice(self) -> str | None:
        return self.ranking[0] if self.ranking else None

    @property
    def failed(self) -> bool:
        return not self.ranking and self.reason.startswith(INVALID)


class Statement(Record):
    kind: Literal["proposal", "candidate", "critique", "revised", "minority"]
    author: str | None = None  # None: the mediator
    text: str
    option: str | None = None  # which of the scenario's options a mediator's statement stands for


class Decision(Record):
    method: str
    outcome: str | None = None  # None for a tied vote, or where no ballot was valid
    tied: list[str] = []
    options: list[str] = []  # what was on the final ballot
    ballots: list[Ballot] = []
    statements: list[Statement] = []
    correct: bool | None = None  # against the scenario's `answer`; a tie is not correct
    polls: list[Ballot] = []
    failures: dict[str, str] = {}  # step: why it gave no statement
    note: str = ""
    after_turn: int | None = None  # set once the discussion has gone on, until it is decided again

    def cast(self, stage: Stage = "final") -> list[Ballot]:
        """The ballots of one stage, abstentions included."""
        return [ballot for ballot in (*self.ballots, *self.polls) if ballot.stage == stage]

    def counts(self, stage: Stage = "final") -> dict[str, int]:
        """First choices, the commonest first."""
        return dict(Counter(ballot.choice for ballot in self.cast(stage) if ballot.choice).most_common())

    def said(self, kind: str) -> list[Statement]:
        return [statement for statement in self.statements if statement.kind == kind]

    @property
    def outdated(self) -> bool:
        return self.after_turn is not None

    @property
    def chosen(self) -> str | None:
        """The option that won, or that a mediated statement stands for."""
        if self.method != "mediated":
            return self.outcome
        latest_first = (each for each in reversed(self.statements) if each.author is None)
        return next((each.option for each in latest_first if each.text == self.outcome), None)

    @property
    def abstentions(self) -> int:
        return sum(not ballot.ranking for ballot in self.ballots)

    @property
    def support(self) -> float | None:
        """The share of valid ballots that put the outcome first, or that accept a mediated statement."""
        if self.outcome is None:
            return None
        mediated = self.method == "mediated"
        counts = self.counts("ratify" if mediated else "final")
        return counts.get(ACCEPT if mediated else self.outcome, 0) / sum(counts.values()) if counts else None

    @property
    def polled(self) -> dict[str, tuple[str, str]]:
        """The choices before and after, of each who answered both polls."""
        before = {ballot.voter: ballot.choice for ballot in self.cast("before") if ballot.choice}
        after = (ballot for ballot in self.cast("after") if ballot.voter in before)
        return {ballot.voter: (before[ballot.voter], ballot.choice) for ballot in after if ballot.choice}

    @property
    def moved(self) -> dict[str, tuple[str, str]]:
        """Those of `polled` whose choice changed."""
        return {voter: (before, after) for voter, (before, after) in self.polled.items() if before != after}

    @property
    def moved_share(self) -> float | None:
        return len(self.moved) / len(self.polled) if self.polled else None

    @property
    def heading(self) -> str:
        """A statement is the outcome however few accept it, so it is never called a decision."""
        if self.method == "mediated":
            accepted = f", accepted by {self._of_all('ratify', ACCEPT)}" if self.cast("ratify") else ""
            heading = f"Mediated statement{accepted}"
        else:
            heading = {"majority": "Decision by majority", "ranked": "Decision by ranked vote"}.get(
                self.method, "Decision"
            )
        return heading + f" (after turn {self.after_turn}, before the run went on)" * self.outdated

    @property
    def summary(self) -> str:
        """How the count went, in words that anyone may read."""
        return " ".join(self._on_the_count()) if self.method != "none" else ""

    def _on_the_count(self) -> Iterator[str]:
        if not (self.options or self.outcome or self.tied or self.ballots):
            yield "There was nothing to vote on."
        elif len(self.options) == 1:
            yield "There was only one option, so no vote between options was held."
        elif self.cast() and not self.counts():
            yield "No ballot was valid."
        elif self.outcome and self.tied:
            yield f"{len(self.tied)} candidates tied, and one was drawn by lot."
        elif self.outcome and self.method != "mediated":
            yield f"First choice of {self._of_all('final', self.outcome)}."
            others = [count for option, count in self.counts().items() if option != self.outcome]
            if self.method == "ranked" and max(others, default=0) >= self.counts().get(self.outcome, 0):
                yield "It won on the voters' later choices."
        if self.method == "mediated" and self.chosen:
            yield f"It settles on: {self.chosen.rstrip('.')}."
        if self.cast("ratify"):
            yield f"Accepted by {self._of_all('ratify', ACCEPT)}."
        last = self.cast("ratify") or self.cast()
        if abstained := sum(not (ballot.ranking or ballot.failed) for ballot in last):
            yield f"{counted(abstained, 'abstention')}."
        if failed := sum(ballot.failed for ballot in last):
            yield f"{counted(failed, 'ballot')} failed."

    def _of_all(self, stage: Stage, choice: str) -> str:
        return f"{self.counts(stage).get(choice, 0)} of {len(self.cast(stage))}"
