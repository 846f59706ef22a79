"""The terminal's view of a reflection."""

import sys
from collections.abc import Iterator

from folkmoot.cli.live import ask_in_terminal
from folkmoot.cli.tables import print_table
from folkmoot.engine.people import Question
from folkmoot.records.reflection import Reflection
from folkmoot.records.text import printable
from folkmoot.reports.wording import figure


class LiveReflection:
    """Prints what each step has added."""

    def __init__(self, blank: Reflection) -> None:
        self._shown = 0
        self._typed = ""
        self._last = blank
        played = f"who is simulated by {blank.rater}" if blank.rater else "in person"
        print(printable(f"{blank.model} reflects with {blank.speaker}, {played}."), flush=True)
        print("Mapping the discussion...", file=sys.stderr)

    def show(self, reflection: Reflection) -> None:
        if reflection == self._last:
            return
        blocks = list(_blocks(reflection))
        for block in blocks[self._shown :]:
            if block != self._typed or not sys.stdout.isatty():
                print(printable(f"\n{block}"), flush=True)
        self._shown = max(self._shown, len(blocks))
        self._last = reflection
        if reflection.complete:
            _print_ratings(reflection)

    def ask(self, question: Question) -> str:
        text = question["text"]
        if sys.stdout.isatty():  # the question is on the screen already
            text = text.replace(f"{self._last.exchanges[-1].question}\n\n", "")
        typed = ask_in_terminal(question | {"text": text})
        self._typed = f"{question['to']}: {typed.strip()}"
        return typed


def _blocks(reflection: Reflection) -> Iterator[str]:
    lines = []
    for each in reflection.map:
        values = f" ({', '.join(each.values)})" if each.values else ""
        lines.append(f"- {each.kind}{values}: {' '.join(each.summary.split())} {each.turns}")
    yield "\n".join(["The map, with its turns:", *lines]) if lines else "The map is empty."
    for exchange in reflection.exchanges:
        yield f"Guide: {exchange.question}"
        if exchange.answer:
            yield f"{reflection.speaker}: {exchange.answer}"


def _print_ratings(reflection: Reflection) -> None:
    print()
    rows = [(each.dimension, figure(each)) for each in reflection.ratings]
    rows.append(("mean", "missing" if reflection.mean is None else f"{reflection.mean:.1f}"))
    print_table(f"Rated by {reflection.rater or reflection.speaker}", ["explored", "1 to 10"], rows)
    notes = [reflection.note] if reflection.note else []
    if reflection.check != "failed":
        notes += dict.fromkeys(each.reason for each in reflection.ratings if each.value is None)
        notes += ["The same model asked and rated."] * reflection.self_rated
        notes += ["The rater was not checked."] * (reflection.check == "skipped")
    for note in notes:
        print(printable(note))
