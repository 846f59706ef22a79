"""Asking a real person, through LangGraph's `interrupt`."""

from collections.abc import Callable
from itertools import count
from typing import TypedDict, TypeVar

from folkmoot.records.journal import Call, Journal

T = TypeVar("T")


class Question(TypedDict):
    """The value of an interrupt. Resume with the person's answer, as text."""

    to: str
    text: str
    place: str


def ask_person(journal: Journal, place: str, to: str, text: str, read: Callable[[str], T]) -> T:
    """What `read` makes of the person's answer. While it raises ValueError, they are asked again."""
    from langgraph.types import interrupt

    fault = ""
    for attempt in count(1):
        question = Question(to=to, text=f"{fault}\n{text}".strip(), place=f"{place}/{attempt}")
        answered = journal.find(question["place"], _request(question))
        try:
            return read((answered.reply if answered else str(interrupt(question))).strip())
        except ValueError as error:
            fault = str(error)
    raise AssertionError("unreachable")


def note_answer(journal: Journal, question: Question, answer: str) -> None:
    """Journal an answer, which is how a run without a checkpointer gets past its interrupt."""
    journal.add(Call(place=question["place"], request=_request(question), reply=answer, model="human"))


def _request(question: Question) -> dict[str, str]:
    return {"to": question["to"], "question": question["text"]}
