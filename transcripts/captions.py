"""WebVTT and SRT. Zoom's and Teams' files bend both standards, so strict parsers refuse them."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from folkmoot.transcripts.cues import Hints, find_cues, is_plausible
from folkmoot.transcripts.labels import could_be_name, is_capitalised, parse_label
from folkmoot.transcripts.pieces import (
    UNKNOWN_SPEAKER,
    Conversation,
    Piece,
    Transcript,
    piece_of_speech,
    seconds,
)

_ARROW = r"(?:[ \t]*-->[ \t]*|(?<=\.\d{3}),(?=\d+:\d\d:))"  # a comma in YouTube's and Google Meet's .sbv
TIMING = re.compile(rf"^[ \t]*(\d[\d:.,]{{0,15}}){_ARROW}(\d[\d:.,]{{0,15}})(?:[ \t].*)?$", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})?\s([^<>]{1,250})>", re.IGNORECASE)
_NO_VOICE = re.compile(r"<v ?>")  # Teams, where it cannot tell who speaks
_PHONE = re.compile(r"\+?\d[\d *()-]{6,18}\d")
_STYLING = re.compile(
    r"</v>|</?(?:[cibu]|lang|ruby|rt|font)(?:[ .][^<>]{0,100})?>|<\d[\d:.]{4,14}>|\{\\an?\d{1,2}\}",
    re.IGNORECASE,
)
_NEW_VOICE = re.compile(r"(?:>>|-(?![-\d])) ?")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")


@dataclass
class _Caption:
    id: str
    times: tuple[float | None, float | None]
    lines: list[str]


def _captions(text: str) -> Iterator[_Caption]:
    timings = list(TIMING.finditer(text))
    has_ids = text.lstrip().startswith("WEBVTT")
    next_id = text[: timings[0].start()].split("\n")[-2:][0].strip() if timings and has_ids else ""
    for timing, following in zip_longest(timings, timings[1:]):
        body = text[timing.end() : following.start() if following else None]
        lines = [line.strip() for line in body.split("\n")[1 : -1 if following else None]]
        own_id, next_id = next_id, ""
        if following and lines and (lines[-1].isdigit() or (has_ids and len(lines) > 1 and not lines[-2])):
            next_id = lines.pop()
        blocks = "\n".join(lines).split("\n\n")
        kept = (block for at, block in enumerate(blocks) if not (at and _NOT_A_CUE.match(block.lstrip())))
        said = (" ".join(_STYLING.sub("", line).split()) for block in kept for line in block.split("\n"))
        times = seconds(timing[1]), seconds(timing[2])
        yield _Caption(own_id, times, [x for x in said if x not in ("", "-")])


def _unroll(captions: list[_Caption]) -> None:
    """Rolling captions show again what the last one showed. Elsewhere a repeat was really said twice."""
    shown = [caption for caption in captions if caption.lines]
    fresh = [_new_lines(above.lines, below.lines) for above, below in pairwise(shown)]
    changed = [new for new, caption in zip(fresh, shown[1:], strict=True) if new != caption.lines]
    if len(changed) > max(1, len(fresh) / 3) and any(changed):
        for caption, new in zip(shown[1:], fresh, strict=True):
            caption.lines = new


def _new_lines(above: list[str], below: list[str]) -> list[str]:
    for count in range(min(len(above), len(below), 5), 0, -1):
        if above[-count:-1] == below[: count - 1] and f"{below[count - 1]} ".startswith(f"{above[-1]} "):
            return list(filter(None, [below[count - 1][len(above[-1]) + 1 :], *below[count:]]))
    return below


def _are_names(names: list[str], captions: int, hints: Hints) -> bool:
    """Whether most captions have a name in this place: their identifier, or a line above the speech."""
    if hints.speakers:
        return sum(name.casefold() in hints.speakers for name in names) > captions / 2
    named = [name for name in names if is_plausible(name) and is_capitalised(name) and ":" not in name]
    in_full = all(" " in name and not name.isupper() and name[-1].isalpha() for name in named)
    return len(named) > 0.8 * captions and (len(set(named)) < len(named) or in_full)


def read_captions(text: str, format: str, hints: Hints) -> Transcript:
    voiced = bool(_VOICE.search(text))
    captions = list(_captions(_NO_VOICE.sub(f"<v {UNKNOWN_SPEAKER}>" * voiced, text)))
    bare = not (voiced or hints.labels)
    headed = bare and _are_names([c.lines[0] for c in captions if len(c.lines) > 1], len(captions), hints)
    if not headed:
        _unroll(captions)
    ids = [caption.id for caption in captions if ": " not in "".join(caption.lines)[:30]]
    by_id = bare and _are_names(ids, len(captions), hints)
    rows: list[Piece] = []  # a line each, with an empty label where it names nobody
    firsts = []
    for caption in captions:
        firsts.append(len(rows))
        name = caption.lines.pop(0) if headed and len(caption.lines) > 1 else caption.id * by_id
        for line in caption.lines:
            parts = [name, *_VOICE.split(line)]
            for voice, said in zip(parts[::2], parts[1::2], strict=True):
                if voice or said:
                    rows.append(Piece(html.unescape(voice), html.unescape(said).strip(), *caption.times))
    if not (voiced or headed or by_id):
        _label(rows, firsts, hints)
    named = sum(bool(row.label) for row in rows)
    if not named and len(hints.speakers) != 1:
        return Transcript(format)
    label = UNKNOWN_SPEAKER if named else next(iter(hints.speakers.values()))
    changes = [row for row in rows if named and not (voiced or row.label) and _NEW_VOICE.match(row.text)]
    for row in changes:
        row.label, row.text = UNKNOWN_SPEAKER, row.text.lstrip(">- ")
    pieces = []
    for row in rows:
        piece = piece_of_speech(label := row.label or label, row.text, row.start, row.end)
        if piece.spoken or (row.label and row.text):
            pieces.append(piece)
    shown = "".join(f"\n    {row.text[:100]}" for row in changes[:4])
    doubt = f"{len(changes)} changes of speaker name nobody, and would be {UNKNOWN_SPEAKER}'s:{shown}"
    return Transcript(format, [Conversation(pieces)], " ", doubt if len(changes) > named else None)


def _label(rows: list[Piece], firsts: list[int], hints: Hints) -> None:
    for at, cue in find_cues([row.text for row in rows], hints).items():
        if cue.label and not cue.header:
            rows[at].label, rows[at].text = cue.label, cue.rest
    openings = [rows[at] for at in firsts if at < len(rows)]
    bare = [row for row in openings if not row.label]
    # Zoom labels every caption, with any name that a participant cared to type.
    typed = [row for row in bare if _has_typed_name(row.text)]
    if not hints and len(bare) < len(openings) / 2 and len(bare) - len(typed) < len(openings) / 5:
        for row in typed:
            row.label, _, row.text = row.text.partition(": ")


def _has_typed_name(text: str) -> bool:
    name, colon, _ = text[:250].partition(": ")
    return bool(colon and (could_be_name(parse_label(name).name) or _PHONE.fullmatch(name)))
