"""A prompt's text that knows which parts of it later prompts will share."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Self


class SharedText(str):
    """To the journal and to most servers it is a plain string. Some caches need to be shown its parts."""

    ends: tuple[int, ...] = ()  # where each shared part ends

    @classmethod
    def of(cls, parts: Iterable[str]) -> Self:
        parts = [part for part in parts if part]
        text = cls("".join(parts))
        text.ends = tuple(accumulate(map(len, parts)))
        return text

    def __add__(self, more: str) -> SharedText:
        text = SharedText(str.__add__(self, more))
        text.ends = (*self.ends, *(len(self) + end for end in getattr(more, "ends", ())))
        return text
