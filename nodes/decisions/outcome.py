"""Scoring a decision, and summing it up."""

from collections.abc import Iterator

from folkmoot.nodes.decisions.context import DecisionContext
from folkmoot.records.decision import ACCEPT, Decision
from folkmoot.records.text import counted


async def conclude(decision: Decision, context: DecisionContext) -> None:
    answer = context.scenario.answer
    if answer is not None and (decision.outcome or decision.tied):
        decision.correct = decision.chosen == answer
    decision.note = " ".join(_remarks(decision, answer))


def _remarks(decision: Decision, answer: str | None) -> Iterator[str]:
    if decision.method != "none":
        yield from _on_the_count(decision)
    if decision.abstentions:
        yield f"{counted(decision.abstentions, 'abstention')}."
    if decision.failures:
        step, reason = next(iter(decision.failures.items()))
        yield f"{counted(len(decision.failures), 'step')} gave nothing ({step}: {reason})."
    if answer and decision.correct is not None:
        yield "That is the right answer." if decision.correct else f"The right answer: {answer.rstrip('.')}."
    if decision.polled:
        yield f"In the poll, {len(decision.moved)} of {len(decision.polled)} moved."


def _on_the_count(decision: Decision) -> Iterator[str]:
    counts = decision.counts()
    if not decision.options:
        yield "There was nothing to vote on."
    elif len(decision.options) == 1:
        yield "There was only one option, so no vote between options was held."
    elif not counts:
        yield "No ballot was valid."
    elif decision.outcome and decision.tied:
        yield f"{len(decision.tied)} candidates tied, and one was drawn by lot."
    elif decision.outcome and decision.method != "mediated":
        yield f"First choice of {counts.get(decision.outcome, 0)} of {sum(counts.values())}."
    if decision.method == "mediated" and decision.chosen:
        yield f"It settles on: {decision.chosen.rstrip('.')}."
    if responses := decision.counts("ratify"):
        yield f"Accepted by {responses.get(ACCEPT, 0)} of {sum(responses.values())}."
