"""What a scripted server is asked, and what it can be told to answer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


@dataclass
class Request:
    body: dict[str, Any]

    @property
    def messages(self) -> list[dict[str, Any]]:
        return list(self.body["messages"])

    @cached_property
    def text(self) -> str:
        return "\n\n".join(map(_content, self.messages))

    @property
    def schema(self) -> dict[str, Any] | None:
        wanted: dict[str, Any] = self.body.get("response_format") or {}
        return wanted["json_schema"]["schema"] if "json_schema" in wanted else None

    @property
    def tools(self) -> list[str]:
        """The names of those on offer."""
        return [tool["function"]["name"] for tool in self.body.get("tools", ())]

    @property
    def seed(self) -> int | None:
        return self.body.get("seed")

    @property
    def model(self) -> str:
        return str(self.body.get("model"))

    @cached_property
    def prompt(self) -> bytes:
        """The messages as a chat template would lay them out."""
        return "".join(f"<{m['role']}>{m.get('name', '')}\n{_content(m)}\n" for m in self.messages).encode()


@dataclass
class Completion:
    """A reply with more than its text scripted."""

    text: str | None
    finish_reason: str = "stop"
    refusal: str | None = None
    usage: bool = True
    delay: float = 0  # seconds; a long one is a server that hangs
    cut: bool = False  # the connection is lost halfway through
    tool_calls: Sequence[tuple[str, dict[str, Any]]] = ()  # each a name and its arguments


@dataclass
class Failure:
    """An error in OpenAI's form. The default Retry-After keeps tests quick."""

    status: int = 500
    message: str = "The server had an error."
    code: str | None = None
    retry_after: float | str | None = 0


@dataclass
class Raw:
    """Any HTTP response."""

    body: str | dict[str, Any]
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.body if isinstance(self.body, str) else json.dumps(self.body)


Scripted = str | dict[str, Any] | Completion | Failure | Raw | None


def _content(message: dict[str, Any]) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
