"""The unit that recall, repetition and the measures share, so that each is embedded once."""

import re
from functools import lru_cache

import sentencex
from markdown_it import MarkdownIt

from folkmoot.records.text import encodable, estimate_tokens

SHORTEST = 7  # tokens: "I agree." makes no point of its own
LONGEST = 50

_BREAKS = [re.compile(each) for each in (r"\w{4}[.!?]\s", r"[,;:—–]\s|[，；、]", r"(?<!\.\w\.)\s", r".")]
_MARKDOWN = MarkdownIt("js-default").disable("code")  # in plain text, an indent is only an indent
_ENDS = {"heading": ": ", "th": ", ", "td": ", ", "tr": "\n\n", "paragraph": "\n\n"}
# A line that stops without ending its sentence, where no list item follows.
_WRAPPED = re.compile(r"^(.{40,}[^\s.!?:])\n(?=[^\s•])|(?<!\n)\n(?=[a-z])", re.MULTILINE)
# The splitter ends a sentence in "9 a.m. Monday" and "approx. 30". Joining two by mistake does no harm.
_GOES_ON = re.compile(r"\b(?:\w\. ?){2}\n|\.\n\d++(?!\. )")


def plain(text: str) -> str:
    """Without Markdown's marks. A heading leads into its text, and a table has a line a row."""
    pieces = []
    for block in _MARKDOWN.parse(encodable(text).replace("\xa0", " ")):
        if block.type == "list_item_open" and block.info:
            pieces.append(f"{block.info}{block.markup} ")
        for token in block.children or [block]:
            shown = _ENDS.get(token.type.removesuffix("_close"), token.content)
            pieces.append("\n" if token.type.endswith("break") else shown)
    joined = re.sub(r"(?<=[.!?:]): |, (?=\n\n)", " ", "".join(pieces))
    return _WRAPPED.sub(lambda line: f"{line[1] or ''} ", joined)


@lru_cache(maxsize=20_000)
def passages(text: str) -> tuple[str, ...]:
    """A text's sentences, with a short one joined to the next and a long one cut in parts."""
    joined: list[str] = []
    cut = (each.strip() for line in plain(text).splitlines() for each in sentencex.segment("en", line))
    for sentence in filter(None, cut):
        last = joined[-1] if joined and len(joined[-1]) < 1000 else ""
        if last and (estimate_tokens(last) < SHORTEST or _GOES_ON.search(f"{last[-9:]}\n{sentence}")):
            sentence = f"{joined.pop()}{';' * last[-1].isalnum()} {sentence}"
        joined.append(sentence)
    if len(joined) > 1 and estimate_tokens(joined[-1]) < SHORTEST:
        joined[-2:] = [" ".join(joined[-2:])]
    return tuple(part for sentence in joined for part in _parts(" ".join(sentence.split())))


def _parts(text: str) -> list[str]:
    """Cut near the middle, at a sentence or clause if there is one, and mark the cut."""
    if estimate_tokens(text) <= LONGEST:
        return [text]
    middle = len(text) // 2
    reach = min(middle // 2, 60)
    cuts = ([m.end() for m in kind.finditer(text, middle - reach, middle + reach)] for kind in _BREAKS)
    cut = min(next(filter(None, cuts)), key=lambda place: abs(place - middle))
    return _parts(text[:cut].rstrip() + "…") + _parts("…" + text[cut:].lstrip())
