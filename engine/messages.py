"""Laying a view out as chat messages: shared text first, private text last."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import groupby
from typing import TYPE_CHECKING

from folkmoot.engine.visibility import View, Visibility
from folkmoot.models.caller import Message
from folkmoot.prompts.shared_text import SharedText
from folkmoot.prompts.templates import Templates, quoted
from folkmoot.records.facts import FULLY, unsaid
from folkmoot.records.language import language_name
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import PublicTurn

if TYPE_CHECKING:
    from folkmoot.memory.sources import Source

Parts = list[tuple[str, str]]  # a role and its text
_SHARED_KEYS = {"topic", "situation", "options", "relationship", "rules", "max_sentences"}


@lru_cache(maxsize=8192)
def line(label: str, kind: str, text: str) -> str:
    """A turn as a prompt shows it."""
    return f"{label}{'' if kind in ('speech', 'moderator') else f' ({kind})'}: {quoted(text)}".rstrip()


class Prompter:
    def __init__(self, scenario: Scenario, templates: Templates, visibility: Visibility) -> None:
        self._scenario = scenario
        self._render = templates.render
        shared = scenario.model_dump(include=_SHARED_KEYS)
        self._setting = SharedText.of([self._render("persona/setting", roster=visibility.roster, **shared)])
        language = language_name(scenario.language)
        self._language = self._render("persona/language", language=language) if language else ""
        self._headings = {cut: self._render("persona/heading", cut=cut) for cut in (False, True)}

    def messages(self, view: View, start: int, task: str, briefings: Sequence[Source] = ()) -> list[Message]:
        """The prompt for one call, with the view's turns from index `start` on."""
        mirrored = self._scenario.perspective == "mirrored" and view.me
        shared, own = (self._briefing(briefings, private) for private in (False, True))
        parts = [
            ("system", self._setting),
            ("system", SharedText.of([shared])),
            *(self._mirrored if mirrored else self._shared)(view, start, own, task),
            ("user", self._language),
        ]
        # Many chat templates demand that roles alternate.
        return [
            {
                "role": role,
                "content": reduce(lambda joined, text: joined + "\n\n" + text, (text for _, text in run)),
            }
            for role, run in groupby((part for part in parts if part[1]), key=lambda part: part[0])
        ]

    def _briefing(self, briefings: Sequence[Source], private: bool) -> str:
        documents = [each for each in briefings if bool(each.owners) == private]
        return self._render("persona/briefing", documents=documents, private=private) if documents else ""

    def _shared(self, view: View, start: int, briefing: str, task: str) -> Parts:
        lines = [line(view.label(turn.speaker), turn.kind, turn.text) for turn in _said(view, start)]
        transcript = SharedText.of(
            [self._headings[start > 0], *(f"\n{each}" for each in lines)] if lines else []
        )
        card = self._card(view, task, view.turns[start:])
        return [("user", transcript), ("user", briefing), ("user", card), ("user", task)]

    def _mirrored(self, view: View, start: int, briefing: str, task: str) -> Parts:
        history = [_as_message(view, turn) for turn in _said(view, start)]
        if not history or history[0][0] == "assistant":
            history.insert(0, ("user", self._render("persona/opening", moment="cut" if start else "start")))
        if history[-1][0] == "assistant" and not task:
            task = self._render("persona/opening", moment="again")
        card = self._card(view)
        lasting = [
            (role, SharedText.of([text])) for role, text in [("system", briefing), ("system", card), *history]
        ]
        return [*lasting, ("user", card if self._scenario.remind else ""), ("user", task)]

    def _card(self, view: View, task: str = "", shown: Sequence[PublicTurn] = ()) -> str:
        me = view.me
        if not me:
            return ""
        if guided := self._scenario.guidance:  # a model says again whatever its card still holds
            own = [turn for turn in shown if view.label(turn.speaker) == view.label(me.name)]
            me = me.model_copy(update={"knows": unsaid(me, own, self._scenario, FULLY)})
        return self._render("persona/card", me=me, label=view.label(me.name), task=task, guided=guided)


def _said(view: View, start: int) -> list[PublicTurn]:
    return [turn for turn in view.turns[start:] if not turn.failed]


def _as_message(view: View, turn: PublicTurn) -> tuple[str, str]:
    label = view.label(turn.speaker)
    if view.me and label == view.label(view.me.name):
        return "assistant", quoted(
            turn.text
        ) if turn.kind == "speech" else f"({turn.kind}) {quoted(turn.text)}"
    return "user", line(label, turn.kind, turn.text)
