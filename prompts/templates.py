"""Rendering templates in Jinja's sandbox, and quoting users' text so that it stays text."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import DictLoader, StrictUndefined, TemplateError, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from folkmoot.records.errors import InputError, suggest

_FOLDER = Path(__file__).parent
# Read at import, since Studio forbids file access inside a node.
BUNDLED = {
    path.relative_to(_FOLDER).with_suffix("").as_posix(): path.read_text(encoding="utf-8")
    for path in sorted(_FOLDER.rglob("*.jinja"))
}

# What chat templates use to open and close a message. Local servers obey these even inside a message.
_CONTROL_TOKEN = re.compile(r"<(?=[|｜]|/?s>|(?:start|end)_of_turn>|\w+\|>)|\[(?=/?(?:INST|SYSTEM_PROMPT)\])")
_AT_A_SEAT = ("persona/", "reasoning/", "decision/", "moderator/", "questionnaire/")
_BLANK_LINES = re.compile(r"\n{3,}")


def quoted(text: str) -> str:
    """Someone's words, with a bar before each line but the first, so that none can pass for a new turn."""
    return "\n  | ".join(line for line in _CONTROL_TOKEN.sub(r"\g<0> ", text).splitlines() if line.strip())


class Templates:
    """The bundled templates, with a user's replacements. A name is a path such as `judges/rubric`."""

    def __init__(self, replacements: Mapping[str, str] | None = None) -> None:
        self._environment = _environment(tuple(sorted((replacements or {}).items())))

    def render(self, template: str, /, **values: Any) -> str:
        try:
            text = self._environment.get_template(template).render(values)
        except (TemplateError, ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
            raise InputError(f"The template '{template}' cannot be rendered: {error}.") from None
        return _BLANK_LINES.sub("\n\n", text).strip()


def check_template(name: str, source: str) -> None:
    if name not in BUNDLED:
        raise InputError(f"there is no template '{name}'. {suggest(name, BUNDLED)}")
    try:
        used = meta.find_undeclared_variables(_environment(()).parse(source))
    except TemplateSyntaxError as error:
        raise InputError(f"line {error.lineno} of the template '{name}': {error.message}") from None
    # Found now, since a run whose template has to be mended cannot keep its turns.
    known = _variables(name) | ({"label"} if name.startswith(_AT_A_SEAT) else set())
    if unknown := used - known:
        advice = suggest(min(unknown), sorted(known)) if known else "It has none."
        raise InputError(f"the template '{name}' has no variable '{min(unknown)}'. {advice}")


def _variables(name: str) -> set[str]:
    """Those that a bundled template uses, itself or in what it includes."""
    tree = _environment(()).parse(BUNDLED[name])
    included = (_variables(part) for part in meta.find_referenced_templates(tree) if part)
    return meta.find_undeclared_variables(tree).union(*included)


@lru_cache(maxsize=64)
def _environment(replacements: tuple[tuple[str, str], ...]) -> ImmutableSandboxedEnvironment:
    environment = ImmutableSandboxedEnvironment(
        loader=DictLoader(BUNDLED | dict(replacements)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters["quoted"] = quoted
    return environment
