"""Work on a run's folder: what the driver needs to know of deliberating, judging or reflecting."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkmoot.config.scenarios import VERSION, Setup
from folkmoot.prompts.templates import BUNDLED
from folkmoot.records.base import digest
from folkmoot.records.errors import InputError
from folkmoot.records.run import Run, has_journal

if TYPE_CHECKING:
    from folkmoot.nodes.node import Graph

State = Mapping[str, Any]


def _prompts_but(*folders: str) -> str:
    """With the release, patches aside, since its code lays the prompts out."""
    texts = {name: text for name, text in BUNDLED.items() if not name.startswith(folders)}
    return digest([VERSION.split(".")[:2], texts])[:16]


DELIBERATING_PROMPTS = _prompts_but("judges/", "reflection/")
REFLECTING_PROMPTS = _prompts_but("casting/", "decision/", "moderator/", "questionnaire/", "reasoning/")


@dataclass(frozen=True)
class Work(ABC):
    setup: Setup

    def take_up(self, saved: Run | None, folder: Path) -> Run:
        """The record to work on, given the folder's. Refuses one of other work."""
        if saved is None or (saved.simulated and not saved.turns and nothing_paid(saved, folder)):
            return self.begin()
        if differences := ", ".join(self.differences(saved)):
            raise InputError(
                f"{folder} holds another run, with a different {differences}. Use another --out."
            )
        return self.go_on(saved, folder)

    @abstractmethod
    def begin(self) -> Run:
        """The record for an empty folder."""

    @abstractmethod
    def differences(self, saved: Run) -> list[str]:
        """What makes a saved record that of other work."""

    def go_on(self, saved: Run, folder: Path) -> Run:
        return saved

    @abstractmethod
    def start(self, run: Run) -> tuple[Graph, State]:
        """The graph, and its input."""

    @abstractmethod
    def record(self, run: Run, state: State, ended: bool) -> Run:
        """The record with what the graph's state has come to."""


def nothing_paid(saved: Run, folder: Path) -> bool:
    return not saved.usage.calls and not has_journal(folder)
