"""The faults that Folkmoot explains in a line, without a traceback."""

import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

_FOLDERS_HERE = (str(Path(__file__).parents[1] / folder) for folder in ("config", "models", "records"))
_NOT_USERS = (sysconfig.get_path("stdlib"), str(Path(sysconfig.get_path("purelib"), "lang")), *_FOLDERS_HERE)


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


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """Turn a fault in a user's code into one line that says where it happened."""
    try:
        yield
    except Exception as error:
        if isinstance(error, FolkmootError) or type(error).__module__ == "langgraph.errors":  # an interrupt
            raise
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_users(frame.filename)]
        where = f" at {frames[0].filename}:{frames[0].lineno}" if frames else ""
        raise FolkmootError(f"{culprit} raised {type(error).__name__}{where}: {_in_a_line(error)}") from error


def _is_users(file: str) -> bool:
    return not file.startswith(("<", *_NOT_USERS))


def _in_a_line(error: Exception) -> str:
    from pydantic import ValidationError

    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, (error.title, *first['loc'])))}: {first['msg']}"
    return " ".join(str(error).split())
