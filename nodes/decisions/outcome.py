"""Scoring a decision, and summing it up."""

from collections.abc import Iterator

from folkmoot.nodes.decisions.context import DecisionContext
from folkmoot.records.decision import Decision
from folkmoot.records.text import counted


async def conclude(decision: Decision, context: DecisionContext) -> None:
    if context.scenario.answer is not None and (decision.outcome or decision.tied):
        decision.correct = context.scenario.is_right(decision.chosen)
    decision.note = " ".join(_remarks(decision, context))


def _remarks(decision: Decision, context: DecisionContext) -> Iterator[str]:
    answer = context.scenario.answer
    if decision.summary:
        yield decision.summary
    if decision.failures:
        step, reason = next(iter(decision.failures.items()))
        yield f"{counted(len(decision.failures), 'step')} gave nothing ({step}: {reason})."
    if answer and decision.correct is not None:
        yield "That is the right answer." if decision.correct else f"The right answer: {answer.rstrip('.')}."
    before = decision.counts("before")
    unknown = sum(ballot.failed for ballot in decision.cast("before"))
    right = before.pop(next(filter(context.scenario.is_right, before), ""), 0)
    if right > max(before.values(), default=0) + unknown:
        yield (
            f"The first poll was already right ({right} of {len(decision.cast('before'))}), "
            "so this shows nothing about the discussion."
        )
    if decision.polled:
        yield f"In the poll, {len(decision.moved)} of {len(decision.polled)} moved."
