"""Laying a view out as chat messages: shared text first, private text last."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from folkmoot.models.caller import Message
from folkmoot.nodes.view import View
from folkmoot.prompts.templates import Templates, quoted
from folkmoot.records.scenario import Scenario
from folkmoot.records.turn import PublicTurn


@lru_cache(maxsize=8192)
def line(label: str, kind: str, text: str) -> str:
    """A turn as a prompt shows it."""
    return f"{label}{'' if kind in ('speech', 'moderator') else f' ({kind})'}: {quoted(text)}".rstrip()


def build_messages(
    scenario: Scenario, templates: Templates, view: View, start: int, task: str
) -> list[Message]:
    """The prompt for one call, with the view's turns from index `start` on."""
    setting = templates.render(
        "persona/setting",
        topic=scenario.topic,
        situation=scenario.situation,
        options=scenario.options,
        roster=view.roster,
        relationship=scenario.relationship,
        rules=scenario.rules,
        max_sentences=scenario.max_sentences,
    )
    shown, me = view.turns[start:], view.me
    if scenario.perspective == "mirrored" and me:
        card = templates.render("persona/card", me=me, label=view.label(me.name))
        history = _mirrored(view, me.name, shown)
        if not history or history[0][0] == "assistant":
            history.insert(
                0, ("user", templates.render("persona/opening", moment="cut" if start else "start"))
            )
        if history[-1][0] == "assistant" and not task:
            history.append(("user", templates.render("persona/opening", moment="again")))
        parts = [("system", setting), ("system", card), *history, ("user", card if scenario.remind else "")]
    else:
        card = templates.render("persona/card", me=me, label=view.label(me.name), task=task) if me else ""
        lines = [line(view.label(turn.speaker), turn.kind, turn.text) for turn in shown]
        transcript = "\n".join([templates.render("persona/heading", cut=start > 0), *lines]) if lines else ""
        parts = [("system", setting), ("user", transcript), ("user", card)]
    parts = [(role, text) for role, text in [*parts, ("user", task)] if text]
    # Many chat templates demand that roles alternate.
    return [
        {"role": role, "content": "\n\n".join(text for _, text in run)}
        for role, run in groupby(parts, key=lambda part: part[0])
    ]


def _mirrored(view: View, name: str, turns: Sequence[PublicTurn]) -> list[tuple[str, str]]:
    return [
        ("assistant", quoted(turn.text) if turn.kind == "speech" else f"({turn.kind}) {quoted(turn.text)}")
        if turn.speaker == name
        else ("user", line(view.label(turn.speaker), turn.kind, turn.text))
        for turn in turns
    ]
