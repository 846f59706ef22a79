"""A person moderates."""

import re

from folkmoot.engine.people import pick
from folkmoot.nodes.table import Move, Table

_WHISPER = re.compile(r"/whisper\b", re.IGNORECASE)


def human(table: Table) -> Move:
    question = table.render(
        "moderator/human",
        turn=table.turns_taken + 1,
        turns=table.turns_taken + table.turns_left,
        names=table.names,
        waiting=table.longest_silent()[0],
    )
    return table.ask_person(question, lambda answer: _read(answer, table))


def _read(answer: str, table: Table) -> Move:
    if answer.lower() == "/end":
        return Move(end=True)
    if whisper := _WHISPER.match(answer):
        answer = answer[whisper.end() :]
    elif answer.startswith("/"):
        raise ValueError("The commands are /whisper and /end.")
    who, _, words = (part.strip() for part in answer.partition(":"))
    if not who:
        speakers = table.longest_silent()[:1]
    else:
        speakers = table.names if who.lower() == "all" else pick(who, table.names)
    if not whisper:
        return Move(speakers=speakers, remark=words)
    if not words:
        raise ValueError("Put a colon before what you whisper.")
    return Move(speakers=speakers, nudges=dict.fromkeys(speakers, words))
