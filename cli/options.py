"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from folkmoot.models.providers.catalogue import EXAMPLES
from folkmoot.records.errors import InputError

if TYPE_CHECKING:
    from folkmoot.config.scenarios import Change

Model = Annotated[
    str | None,
    Option(metavar="M", help=f"Such as {EXAMPLES}."),
]
JudgeModel = Annotated[str | None, Option(metavar="M", help="The model that judges, if it is another.")]
Moderator = Annotated[
    str | None, Option(metavar="NAME|FILE.py:ATTR", help="A policy from `folkmoot list`, or your own.")
]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a key, as in rounds=3 or sampling.temperature=1."),
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The folder to write in, and to resume from.")]
NoJudgeCheck = Annotated[
    bool, Option("--no-judge-check", help="Let a model judge without passing the contrast pairs.")
]


def changes_from_flags(assignments: list[str] | None, **flags: object) -> list[Change]:
    """The flags that were given, and then each `--set`, as changes to a scenario."""
    from folkmoot.config.scenarios import Change
    from folkmoot.records.document import parse_yaml

    changes = [
        Change(key, value, f"--{key.replace('_', '-')}") for key, value in flags.items() if value is not None
    ]
    for assignment in assignments or []:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not key or not equals:
            raise InputError(f"--set {assignment}: write it as KEY=VALUE, such as rounds=3.")
        # Only brackets, braces or quotes open YAML proper, so that a topic may hold a colon or a hash.
        is_prose = not text.startswith(("[", "{", '"', "'")) and (": " in text or "#" in text)
        changes.append(Change(key, text if is_prose else parse_yaml(text, f"--set {key}")[0], f"--set {key}"))
    return changes
