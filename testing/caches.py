"""The scripted server's prompt cache: by prefix as in vLLM, or by OpenAI's or Anthropic's rule."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from folkmoot.testing.script import Request

BLOCK = 64  # bytes: 16 tokens, as in vLLM
SHORTEST = 1024  # tokens: the providers cache no shorter prefix
_MOST_ENTRIES = 500_000


class Boundary(NamedTuple):
    """The end of a block of content."""

    tokens: int
    key: int  # of everything up to here
    block: dict[str, Any]


class Cache:
    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._older: set[int] = set()

    def use(self, request: Request) -> tuple[int, int]:
        """How many of its tokens are read from the cache, and how many are written at a price."""
        if len(self._seen) > _MOST_ENTRIES:
            self._older, self._seen = self._seen, set()
        if re.search(r"gpt-(5\.[6-9]|[6-9])", request.model):
            return self._at_breakpoints(*_openai(request))
        if "claude" in request.model:
            return self._at_breakpoints(*_anthropic(request))
        return self._by_prefix(request), 0

    def _holds(self, key: int) -> bool:
        return key in self._seen or key in self._older

    def _by_prefix(self, request: Request) -> int:
        chain, cached = hash(request.model), 0
        for end in range(BLOCK, len(request.prompt) + 1, BLOCK):
            chain = hash((chain, request.prompt[end - BLOCK : end]))
            cached = end if self._holds(chain) else cached
            self._seen.add(chain)
        return cached // 4

    def _at_breakpoints(self, matched: list[Boundary], written: list[Boundary]) -> tuple[int, int]:
        read = max((each.tokens for each in matched if self._holds(each.key)), default=0)
        written = [each for each in written if each.tokens >= SHORTEST]
        self._seen.update(each.key for each in written)
        return read, max([read, *(each.tokens for each in written)]) - read


def _openai(request: Request) -> tuple[list[Boundary], list[Boundary]]:
    """It matches the last 80 breakpoints and writes the last four. By default the prompt's end is one."""
    ends = list(_boundaries(request))
    marks = [each for each in ends if "prompt_cache_breakpoint" in each.block]
    if (request.body.get("prompt_cache_options") or {}).get("mode") != "explicit":
        # An earlier request's end is found again at the end of the same message.
        return [*marks, *(each for each in ends if each.block.get("last"))][-80:], [*marks, ends[-1]][-4:]
    return marks[-80:], marks[-4:]


def _anthropic(request: Request) -> tuple[list[Boundary], list[Boundary]]:
    """It writes at each mark, and looks for earlier writes in the 20 blocks up to each."""
    ends = list(_boundaries(request))
    marks = [at for at, each in enumerate(ends) if "cache_control" in each.block][-4:]
    return [each for at in marks for each in ends[max(at - 19, 0) : at + 1]], [ends[at] for at in marks]


def _boundaries(request: Request) -> Iterator[Boundary]:
    key = hash((request.model, json.dumps([request.body.get("tools"), request.schema])))
    size = 0
    for message in request.messages:
        content = message.get("content") or ""
        blocks = [{"text": content}] if isinstance(content, str) else content
        key, size = (
            hash((key, message["role"])),
            size + len(f"<{message['role']}>{message.get('name', '')}\n"),
        )
        for block in blocks:
            key, size = hash((key, block.get("text"))), size + len(block.get("text", "").encode())
            yield Boundary(size // 4, key, block | {"last": block is blocks[-1]})
        size += 1
