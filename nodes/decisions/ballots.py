"""Secret ballots. Each voter sees the options in an order of their own."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, create_model

from folkmoot.engine.participants import AnswerForm
from folkmoot.engine.people import pick
from folkmoot.engine.turn_context import TurnContext
from folkmoot.nodes.decisions.context import DecisionContext, Failed, task_for
from folkmoot.records.decision import INVALID, Ballot, Stage
from folkmoot.records.questionnaire import NO_OPINION
from folkmoot.records.text import LONGEST_ANSWER, estimate_tokens

LONGEST_NAME = 60  # characters: a longer option is voted for by its number
_REASON_TOKENS = 150
_LENIENT = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

Vote = tuple[list[str], str]  # the ranking, and the reason


async def take_ballots(
    context: DecisionContext, options: Sequence[str], *, ranked: bool = False, sample: int = 0
) -> list[Ballot]:
    """Each `sample` has a place, and so a seed, of its own."""
    step = f"final/{sample}" if sample else "final"
    votes = await context.ask_each(lambda turn: vote(context, turn, "final", step, options, ranked=ranked))
    return ballots_of(votes, "final")


async def vote(
    context: DecisionContext,
    turn: TurnContext,
    stage: str,
    step: str,
    options: Sequence[str],
    *,
    ranked: bool = False,
    **asked: Any,
) -> Vote:
    """On the scenario's own question, unless an `item` is `asked`. Without options, they write an answer."""
    question = context.scenario.topic if context.scenario.decision == "reasoned" and not asked else ""
    # The same order at every stage, or order bias would pass for a change of mind.
    paper = context.shuffled(options, turn.participant.label)
    paper += [NO_OPINION] if asked and asked["item"].no_opinion and NO_OPINION not in paper else []
    by_number = max(map(len, paper), default=0) > LONGEST_NAME
    numbered = by_number or (turn.me.human and not any(option.isdecimal() for option in paper))
    layout = {"paper": paper, "ranked": ranked, "numbered": numbered, "question": question}
    template = "questionnaire/choice" if asked else "decision/ballot"
    task = await task_for(turn, template, asked["item"].text if asked else "", stage=stage, **layout, **asked)
    marks = {str(number) if by_number else option: option for number, option in enumerate(paper, 1)}

    def read(marked: Any) -> Vote:
        chosen = marked.ranking if ranked else [marked.choice]
        return [marks.get(mark, mark) for mark in dict.fromkeys(chosen)], marked.reason.strip()

    room = _REASON_TOKENS + sum(2 * estimate_tokens(mark) + 4 for mark in marks)
    typed = or_abstaining(lambda answer: _read(answer, paper, ranked))
    form = AnswerForm(_ballot_form(tuple(marks), ranked, bool(question)), read, typed, room)
    return await turn.participant.choose(task, step, form)


def or_abstaining(typed: Callable[[str], Vote]) -> Callable[[str], Vote]:
    """Whoever types a vote may always abstain."""
    return lambda answer: ([], "Chose to abstain.") if answer.lower() == "/abstain" else typed(answer)


def ballots_of(votes: dict[str, Vote | Failed], stage: Stage) -> list[Ballot]:
    """A failed vote is an abstention, with its reason."""
    return [
        Ballot(voter=voter, stage=stage, reason=f"{INVALID}: {vote.reason}.")
        if isinstance(vote, Failed)
        else Ballot(voter=voter, stage=stage, ranking=vote[0], reason=vote[1])
        for voter, vote in votes.items()
    ]


def _read(answer: str, paper: list[str], ranked: bool) -> Vote:
    ranking = pick(answer, paper) if paper else [answer] if answer else []
    if len(ranking) > 1 and not ranked:
        raise ValueError("Choose only one.")
    return ranking, ""


@lru_cache(maxsize=256)
def _ballot_form(marks: tuple[str, ...], ranked: bool, reasoned: bool) -> Any:
    """The choice comes first. After a reason, a small model marks whichever option it has argued against."""
    mark: Any = Literal[marks] if marks else Annotated[str, Field(min_length=1, max_length=LONGEST_ANSWER)]
    if reasoned:  # but the answer to a problem has to be worked out
        return create_model("Solution", __config__=_LENIENT, reason=str, choice=(mark, Field(alias="answer")))
    if ranked:
        whole = Field(min_length=len(marks), max_length=len(marks))
        return create_model("Ranking", ranking=(list[mark], whole), reason=str)
    return create_model("Vote", choice=mark, reason=str)
