"""Whose words a reply holds. A name and a colon may start that person's turn, or address or quote them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

_ESCAPE = re.compile(r"\\(?=[^\w\s]|_)")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_MARKUP = " \t\n*_`\"'“”‘’«»[]<>#@|"
# What stands before a colon at the start of a line or sentence, or alone on a line.
_LABEL = re.compile(
    r"(?:^|(?<=\D[.!?。！？][ \"”]))(?P<label>(?:[^\n:：.!?。]|(?<![^\W\d]{5})\.){1,100})"
    r"[:：](?:[*_]+(?=\s|$))?"
    r"|^(?P<title>[^\n:：]{1,100})(?=\n)",
    re.MULTILINE,
)
_ASIDE = re.compile(r"(?<=\S)\s*[(（\[][^()\[\]]*[)）\]]")
_TITLES = {"mr", "mrs", "ms", "dr", "prof", "the"}

# These cues are mostly English. In another language more is unclear, and is asked for again.
_TO_THEM = re.compile(r"(?<!thank )\b(?:you|yours?|dein\w*|vous|votre|usted|tienes)\b|[你您]", re.IGNORECASE)
_AS_THEM = re.compile(r"\W*(?:I|My|As an?|Well|Thanks?)\b")
_HEADING = re.compile(r"^[#*_ ]{0,4}([^\W\d][\w ]{1,25})[*_]{0,2}: ", re.MULTILINE)
_QUOTATION = re.compile(r"[*_\s]*[\"“„«「‘']")

Form = Literal["whole", "part", "surname"]


class Named(NamedTuple):
    own: bool
    form: Form


@dataclass(frozen=True)
class Label:
    start: int
    end: int
    own: bool
    form: Form
    set_apart: bool  # as a quotation, after a colon that leads up to it, or among other headings
    in_doubt: bool  # within a line, or with more than a name in it


def plain(label: str) -> str:
    """A name or choice without its case, Markdown, escapes, and stray or invisible spaces."""
    text = _INVISIBLE.sub("", _ESCAPE.sub("", unicodedata.normalize("NFKC", label)))
    return " ".join(text.strip(_MARKUP).casefold().split())


def labels_in(text: str, speaker: str, others: Sequence[str]) -> Iterator[Label]:
    if not any(mark in text for mark in ":：\n"):  # as in most replies
        return
    names, whole, position, offset = _names(speaker, tuple(others)), text, 0, 0
    among_headings = any(plain(heading) not in names for heading in _HEADING.findall(text))
    while match := _LABEL.search(text, position):
        position, label = match.start() + 1, match["label"] or match["title"]
        forms = [label, _ASIDE.sub("", label)]
        first = names.get(plain(label.partition(",")[0])) if match["label"] and "," in label else None
        if first and (first.own or first.form == "whole"):
            forms.append(label.partition(",")[0])  # "Ana Ruiz, shop owner:"
        if not (named := next((names[name] for form in forms if (name := plain(form)) in names), None)):
            continue
        if match["title"] and not named.own and label[0] not in "#*[":
            continue  # a bare name may head a letter to that person
        before = whole[: offset + match.start()]
        set_apart = among_headings or label.lstrip().startswith(">") or before.rstrip().endswith(":")
        within_a_line = bool(before) and not before.endswith("\n") and named.form != "whole"
        yield Label(len(before), offset + match.end(), *named, set_apart, within_a_line or bool(first))
        text, position, offset = text[match.end() :], 0, offset + match.end()  # another may follow at once


def starts_a_turn(own: Label, text: str) -> bool:
    """Further on in a reply, the speaker's surname may be a heading, and their name an item in a list."""
    return own.form != "surname" and not text[own.end :].lstrip()[:1].islower()


def speaks_as(label: Label, said: str, speaker: str, own_turn_follows: bool) -> tuple[bool, bool]:
    """Whether what follows another's name is said as them, and whether that is clear."""
    paragraph, _, rest = said.strip().partition("\n")
    to_them, as_them = bool(_TO_THEM.search(paragraph)), bool(_AS_THEM.match(paragraph))
    first_name = next(iter(_parts(plain(speaker))), None)
    if paragraph[:1].islower():
        return False, True  # "Ben: what would you do?"
    if own_turn_follows and not label.set_apart:
        return True, True  # a script
    if _QUOTATION.match(paragraph):
        return False, label.set_apart or bool(rest.strip()) or paragraph.rstrip("*_")[-1:] not in "\"”»」’'"
    if label.set_apart or label.form == "surname":
        return False, not as_them or label.set_apart  # such as the heading "Price:"
    if first_name and re.search(rf"\b{re.escape(first_name)}\b(?:[,.!?]|['’]s)", paragraph.casefold()):
        return True, not label.in_doubt  # they answer the speaker
    if to_them or label.in_doubt:
        return as_them and label.form == "whole", not (as_them or label.form == "whole")
    return as_them or (label.form == "whole" and not re.match(r"\W*(?:We|Our)\b", paragraph)), as_them


@lru_cache(maxsize=1024)
def _names(speaker: str, others: tuple[str, ...]) -> dict[str, Named]:
    """Each way to name someone. A full name beats a part of another."""
    people = [*((plain(name), False) for name in others), (plain(speaker), True)]
    names = {"user": Named(False, "whole"), "assistant": Named(True, "part")}  # a chat template's roles
    for name, own in people:
        parts = _parts(name)
        titled = (f"{title}{stop} {last}" for last in parts[-1:] for title in _TITLES for stop in ("", "."))
        names |= dict.fromkeys(parts[-1:], Named(own, "surname"))
        names |= dict.fromkeys([*parts[:1], *titled], Named(own, "part"))
    return names | {name: Named(own, "whole") for name, own in people if name}


def _parts(name: str) -> list[str]:
    return [
        part
        for part in name.split()
        if part.rstrip(".") not in _TITLES and len(part) > 1 and not part.isdigit()
    ]
