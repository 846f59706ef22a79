"""Taking keys and this machine's paths out of what is to be shared."""

import json
import os
import re
from functools import lru_cache
from pathlib import Path

from folkmoot.models.faults import redact

_SECRET = re.compile(r"(?i)(api.?key|_key|token|password)$")  # the name of a variable or of a setting
_SHORTEST_KEY = 16  # a shorter one is a stand-in such as "anything", which a speech may hold
_STRING = re.compile(r'("([\w.]+)": ?)?("[^"\\]*(?:\\.[^"\\]*)*")')  # in JSON, with its key if it has one
# Within prose only a root that exists begins a path, so that /r/politics stays.
_ROOTS = "|".join(re.escape(each.name) for each in Path("/").iterdir())
_START = rf"(?:^|(?<=\w:))/|(?<![\w/.#<])(?:~[/\\]|[A-Z]:\\+|/(?=(?:{_ROOTS})/))"
_FOLDER = re.compile(rf'(?:{_START})(?:[^\s/\\":<>]+(?: [^\s/\\":<>]+){{0,6}}[/\\]+)+')


class Scrubber:
    """It numbers the folders that it meets, so that each becomes the same files/N/ everywhere."""

    def __init__(self) -> None:
        keys = (value for name, value in os.environ.items() if _SECRET.search(name))
        self._known = {key: "***" for key in keys if len(key) >= _SHORTEST_KEY}
        if Path.home().name:
            self._known[str(Path.home())] = "~"
        self._folders: dict[str, int] = {}
        self._string = lru_cache(4096)(self._scrub_string)  # each prompt repeats most of the one before

    def also_replace(self, old: str, new: str) -> None:
        self._known[old] = new
        self._string.cache_clear()

    def text(self, text: str, key: str = "") -> str:
        """`key` is the text's in a record. A speech, whose words are counted, loses only what is known."""
        if _SECRET.search(key):
            return "***"
        for old, new in self._known.items():
            if old in text:
                text = re.sub(rf"{re.escape(old)}(?![^\W_])", new, text)
        if key == "text":
            return text
        text = redact(text)
        return _FOLDER.sub(self._numbered, text) if "/" in text or "\\" in text else text

    def json(self, record: str) -> str:
        return _STRING.sub(lambda found: self._string(*found.groups("")), record)

    def _scrub_string(self, before: str, key: str, string: str) -> str:
        return before + json.dumps(self.text(json.loads(string), key))

    def _numbered(self, folder: re.Match[str]) -> str:
        return f"files/{self._folders.setdefault(folder[0], len(self._folders))}/"
