"""What a group decided, and how."""

from typing import Literal

from folkmoot.records.base import Record


class Ballot(Record):
    voter: str
    stage: str = "final"
    ranking: list[str] = []  # best first; empty for an abstention
    reason: str = ""


class Statement(Record):
    kind: Literal["candidate", "critique", "revised", "minority"]
    author: str | None = None  # None: the mediator
    text: str


class Decision(Record):
    method: str
    outcome: str | None  # None for a tie, or where no ballot was valid
    tied: list[str] = []
    options: list[str] = []
    ballots: list[Ballot] = []
    statements: list[Statement] = []
    correct: bool | None = None  # against the scenario's `answer`
    polls: list[Ballot] = []  # private, at the stages "before" and "after"
    note: str = ""
