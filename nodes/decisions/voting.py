"""The steps that every decision shares: proposals, the options, the polls and the vote."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import Field, create_model

from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.decisions.ballots import take_ballots
from folkmoot.nodes.decisions.context import DecisionContext
from folkmoot.nodes.decisions.counting import plurality, schulze
from folkmoot.nodes.questionnaires import take_poll
from folkmoot.records.decision import Decision, Statement
from folkmoot.records.text import same_answer, words

SHORTLIST = 5


async def propose(decision: Decision, context: DecisionContext) -> None:
    decision.statements, decision.failures = await context.statements("proposal")


async def shortlist(decision: Decision, context: DecisionContext) -> None:
    """The moderator's model drops proposals that say the same, which would split a vote. It rewrites none."""
    proposals = context.shuffled([each.text for each in distinct(decision.said("proposal"))], "proposals")
    decision.options = proposals[:SHORTLIST]
    if len(proposals) <= 2:
        return
    number: Any = Literal[tuple(range(1, len(proposals) + 1))]
    form: Any = create_model("Shortlist", keep=(list[number], Field(min_length=2, max_length=SHORTLIST)))
    task = context.mediator.render("decision/shortlist", proposals=proposals, most=SHORTLIST)

    def at_least_two(answer: Any) -> None:
        if len(set(answer.keep)) < 2:
            raise ValueError("keep at least two different proposals")

    try:
        answer: Any = await context.mediator.ask(task, form, "shortlist", check=at_least_two)
        decision.options = [proposals[kept - 1] for kept in sorted(set(answer.keep))]
    except NoAnswer as error:
        decision.failures["shortlist"] = str(error)


async def poll(decision: Decision, context: DecisionContext) -> None:
    options = context.scenario.options or decision.options
    if len(options) > 1 or decision.method == "reasoned":
        before = decision.polls or await take_poll(context, "before", options)
        decision.polls = before + await take_poll(context, "after", options)


async def vote(decision: Decision, context: DecisionContext) -> None:
    winners = decision.options
    if len(winners) > 1 or decision.method == "reasoned":
        ranked = decision.method not in ("majority", "reasoned")
        for sample in range(context.scenario.samples):
            decision.ballots += await take_ballots(context, winners, ranked=ranked, sample=sample)
        options = list(decision.options)
        # Written answers that say the same take the first one's spelling, and so count together.
        for ballot in () if decision.options else (*decision.ballots, *decision.polls):
            options += [said for said in ballot.ranking if not any(same_answer(x, said) for x in options)]
            ballot.ranking = [next(x for x in options if same_answer(x, said)) for said in ballot.ranking]
        rankings = [ballot.ranking for ballot in decision.ballots if ballot.ranking]
        winners = (schulze if ranked else plurality)(options, rankings) if rankings else []
    if len(winners) == 1:
        decision.outcome = winners[0]
    else:
        decision.tied = winners


def distinct(statements: Iterable[Statement]) -> list[Statement]:
    """Without those that differ from an earlier one only in case and punctuation."""
    first: dict[tuple[str, ...], Statement] = {}
    for statement in statements:
        first.setdefault(tuple(words(statement.text)), statement)
    return list(first.values())
