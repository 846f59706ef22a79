"""A user's own Python objects. A scenario holds names alone, so each object is given one and kept here."""

from __future__ import annotations  # so that `inspect.signature` needs none of the lazy imports

import hashlib
import inspect
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from modulefinder import ModuleFinder
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from folkmoot.config.registry import Plugin, is_runnable, load_from_file
from folkmoot.models.wrapped import name_of
from folkmoot.records.errors import InputError
from folkmoot.records.persona import AGENT
from folkmoot.records.population import check_crowd

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

_PLUGIN_KEYS = ("moderator", "reasoning", "judges")
_CODE_KEYS = (*_PLUGIN_KEYS, "agent", "tools")
_CODE_REFERENCE = re.compile(r".+\.py:\w+")
_ADDRESS = re.compile(r" at 0x\w+")
CODE = "code:"  # how the digest of a plug-in's file is keyed


@dataclass
class Objects:
    models: dict[str, Any] = field(default_factory=dict)  # chat models and agents
    plugins: dict[str, Plugin] = field(default_factory=dict)
    embeddings: Embeddings | None = None
    files: dict[str, str] = field(default_factory=dict)  # plug-in: the digest of the file that it came from
    sources: dict[str, str] = field(default_factory=dict)  # a judge: its code, which a worker could not read

    @property
    def opaque(self) -> bool:
        """Whether there is an object of which a record cannot tell if it is the same next time."""
        return bool(self.embeddings or (self.models | self.plugins).keys() - self.files.keys())

    def take_in(self, other: Objects) -> None:
        """Add the other's objects, under the names that are free here."""
        self.models, self.plugins = other.models | self.models, other.plugins | self.plugins
        self.embeddings, self.files = self.embeddings or other.embeddings, other.files | self.files
        self.sources = other.sources | self.sources

    def adopt(self, key: str, value: Any, trusted: bool = True) -> Any:
        """The value as plain data, with a name in place of each chat model or plug-in inside it.

        Only a trusted value may name a file of code.
        """
        key = key.rpartition(".")[2].lower()
        if key == "personas" and isinstance(value, list | tuple):
            check_crowd(len(value))  # before any of them is copied
        if trusted and key in _CODE_KEYS and isinstance(value, str) and _CODE_REFERENCE.fullmatch(value):
            name = self._keep_code(key, Path(value).name, load_from_file(value))
            self.files[name] = file_digest(path := Path(value.rpartition(":")[0]))
            self.sources |= {name: _with_its_modules(path)} if key == "judges" else {}
            return name
        if key in _CODE_KEYS and (callable(value) or is_runnable(value)):
            function = getattr(value, "func", None) or value  # of a partial, or of a tool
            name = getattr(value, "name", None) or getattr(function, "__name__", type(value).__name__)
            return self._keep_code(key, name if key == "agent" else f"python:{name}", value)
        if key.endswith("model") and is_runnable(value):
            return _keep(self.models, name_of(value), value)
        if isinstance(value, BaseModel):
            return self.adopt(key, {k: v for k, v in value if k in value.model_fields_set}, trusted)
        if isinstance(value, Mapping):
            names_plugin = key in _PLUGIN_KEYS
            return {
                k: self.adopt(key if names_plugin and k == "name" else str(k), v, trusted)
                for k, v in value.items()
            }
        if isinstance(value, list | tuple):
            return [self.adopt(key, item, trusted) for item in value]
        return str(value) if isinstance(value, Path) else value

    def _keep_code(self, key: str, name: str, value: Any) -> str:
        if key == "tools" and not (hasattr(value, "tool_call_schema") or hasattr(value, "__name__")):
            raise InputError(f"'{name}' is not a tool. Give a LangChain tool, or a function.")
        if key != "agent":
            name = _keep(self.plugins, name, value)
            self.sources |= {name: source_of(value)} if key == "judges" else {}
            return name
        if not is_runnable(value):
            raise InputError(
                f"the agent '{name}' is not a runnable. Compile its graph, or wrap it in RunnableLambda."
            )
        return _keep(self.models, AGENT + name, value)

    def graphs(self, names: Iterable[str | None]) -> dict[str, Any]:
        """Those of these plug-ins and agents that are compiled graphs."""
        found = {name: self.plugins.get(name) or self.models.get(name) for name in names if name}
        return {name: each for name, each in found.items() if hasattr(each, "output_channels")}

    def digests(self, plugins: Iterable[str]) -> dict[str, str]:
        found = {CODE + name: self.files[name] for name in plugins if name in self.files}
        if self.embeddings:
            model = getattr(self.embeddings, "model", "")
            found["embeddings"] = f"{type(self.embeddings).__name__} {model}".strip()
        return found


def _keep(kept: dict[str, Any], wanted_name: str, value: object) -> str:
    name, copies = wanted_name, 1
    while kept.setdefault(name, value) is not value:
        copies += 1
        name = f"{wanted_name}#{copies}"
    return name


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _with_its_modules(path: Path) -> str:
    """The digests of a file, and of the modules beside it that it imports."""
    (finder := ModuleFinder([str(path.parent)])).run_script(str(path))
    files = (getattr(module, "__file__", None) for module in finder.modules.values())
    return " ".join(sorted(file_digest(Path(file)) for file in files if file))


def source_of(plugin: object) -> str:
    """Its own code, and the arguments that are bound to it. What it calls or reads is out of sight."""
    if isinstance(plugin, partial):
        return source_of(plugin.func) + _ADDRESS.sub("", repr((plugin.args, plugin.keywords)))
    try:
        return inspect.getsource(plugin if inspect.isroutine(plugin) else type(plugin).__call__)
    except OSError, TypeError:  # typed at a prompt
        code = getattr(plugin, "__code__", None)
        return _ADDRESS.sub("", repr(code and (code.co_code, code.co_consts, code.co_names)))
