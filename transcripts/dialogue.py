"""From a text's lines and cues to pieces of speech, without what is nobody's speech."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile

from folkmoot.transcripts import hansard
from folkmoot.transcripts.cues import Cues
from folkmoot.transcripts.forms import ANGLES, split_stamp
from folkmoot.transcripts.labels import has_party, parse_label
from folkmoot.transcripts.pieces import (
    CLOCK,
    Conversation,
    Piece,
    is_direction,
    piece_of_speech,
    seconds,
    title_and_prose,
)

_FURNITURE = re.compile(
    rf"[-=_* ]{{3,}}|```\w*|[\[(]?{CLOCK}[\])]?:?|Transcribed by https://otter\.ai|"
    r"(?:[*(]{0,2}[^\Wa-z]\S{0,30} ){1,5}(?:(?:started|stopped) transcription|(?:joined|left) the meeting)|"
    r"(?i:end of (?:transcript|recording)\.?)|PART \d+ OF \d+ ENDS.{0,15}|"
    rf"(?:Meeting|Transcription) ended after {CLOCK}.{{0,3}}|"
    r"This editable transcript was computer generated.*|AI-generated content may be incorrect\.?"
)
_HEADING = re.compile(
    r"#{1,6} .*|\**(?:Agenda item|Item) \w{1,3}(?::.{0,70}[^.?!])?\**|"
    r"(?:\w+ )?(?i:present|attendees|in attendance|apologies|absent): (?:[A-Z][^ ]*,? |and )+[A-Z][^ ]*"
)
_NO_MESSAGE = re.compile(
    r'(?:Reacted to|Replying to|Removed an? .{1,12} reaction from) ["“].*["”](?: with .{1,12})?:?|'
    r'[^"]{0,30}"[^"]{15,60}(?:\.\.\.|…)"[^".?!]{0,25}(?<=[^\w\s"])|'  # a reaction in another language
    r"\u200e.*|<(?:[^<>]{1,40}|\w+: \d{8}-.*)>|\S+ \(file attached\)|null|"  # WhatsApp's
    r"(?:This message was|You) deleted(?: this message)?\.?|Messages and calls are end-to-end encrypted\..*"
)
_IRC_NOTICE = re.compile(r"(?:-[-!]-|\*+|===|-->|<--)\s")
_AUDIENCE = re.compile(
    r"(?:everyone|all|allen?|alla|todos|tous|tout le monde|tutti|iedereen|wszys\w+|все[мх]?|"
    r"皆様|全員|所有人|모두)(?: ?[(（].*| in .*[^)])?|"
    r"[^(（]*\b(?:pan[eé]l+ist\w+|hosts|attendees|diskussionsteilnehmer|group chat)",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"\**(?:(?P<said>Question |Q)\d{1,3}\b[.:)]?|\d{1,2}[.)])\** .{1,300}")
# What follows one of these was handed in or printed afterwards.
_ENDS_SPEECH = re.compile(r"[\[(](?:.*follows?:|Whereupon.*(?:adjourned|concluded|submitted).*)[\])]")
_ENDS_SENTENCE = tuple('.?!…。”"')


def read_dialogue(lines: list[str], cues: Cues, *, headed: bool = False) -> Conversation:
    """With `headed`, the names stand on lines of their own, and each line of speech is a paragraph."""
    members = filter(hansard.is_member, {cue.label for cue in cues.values()})
    parliament = any(headed or has_party(parse_label(label)) for label in members)
    above = [line for line in lines[: next(iter(cues), 0)] if line and not _FURNITURE.fullmatch(line)]
    if cues and cues[min(cues)].logged:
        above = [*_message(lines[min(cues)], above)]
    guided = any(map(_QUESTION.fullmatch, above[-1:]))  # the interviewer's questions have no label
    above = [*takewhile(lambda line: not (parliament and hansard.opens_record(line, False)), above)]
    conversation = Conversation([], *title_and_prose([x for x in above if not hansard.is_procedure(x)]))
    audiences = _audiences(cues)
    for at, following in pairwise([*cues, len(lines)]):
        cue = cues[at]
        if cue.to not in audiences:
            conversation.private += 1
        elif cue.label:
            said = ["" if _NO_MESSAGE.fullmatch(cue.rest) and cue.time is not None else cue.rest]
            if cue.logged:
                said += _message(lines[at], lines[at + 1 : following])
            else:
                said += lines[at + 1 : following]
                _drop_headings(said, parliament, guided)
            time = cue.time if cue.time is not None else _time_near(lines, at, headed)
            conversation.pieces += _pieces(cue.label, said, time, parliament, headed)
    return conversation


def _time_near(lines: list[str], at: int, headed: bool) -> float | None:
    """A time on a line of its own, next to a cue."""
    near = [*filter(None, lines[at + 1 : at + 3])][:1] + [*filter(None, lines[max(at - 2, 0) : at])][-1:]
    if headed:
        return next((seconds(line) for line in near if hansard.TIME.fullmatch(line)), None)
    return seconds(lines[at - 1]) if at and ":" in lines[at - 1][:6] else None


def _audiences(cues: Cues) -> set[str]:
    """The addressees that are public. In an unlisted language, the one that most people write to."""
    senders = Counter(to for to, _ in {(cue.to, cue.name) for cue in cues.values()})
    public = {to for to in senders if not to or _AUDIENCE.fullmatch(to)}
    for to, count in [] if public else senders.most_common(1):
        if count > 1 and to[-1] not in ")）" and all(to.casefold() != cue.name for cue in cues.values()):
            public.add(to)
    return public


def _message(head: str, below: list[str]) -> Iterator[str]:
    """In a chat, a stamp like the message's own but without a name starts a notice: someone has joined."""
    own, *stamps = (re.sub(r"[\w\s]", "", x.removesuffix(split_stamp(x)[2])) for x in [head, *below])
    for line, stamp in zip(below, stamps, strict=True):
        if (own and stamp == own) or (_IRC_NOTICE.match(line) and ANGLES.search(head)):
            return
        if not _NO_MESSAGE.fullmatch(line):
            yield line


