"""WebVTT and SRT. Zoom's and Teams' files bend both standards, so strict parsers refuse them."""

import html
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import zip_longest

from folkmoot.transcripts.cues import find_cues
from folkmoot.transcripts.labels import could_be_name, is_capitalised, parse_label
from folkmoot.transcripts.pieces import UNKNOWN_SPEAKER, Conversation, Piece, piece_of_speech, seconds

TIMING = re.compile(r"^[ \t]*(\d[\d:.,]{0,15}) {0,3}--> {0,3}(\d[\d:.,]{0,15})(?:[ \t].*)?$", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})?\s([^<>]{1,250})>", re.IGNORECASE)
_NO_VOICE = re.compile(r"<v ?>")  # Teams, where it cannot tell who speaks
_PHONE = re.compile(r"\+?\d[\d *()-]{6,18}\d")
_STYLING = re.compile(
    r"</?(?:[vcibu]|lang|ruby|rt|font)(?:[ .][^<>]{0,100})?>|<\d[\d:.]{4,14}>|\{\\an?\d{1,2}\}", re.IGNORECASE
)
_IN_BRACKETS = re.compile(r"(?:- ?)?\[([^\[\]]{1,60})\]:? (?=\S)")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")


def _captions(text: str) -> Iterator[tuple[float | None, float | None, list[str]]]:
    timings = list(TIMING.finditer(text))
    has_ids = text.lstrip().startswith("WEBVTT")
    for timing, following in zip_longest(timings, timings[1:]):
        body = text[timing.end() : following.start() if following else None]
        lines = [line.strip() for line in body.split("\n")[1 : -1 if following else None]]
        if following and lines and (lines[-1].isdigit() or (has_ids and len(lines) > 1 and not lines[-2])):
            lines.pop()  # the next caption's number or id
        blocks = "\n".join(lines).split("\n\n")
        kept = (block for at, block in enumerate(blocks) if not (at and _NOT_A_CUE.match(block.lstrip())))
        yield seconds(timing[1]), seconds(timing[2]), [x for block in kept for x in block.split("\n") if x]


def _plain(text: str) -> str:
    return " ".join(html.unescape(_STYLING.sub("", text)).split())


def _names_come_first(captions: list[list[str]]) -> bool:
    """Teams' Word export gives the name a line of its own, above the speech."""
    firsts = Counter(lines[0] for lines in captions if len(lines) > 1)
    named = sum(
        n for name, n in firsts.items() if could_be_name(name) and is_capitalised(name) and ":" not in name
    )
    return named > 0.8 * len(captions) and len(firsts) < named


def read_captions(text: str, speakers: Mapping[str, str]) -> Conversation:
    """`speakers` are the names that the user gave, each under its case-folded form."""
    voiced = bool(_VOICE.search(text))
    captions = list(_captions(_NO_VOICE.sub(f"<v {UNKNOWN_SPEAKER}>", text) if voiced else text))
    headed = not voiced and _names_come_first([lines for *_, lines in captions])
    rows: list[Piece] = []  # a line each, with an empty label where it names nobody
    firsts = []
    for start, end, lines in captions:
        firsts.append(len(rows))
        if headed and len(lines) > 1:
            rows.append(Piece(lines[0], _plain(" ".join(lines[1:])), start, end))
            continue
        for line in lines:
            parts = ["", *_VOICE.split(line)]
            voices = zip(parts[::2], parts[1::2], strict=True)
            rows += [Piece(_plain(name), _plain(said), start, end) for name, said in voices if name or said]
    if not (voiced or headed):
        _label(rows, firsts, speakers)
    label = UNKNOWN_SPEAKER
    if not any(row.label for row in rows):
        if len(speakers) != 1:
            return Conversation([])
        label = next(iter(speakers.values()))
    pieces = []
    for row in rows:
        piece = piece_of_speech(label := row.label or label, row.text, row.start, row.end)
        if piece.spoken or (row.label and row.text):
            pieces.append(piece)
    return Conversation(pieces)


def _label(rows: list[Piece], firsts: list[int], speakers: Collection[str]) -> None:
    for at, cue in find_cues([row.text for row in rows], speakers).items():
        if not cue.header:
            rows[at].label, rows[at].text = cue.label, cue.rest
    openings = [rows[at] for at in firsts if at < len(rows)]
    bare = [row for row in openings if not row.label]
    # Zoom labels every caption, with any name that a participant cared to type.
    typed = [row for row in bare if _has_typed_name(row.text)]
    if not speakers and len(bare) < len(openings) / 2 and len(bare) - len(typed) < len(openings) / 5:
        for row in typed:
            row.label, _, row.text = row.text.partition(": ")
    elif len(bare) == len(openings):
        for row in bare:
            if (found := _IN_BRACKETS.match(row.text)) and _is_voice(found[1]):
                row.label, row.text = found[1], row.text[found.end() :]


def _has_typed_name(text: str) -> bool:
    name, colon, _ = text[:250].partition(": ")
    return bool(colon and (could_be_name(parse_label(name).name) or _PHONE.fullmatch(name)))


def _is_voice(name: str) -> bool:
    """ "[Ana] Hello" names a speaker, but "[Music] Hello" does not."""
    return is_capitalised(name) and piece_of_speech("", f"[{name}] .").text != "."
