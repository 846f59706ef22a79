"""Reading a study, with flags laid over it, into its own keys and the changes to its scenarios."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from folkmoot.config.scenarios import Change
from folkmoot.presets.catalogue import open_document
from folkmoot.records.document import Document
from folkmoot.records.errors import suggest
from folkmoot.records.reflection import ReflectionSettings
from folkmoot.records.scenario import Sampling, Scenario
from folkmoot.records.study import Study

StudySource = str | Path | Mapping[str, Any]


@dataclass
class StudyFile:
    document: Document
    from_file: frozenset[str]  # the origins that lie in a file, whose values never run code

    def trusts(self, *path: str | int) -> bool:
        return self.document.origin(*path) not in self.from_file

    def folder_of(self, *path: str | int) -> Path:
        """Where the relative paths in this value start."""
        return Path() if self.trusts(*path) else self.document.folder

    def changes(self, key: str, value: Any, *path: str | int) -> Iterator[Change]:
        """The changes to a scenario that a key and its value, found at this path, stand for."""
        key = plain_key(key)
        if key == "sampling" and isinstance(value, Mapping):  # so that its other settings stay as they are
            for setting, number in value.items():
                yield from self.changes(f"sampling.{setting}", number, *path, setting)
        else:
            yield Change(key, value, self.document.origin(*path), self.trusts(*path), self.folder_of(*path))


def plain_key(key: object) -> str:
    """A dotted key with its first part spelt as the forms spell it."""
    first, dot, rest = str(key).strip().partition(".")
    return first.lower().replace(" ", "_").replace("-", "_") + dot + rest


def root_of(key: object) -> str:
    return plain_key(key).partition(".")[0]


def read_study(source: StudySource, flags: Sequence[Change]) -> tuple[Study, StudyFile, list[Change]]:
    """The study's own keys, where each stands, and the changes that apply to every run."""
    if isinstance(source, Mapping):
        whole = StudyFile(Document(_containers_copied(source), "study"), frozenset())
    else:
        document = open_document("studies", source)
        whole = StudyFile(document, frozenset([document.name, *document.origins.values()]))
    document = whole.document

    shared: list[Change] = []
    for key in list(document.data):
        if root_of(key) not in Study.model_fields:
            check_key(key, document.origin(key))
            shared += whole.changes(key, document.data.pop(key), key)
        elif (plain := plain_key(key)) != key and plain not in document.data:
            document.data[plain] = document.data.pop(key)
            document.origins |= {
                (plain, *at[1:]): to for at, to in document.origins.items() if at[:1] == (key,)
            }
    for flag in flags:
        if root_of(flag.key) in Study.model_fields:
            _lay_over(document, flag)
        else:
            check_key(flag.key, flag.origin)
            given = StudyFile(Document({}, flag.origin), frozenset())
            shared += given.changes(flag.key, flag.value)
    return document.validate(Study), whole, shared


def as_given(file: StudyFile, shared: Sequence[Change]) -> dict[str, Any]:
    """The study's file with the flags laid over it, as plain data. Empty if there was no file."""
    keys = file.document.data | {change.key: change.value for change in shared}
    return {key: _plain(value) for key, value in keys.items()} if file.from_file else {}


def _plain(value: Any) -> Any:
    """A Python object may hold a key, so only its name is kept."""
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    return str(value) if isinstance(value, Path) else getattr(value, "__name__", type(value).__name__)


def check_key(key: str, origin: str, otherwise: str = "") -> None:
    """`otherwise` is the advice where no key is near."""
    known = [*Study.model_fields, *Scenario.model_fields, *ReflectionSettings.model_fields, "embeddings"]
    if (root := root_of(key)) in known:
        return
    advice = f"Did you mean 'sampling.{root}'?" if root in Sampling.model_fields else suggest(root, known)
    if otherwise and not advice.startswith("Did you mean"):
        advice = otherwise
    raise Document({}, origin).error(f"unknown key '{key}'. {advice}")


def _lay_over(document: Document, flag: Change) -> None:
    """A factor's name may hold dots, and a value may hold objects that `Document.set` could not copy."""
    root, _, rest = plain_key(flag.key).partition(".")
    named = document.data.get(root)
    if rest and isinstance(named, dict) and rest not in named and rest.partition(".")[0] in named:
        document.set(plain_key(flag.key), flag.value, flag.origin)
        return
    path = (root, rest) if rest else (root,)
    kept = named if isinstance(named, dict) else {}
    value = _containers_copied(flag.value)
    document.data[root] = {**kept, rest: value} if rest else value
    document.origins = {at: to for at, to in document.origins.items() if at[: len(path)] != path}
    document.origins[path] = flag.origin


def _containers_copied(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _containers_copied(item) for key, item in value.items()}
    return [_containers_copied(item) for item in value] if isinstance(value, list | tuple | range) else value
