"""A user's YAML file, with overrides laid over it, that can say where each mistake stands."""

import copy
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from folkmoot.records.errors import InputError, suggest
from folkmoot.records.files import MEGABYTE, read_text

MAX_BYTES = 2 * MEGABYTE
MAX_VALUES = 25_000  # like the bytes, with aliases expanded
MAX_DEPTH = 30

# Valid YAML that would silently cut text in two: `my #1 worry`, and in brackets `[costs $1,200]`.
_NUMBER_SIGN = re.compile(r" #\d")
_THOUSANDS = re.compile(r"(?<=\d),\d{3}(?!\d)")

KeyPath = tuple[str | int, ...]


class _Loader(yaml.SafeLoader):
    """Reads scalars as people mean them: `No`, `12:30`, `007` and `2024-01-02` stay text."""

    nodes = 0

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        self.nodes += 1
        if self.nodes > 2 * MAX_VALUES:  # keys count too
            raise _too_much(self.name)
        return super().compose_node(parent, index)


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern in {
    "bool": "true|True|TRUE|false|False|FALSE",
    "null": "~|null|",
    "int": "[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?[0-9]*\.[0-9]+",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


@dataclass
class Document:
    data: dict[str, Any]
    name: str
    folder: Path = Path()  # where its relative paths start
    origins: dict[KeyPath, str] = field(default_factory=dict)  # such as "town.yaml:12"
    id: str = ""  # where it is one row of a file

    @classmethod
    def read(cls, path: Path) -> Document:
        data, origins = parse_yaml(read_text(path, MAX_BYTES), str(path))
        if not isinstance(data, dict):
            raise InputError(f"{path}:1: expected lines of `key: value`.")
        return cls(data, str(path), path.parent, origins)

    def copy(self) -> Document:
        return Document(copy.deepcopy(self.data), self.name, self.folder, dict(self.origins))

    def key(self, name: str) -> Any:
        """A key at the top, in the letter case in which it was written."""
        return _key_in(self.data, name, self.name)

    def set(self, dotted_key: str, value: Any, origin: str) -> None:
        """Set `sampling.temperature`, or a list's item by number (from 0) or name: `personas.Ana.goal`."""
        node: Any = self.data
        path: KeyPath = ()
        part, rest = _first_step(node, dotted_key)
        while rest:
            key = _key_in(node, part, origin)
            child = node.get(key) if isinstance(node, dict) else node[key]
            if isinstance(child, str):  # a choice in its short form, about to get a setting
                node[key] = {"name": child}
            elif isinstance(child, dict | list):
                node[key] = child.copy()  # a YAML alias may share it
            else:
                node[key] = {}
                self.origins[(*path, key)] = origin
            node, path = node[key], (*path, key)
            part, rest = _first_step(node, rest)
        key = _key_in(node, part, origin)
        node[key], path = copy.deepcopy(value) if isinstance(value, dict | list) else value, (*path, key)
        self.origins = {at: where for at, where in self.origins.items() if at[: len(path)] != path}
        self.origins[path] = origin

    def origin(self, *path: str | int) -> str:
        while path and path not in self.origins:
            path = path[:-1]
        return self.origins.get(path, self.name)

    def error(self, message: str, *path: str | int) -> InputError:
        return InputError(f"{self.origin(*path)}: {message}")

    @contextmanager
    def at(self, *path: str | int, unless: str | None = None) -> Iterator[None]:
        """Put the file and line before an error's message, unless it names a line of the file `unless`."""
        try:
            yield
        except InputError as error:
            if unless and str(error).partition(f"{unless}:")[2][:1].isdigit():
                raise
            raise self.error(str(error), *path) from None

    def validate[M: BaseModel](self, form: type[M]) -> M:
        try:
            return form.model_validate(self.data)
        except ValidationError as error:
            raise InputError("\n".join(self._explain(each) for each in error.errors()[:5])) from None

    def _explain(self, error: ErrorDetails) -> str:
        path = tuple(part for part in error["loc"] if not str(part).startswith("["))
        key = next((part for part in reversed(path) if isinstance(part, str)), None)
        label = f"{key}: " if key else ""
        match error["type"]:
            case "fault":
                path += error["ctx"]["at"]
                message = error["msg"] if error["ctx"]["at"] else label + error["msg"]
            case "missing":
                message = f"the key '{key}' is missing."
            case "too_short" | "string_too_short" if not error["input"]:
                message = f"'{key}' is empty."
            case "literal_error":
                choices = re.findall(r"'(.*?)'", error["ctx"]["expected"])
                message = f"{label}unknown value '{error['input']}'. {suggest(str(error['input']), choices)}"
            case "model_type" | "dict_type":
                message = f"{label}expected `key: value` pairs, not {error['input']!r:.60}."
            case "int_parsing" | "int_from_float" | "float_parsing":
                kind = "whole number" if error["type"].startswith("int") else "number"
                message = f"{label}expected a {kind}, not {error['input']!r:.60}."
            case "list_type" if isinstance(error["input"], dict):
                message = f"{label}expected a list. Start each item with a dash, as in `- name: Ana`."
            case "string_type" if isinstance(error["input"], dict):
                message = (
                    f"{label}expected text. Put it in quotes if it holds a colon or starts with a brace."
                )
            case _:
                message = f"{label}{error['msg'][0].lower()}{error['msg'][1:]}; found {error['input']!r:.60}."
        return f"{self.origin(*path)}: {message}"


def _names(items: list[Any]) -> list[str]:
    cards = (
        {str(k).lower(): v for k, v in item.items()} if isinstance(item, dict) else {"name": item}
        for item in items
    )
    return [str(card.get("name")) for card in cards]


def _first_step(node: dict[str, Any] | list[Any], dotted_key: str) -> tuple[str, str]:
    """The first part of a key, and the rest. An item's name may hold dots, as "Dr. Li" does."""
    names = _names(node) if isinstance(node, list) else []
    fitting = (name for name in names if f"{dotted_key}.".startswith(f"{name}."))
    part = max(fitting, key=len, default=dotted_key.partition(".")[0])
    return part, dotted_key[len(part) + 1 :]


def _key_in(node: dict[str, Any] | list[Any], part: str, origin: str) -> Any:
    if isinstance(node, dict):
        return next((key for key in node if str(key).lower() == part.lower()), part)
    names = _names(node)
    if part in names:
        return names.index(part)
    if part.isdecimal() and int(part) < len(node):
        return int(part)
    raise InputError(f"{origin}: the list has no '{part}'. {suggest(part, names)}")


def parse_yaml(text: str, name: str) -> tuple[Any, dict[KeyPath, str]]:
    """The data, and the file and line of each key in it."""
    try:
        loader = _Loader(text)
        loader.name = name
        if (root := loader.get_single_node()) is None:
            return None, {}
        origins = _locate(root, name, text)
        return loader.construct_document(root), origins
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{name}:{line}: {_plain_words(str(error.problem))}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{name}: {str(error).splitlines()[0]}.") from None
    except RecursionError:
        raise _too_much(name) from None
    except ValueError, KeyError, AttributeError:  # what PyYAML's constructors raise
        raise InputError(f"{name}: a number is too long, or a value does not fit its `!!` tag.") from None


def _too_much(name: str) -> InputError:
    return InputError(
        f"{name}: more than {MAX_VALUES:,} values or {MAX_BYTES // MEGABYTE} MB with its aliases expanded, "
        f"or nested over {MAX_DEPTH} deep."
    )


def _plain_words(problem: str) -> str:
    if "'\\t'" in problem:
        return "YAML is indented with spaces, not tabs."
    return f"this is not valid YAML ({problem}). Check the indentation. Quote text with `: `, `?` or `{{`."


def _locate(root: yaml.Node, name: str, text: str) -> dict[KeyPath, str]:
    """Walk the tree with its aliases expanded, so that an alias bomb is refused before it is built."""
    origins: dict[KeyPath, str] = {(): f"{name}:{root.start_mark.line + 1}"}
    pending: list[tuple[KeyPath, yaml.Node]] = [((), root)]
    size = 0
    while pending:
        path, node = pending.pop()
        if isinstance(node, yaml.ScalarNode):
            size += len(node.value)
            _check_whole(node, name, text)
        if len(origins) > MAX_VALUES or size > MAX_BYTES or len(path) > MAX_DEPTH:
            raise _too_much(name)
        if isinstance(node, yaml.MappingNode):
            children = [(key.value, key, value) for key, value in node.value]
        else:
            items = node.value if isinstance(node, yaml.SequenceNode) else []
            children = [(place, item, item) for place, item in enumerate(items)]
        for key, marked, child in children:
            where = f"{name}:{marked.start_mark.line + 1}"
            if isinstance(key, list):
                raise InputError(f"{where}: put text that starts with a brace or a bracket in quotes.")
            if (*path, key) in origins:
                raise InputError(f"{where}: the key '{key}' is there twice.")
            origins[(*path, key)] = where
            pending.append(((*path, key), child))
    return origins


def _check_whole(node: yaml.ScalarNode, name: str, text: str) -> None:
    end, where = node.end_mark.index, f"{name}:{node.end_mark.line + 1}"
    if node.style or not node.tag.endswith(("str", "int")):
        return
    is_text = node.tag.endswith("str")
    if is_text and _NUMBER_SIGN.match(text, end):
        raise InputError(f"{where}: YAML drops what follows ' #' as a comment. Put the text in quotes.")
    if (rest := _THOUSANDS.match(text, end)) and (is_text or rest[0].startswith(",0")):
        raise InputError(
            f"{where}: inside brackets, the comma would cut '{node.value[-40:]}{rest[0]}' in two. "
            "Put the text in quotes, or a space after the comma."
        )
