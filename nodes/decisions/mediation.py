"""A mediated statement: candidates, critique of the winner, a revision, and who still objects."""

from typing import Any, Literal

from pydantic import BaseModel, create_model

from folkmoot.engine.participants import AnswerForm
from folkmoot.engine.together import together
from folkmoot.engine.turn_context import TurnContext
from folkmoot.models.errors import NoAnswer
from folkmoot.nodes.decisions.ballots import Vote, ballots_of, or_abstaining
from folkmoot.nodes.decisions.context import DecisionContext, task_for
from folkmoot.nodes.decisions.voting import distinct
from folkmoot.records.decision import ACCEPT, OBJECT, Decision, Statement

CANDIDATES = 3


class Response(BaseModel):
    reason: str
    verdict: Literal["accept", "object"]


async def draft(decision: Decision, context: DecisionContext) -> None:
    drafts = await together(
        _write(decision, context, "candidate", f"candidate/{number}", "proposal", number=number)
        for number in range(1, CANDIDATES + 1)
    )
    candidates = distinct(each for each in drafts if each)
    decision.statements += candidates
    decision.options = [candidate.text for candidate in candidates]
    decision.failures = dict(sorted(decision.failures.items()))  # they came in as the calls ended


async def critique(decision: Decision, context: DecisionContext) -> None:
    # Any of the tied will do as a starting point, since it is revised and put to everyone again.
    decision.outcome = decision.outcome or context.shuffled(decision.tied, "tie")[0]
    critiques, failures = await context.statements("critique", statement=decision.outcome)
    decision.statements += critiques
    decision.failures |= failures


async def revise(decision: Decision, context: DecisionContext) -> None:
    if decision.said("critique") and (
        revised := await _write(decision, context, "revised", "revised", "critique")
    ):
        decision.statements.append(revised)
        decision.outcome = revised.text


async def ratify(decision: Decision, context: DecisionContext) -> None:
    form = AnswerForm[Response, Vote](
        Response, lambda said: ([said.verdict], said.reason.strip()), or_abstaining(_typed), 200
    )

    async def respond(turn: TurnContext) -> Vote:
        task = await task_for(turn, "decision/ratify", statement=decision.outcome)
        return await turn.participant.choose(task, "ratify", form)

    ballots = ballots_of(await context.ask_each(respond), "ratify")
    decision.ballots += ballots
    decision.statements += [
        Statement(kind="minority", author=ballot.voter, text=ballot.reason)
        for ballot in ballots
        if ballot.choice == OBJECT
    ]


def _typed(answer: str) -> Vote:
    verdict, _, reason = (part.strip() for part in answer.partition(":"))
    verdict = {"yes": ACCEPT, "no": OBJECT}.get(verdict.lower(), verdict.lower())
    if verdict != ACCEPT and not (verdict == OBJECT and reason):
        raise ValueError('Type "accept", or "object:" and your reason.')
    return [verdict], reason


async def _write(
    decision: Decision, context: DecisionContext, kind: Any, step: str, sources: str, **values: Any
) -> Statement | None:
    """The mediator's statement, from the members' statements of the kind `sources`, unsigned."""
    participant, options = context.mediator, context.scenario.options
    texts = context.shuffled([each.text for each in decision.said(sources)], step)
    task = participant.render(
        f"decision/{kind}", texts=texts, statement=decision.outcome, options=options, **values
    )
    try:
        if not options:
            return Statement(kind=kind, text=(await participant.say(task, step)).text)
        option: Any = Literal[tuple(options)]
        form: Any = create_model("GroupStatement", option=option, statement=str)
        written: Any = await participant.ask(task, form, step, check=_says_something)
        return Statement(kind=kind, text=written.statement.strip(), option=written.option)
    except NoAnswer as error:
        decision.failures[step] = str(error)
        return None


def _says_something(written: Any) -> None:
    if not written.statement.strip():
        raise ValueError("the statement is empty")
