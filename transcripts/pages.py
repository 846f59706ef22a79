"""Taking off what printing added to a text: line numbers, page heads, and breaks within a bracket."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from folkmoot.transcripts.pieces import CLOCK

_LINE_NUMBERS = (
    re.compile(
        rf"\s*(?:{CLOCK}\s+|\d{{4,5}}:)?(?P<number>\d{{1,4}})(?P<text>\s.*?)?(?:(?<=\S)\s{{2,}}+{CLOCK}\s*)?"
    ),
    re.compile(r"(?P<text>.*\D)?(?P<number>\d\d?)\s*"),  # a PDF may give them after the line
)
_PAGE_NUMBER = re.compile(
    r"\[\[Page \w+\]\]|Page \d+|(?:Page )?\d+ of \d+|- ?\d+ ?-|\{time\} +\d+|\([A-D]\) +\([A-D]\)"
)
_BROKEN_BRACKET = re.compile(
    r"^ *(?:\([A-ZÀ-Þ][^()\n]*+(?:\n[^()\n]++){1,8}\)|\[[A-Z][^\[\]\n]*+(?:\n[^\[\]\n]++){1,8}\])\.? *$"
    # A label whose post or party is too long for its line.
    r"|^(?<![^\n]\n)[A-Z][^\n:()]{3,60}(?:\([^\n:()]*+|(?<=\w), [^\n:()]{0,80}[a-z,-] ?)"
    r"\n[^\n:]{1,60}(?<=[\w)]): *$",
    re.MULTILINE,
)
_EDGE = 6  # lines on each side of a page break that may be its head or foot


def plain_lines(text: str) -> list[str]:
    """The lines, stripped, with an empty one between paragraphs that only an indent kept apart."""
    if text.count("· ·") > 10:  # court reporters' hard spaces
        text = text.replace("·", " ")
    lines = _without_page_heads(_without_line_numbers(text.replace("\f", "\n\f\n").split("\n")))
    lines = _BROKEN_BRACKET.sub(lambda found: found[0].replace("\n", " "), "\n".join(lines)).split("\n")
    running = Counter(_indent(line) for line in lines if line.lstrip()[:1].islower())
    if running.total() < 0.15 * sum(map(bool, lines)) or not running:
        return [line.strip() for line in lines]
    margin = running.most_common(1)[0][0]
    return [part for line in lines for part in [""] * (_indent(line) > margin + 1) + [line.strip()]]


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def _without_line_numbers(lines: list[str]) -> list[str]:
    filled = [line for line in lines if line.strip(" \t")]
    for pattern in _LINE_NUMBERS:
        found = {
            at: x for at, line in enumerate(filled) if len(line) < 200 and (x := pattern.fullmatch(line))
        }
        steps = [
            (a, b)
            for a, b in pairwise(found)
            if int(found[b]["number"]) == int(found[a]["number"]) + 1 and (b == a + 1 or found[b]["text"])
        ]
        if len(steps) < max(3, 0.3 * len(filled)):
            continue
        numbered = {at for step in steps for at in step}
        texts = {at: found[at]["text"] for at in found if found[at]["text"]}
        kept = set(range(len(filled)))
        # Where each page numbers its lines, what stands between two pages is their head, or an index.
        pages = sum(int(found[at]["number"]) == 1 for at in numbered)
        if pages > 1 and 3 * sum(len(texts[at]) for at in numbered & texts.keys()) > sum(map(len, filled)):
            kept = {at for a, b in steps for at in range(a, b + 1)}
            kept |= (alone := {at for at in texts if int(found[at]["number"]) == 1})
            numbered |= alone
        for at in numbered | (found.keys() - texts.keys()):  # blanks in place of the number keep the indent
            filled[at] = " " * found[at].start("text") + re.sub(r"(?<=\S) {3,}", "  ", texts.get(at, ""))
        return [filled[at] for at in sorted(kept) if filled[at].strip(" \t")]
    return lines


def _without_page_heads(lines: list[str]) -> list[str]:
    """A head recurs, but for its page number, and only where a page breaks."""
    places = defaultdict(list)
    for at, line in enumerate(lines):
        if len(line) < 200 and (shape := re.sub(r"\d+", "0", " ".join(line.split()))):
            places[shape].append(at)
    breaks = {at for at, line in enumerate(lines) if line == "\f" or _PAGE_NUMBER.fullmatch(line.strip())}
    for shape, ats in places.items():
        counts_pages = len(shape) > 25 and ":" not in shape and (shape[0] == "0" or shape[-1] == "0")
        if counts_pages and len({lines[at] for at in ats}) == len(ats) > 2:
            breaks.update(ats if all(b - a > 20 for a, b in pairwise(ats)) else ())
    edges = {near for at in breaks for near in range(at - _EDGE, at + _EDGE + 1)}
    edges.update(range(len(lines) - 2, len(lines)) if breaks else ())  # the last page's foot
    heads = set(breaks)
    for shape, ats in places.items():
        is_speech = shape.endswith((*".?!:)]",)) or re.search(r": |0:0|^0 |^[a-z]", shape)
        if not is_speech and len(ats) >= max(2, len(breaks) / 3) and edges.issuperset(ats[1:]):
            heads.update(ats if len(edges) < 0.8 * len(lines) or len(shape) > 25 or "0" in shape else ())
    return [line for at, line in enumerate(lines) if at not in heads]
