"""Numbers that are set in the environment."""

import math
import os

from folkmoot.records.errors import InputError

CONTEXT = 12_288  # the default window, a persona's card and recollections, and room to think


def number[N: (int, float)](variable: str, kind: type[N]) -> N | None:
    if not (text := os.environ.get(variable, "").strip()):
        return None
    try:
        value = kind(text)
    except ValueError:
        value = kind(0)
    if not 0 < value < math.inf:
        raise InputError(f"{variable} is '{text}'. Give a {'whole ' if kind is int else ''}number above 0.")
    return value


def context_tokens() -> int:
    """The context to ask of the servers that let us choose: the embedded one and Ollama."""
    return number("FOLKMOOT_CONTEXT", int) or CONTEXT
