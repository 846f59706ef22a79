"""The faults that Folkmoot explains in a line, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class FolkmootError(RuntimeError):  # Studio hides the message of a plain Exception
    """Work failed or is incomplete. The message says why and what to do."""

    exit_code = 1


class InputError(FolkmootError):
    """A file, option or argument is wrong."""

    exit_code = 2


def suggest(word: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown ...": the nearest valid word, or else the choices."""
    by_lower_case = {choice.lower(): choice for choice in known}
    if nearest := get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.65):
        return f"Did you mean '{by_lower_case[nearest[0]]}'?"
    choices = list(by_lower_case.values())
    return f"Choose from: {', '.join(choices[:40])}{', ...' if len(choices) > 40 else '.'}"
