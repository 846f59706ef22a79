"""The one registry of plug-ins: moderator policies, reasoning strategies and judges.

A plug-in is a plain function, sync or async. Its first parameter is what it works on, and the rest are
its settings. It may also be a compiled graph, which gets those as its context and its input.
Nothing is imported until it is chosen.
"""

import inspect
import pkgutil
import runpy
import sys
from annotationlib import Format, ForwardRef
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ConfigDict, TypeAdapter, ValidationError

from folkmoot.records.base import Choice
from folkmoot.records.errors import FolkmootError, InputError, blaming, suggest
from folkmoot.records.files import MEGABYTE, check_file

Plugin = Callable[..., Any]
_BUNDLED = "folkmoot.nodes."
_ANY_TYPE = ConfigDict(arbitrary_types_allowed=True)


class Entry(NamedTuple):
    target: str  # "module:attribute"
    summary: str


@dataclass
class Registry:
    kind: str  # "moderator", as in messages
    group: str  # of entry points
    result: str  # the key of its state in which a graph leaves its answer
    built_in: dict[str, Entry]
    from_yaml: str | None = None  # the function that makes a plug-in of a YAML file's path

    @cached_property
    def entries(self) -> dict[str, Entry]:
        installed = {
            point.name: Entry(point.value, f"from {point.module}")
            for point in entry_points(group=self.group)
            if point.name not in self.built_in
        }
        return self.built_in | installed

    def takes_as_file(self, name: str) -> bool:
        return self.from_yaml is not None and name.lower().endswith((".yaml", ".yml"))

    def check_name(self, name: str) -> None:
        if name in self.built_in or name in self.entries or self.takes_as_file(name):
            return
        if name.endswith(".py"):
            raise InputError(f"name the function too, as in {name}:my_function.")
        if ".py:" in name:
            raise InputError(f"a file never runs code: give '{name}' on the command line or in Python.")
        if name.startswith("python:"):
            raise InputError(f"the {self.kind} '{name}' was a Python object. Give it again, or name another.")
        raise InputError(f"unknown {self.kind} '{name}'. {suggest(name, self.entries)}")

    def bind(self, choice: Choice, own: Mapping[str, Plugin]) -> Plugin:
        """The chosen plug-in with its settings checked and applied. `own` are the user's, by name."""
        if choice.name in own:
            plugin = own[choice.name]
        elif self.from_yaml and self.takes_as_file(choice.name):
            plugin = pkgutil.resolve_name(_BUNDLED + self.from_yaml)(Path(choice.name))
        else:
            self.check_name(choice.name)
            bundled = self.built_in.get(choice.name)
            target = _BUNDLED + bundled.target if bundled else self.entries[choice.name].target
            with blaming(f"The {self.kind} '{choice.name}'"):
                plugin = pkgutil.resolve_name(target)
        if not is_runnable(plugin):
            return partial(plugin, **_checked_settings(plugin, choice))
        graph: Any = plugin
        if self.result not in getattr(graph, "output_channels", ()):
            raise InputError(
                f"the {self.kind} '{choice.name}' must be a graph with '{self.result}' in its state."
            )
        for name in choice.settings.keys() - graph.channels.keys():
            raise InputError(f"'{choice.name}' has no setting '{name}', as its state has no such key.")

        async def through_graph(subject: object) -> Any:
            return (await graph.ainvoke(choice.settings, context=subject) or {}).get(self.result)

        return through_graph


def is_runnable(value: object) -> bool:
    """A compiled graph, a tool or a chain, told without importing LangChain."""
    return hasattr(value, "ainvoke") and not isinstance(value, type)


def _checked_settings(plugin: Plugin, choice: Choice) -> dict[str, Any]:
    # A user's annotations may name what is imported only for type checkers.
    parameters = list(inspect.signature(plugin, annotation_format=Format.FORWARDREF).parameters.values())[1:]
    named = {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in choice.settings:
            raise InputError(f"'{choice.name}' needs the setting '{name}'.")
    settings = dict(choice.settings)
    for name, value in settings.items():
        if name not in named and not takes_any:
            advice = suggest(name, named) if named else "It takes none."
            raise InputError(f"'{choice.name}' has no setting '{name}'. {advice}")
        hint = named[name].annotation if name in named else inspect.Parameter.empty
        if hint is inspect.Parameter.empty or isinstance(hint, str | ForwardRef):
            continue
        try:
            adapter: TypeAdapter[Any] = TypeAdapter(tuple[hint], config=_ANY_TYPE)  # type: ignore[valid-type]
            (settings[name],) = adapter.validate_python((value,))
        except ValidationError as error:
            raise InputError(f"'{choice.name}', setting '{name}': {error.errors()[0]['msg']}") from None
    return settings


def load_from_file(reference: str) -> Plugin:
    """The function named by `FILE.py:ATTR`."""
    file, _, attribute = reference.rpartition(":")
    check_file(Path(file), 10 * MEGABYTE)
    # As for a script, so that it can import the modules beside it. At the end, so that they shadow nothing.
    if (folder := str(Path(file).resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        with blaming(file):
            namespace = runpy.run_path(file)
    except FolkmootError as error:
        raise InputError(str(error)) from error.__cause__
    functions: dict[str, Plugin] = {
        name: value for name, value in namespace.items() if callable(value) or is_runnable(value)
    }
    if attribute not in functions:
        raise InputError(f"{file} has no function '{attribute}'. {suggest(attribute, functions)}")
    return functions[attribute]


async def call(plugin: Plugin, subject: object, culprit: str) -> Any:
    with blaming(culprit):
        result = plugin(subject)
        return await result if inspect.isawaitable(result) else result