def _drop_headings(said: list[str], parliament: bool, guided: bool) -> None:
    """What heads the next part comes after a finished sentence: "CROSS-EXAMINATION", "Question 2. Why?"."""
    end = len(said)
    while end > 1:
        line, question = said[end - 1], _QUESTION.fullmatch(said[end - 1])
        asked = question and (question["said"] or (guided and line.rstrip("*").endswith("?")))
        capitals = line.isupper() and not line.endswith(_ENDS_SENTENCE) and not said[0].isupper()
        heading = parliament and (hansard.is_heading(line) or hansard.is_procedure(line))
        if line and not (asked or capitals or heading or is_direction(line)):
            break
        end -= 1
        if asked and any(said[:end]):
            del said[end:]
    if said and said[end - 1].endswith((*".?!—]", "--")):
        said[end:] = filter(hansard.gesture_by, said[end:])


def _pieces(
    label: str, said: list[str], time: float | None, parliament: bool, headed: bool
) -> Iterator[Piece]:
    kept: list[str] = []
    closed = False
    for line in said:
        opening = not any(kept[:1])
        if parliament and (gesture := hansard.gesture_by(line)):
            yield from _piece(label, kept, time, headed)
            yield Piece(*gesture, spoken=False)
            kept, time, closed = [], None, False
        elif _ENDS_SPEECH.fullmatch(line) or (parliament and hansard.opens_record(line, opening)):
            closed = True
        elif closed or (opening and not line) or (headed and hansard.TIME.fullmatch(line)):
            continue
        elif opening and (line is said[0] or is_direction(line)):
            kept.append(line)
        elif opening and headed and parliament:
            kept.append(hansard.QUESTION_NUMBER.sub("", line))
        elif parliament and hansard.is_procedure(line):
            continue
        elif not (is_direction(line) or _FURNITURE.fullmatch(line) or _HEADING.fullmatch(line)):
            kept.append(split_stamp(line)[2] if line.startswith(("[", "(")) else line)
    yield from _piece(label, kept, time, headed)


def _piece(label: str, lines: list[str], time: float | None, headed: bool) -> Iterator[Piece]:
    if len(filled := list(filter(None, lines))) > 1 and is_direction(filled[0]) and not headed:
        lines = lines[1:]
    if text := "\n\n".join(filled) if headed else _paragraphs(lines):
        gesture = hansard.GESTURE.match(text)
        yield Piece(label, text, time, spoken=False) if gesture else piece_of_speech(label, text, time)


def _paragraphs(lines: list[str]) -> str:
    """Join lines again. A break before a lower-case letter was made by a page, not by the speaker."""
    parts: list[str] = []
    gap = "\n"
    for line in lines:
        if not line:
            gap = "\n\n"
            continue
        if parts:
            parts.append(" " if line[0].islower() and not parts[-1].endswith(_ENDS_SENTENCE) else gap)
        parts.append(line)
        gap = "\n"
    return "".join(parts).replace("\u200e", "").removesuffix("<This message was edited>")
