"""Telling a model's private thinking, and its template's control tokens, from what it says."""

import re
from functools import lru_cache

_TAG = r"(?:seed:)?(?:think(?:ing)?|thoughts?|reasoning|analysis|scratchpad|reflection|monologue)"
_OPEN = rf"(?:<\|?(?:begin_of_|start_)?{_TAG}\|?>|\[{_TAG}\]|◁think▷|<\|channel>thought|<unused94>)"
_CLOSE = (
    rf"(?:<\|?(?:/|end_of_|end_){_TAG}\|?>|\[/{_TAG}\]|◁/think▷|<channel\|>|<unused95>"
    r"|\[BEGIN FINAL RESPONSE\]"
    r"|__LM_STUDIO_INTERNAL_\w*?REASONING_END_[0-9a-f]*(?:__)?|\.\.\.done thinking\."
    # gpt-oss, where a server has taken out the tokens around its channels
    r"|assistant(?:final|commentary)(?: ?json(?=\s*\{))?)"
)
_THOUGHT = re.compile(rf"{_OPEN}.*?(?:{_CLOSE}|\Z)", re.DOTALL | re.IGNORECASE)
# Some chat templates open the thought themselves, so that the reply holds only its end.
_THOUGHT_END = re.compile(_CLOSE, re.IGNORECASE)
_THOUGHT_START = re.compile(_OPEN, re.IGNORECASE)

_CHANNEL = re.compile(r"(?:<\|start\|>\w*)?<\|channel\|>(\w+)([^\n]{0,80}?)(?:<\|message\|>|\Z)")
_BARE_CHANNEL = re.compile(r"\A(?:assistant)?(?:(analysis)|final|commentary)(?=[A-Z{\"“])")

# Thinking under a heading. After some headings anything is thought; others need an answer to follow.
_START = r"\A(?:[^\n:]{1,60}:\s*)??[\s#*_(\[]*"
_SURELY = (
    r"(?:thoughts?|thinking(?: process)?|thought process|(?:inner|internal|private) (?:monologue|thoughts?))"
)
_SURELY = rf"(?:{_SURELY}|here (?:is my thought process|are my reasoning steps))"
_ANSWER = r"[*_]*(?:final (?:answer|response)|here is my response)"
_ANSWER = rf"(?:^[\s#*_]*(?:answer|response|reply|speech|output)|{_ANSWER})"
_HEADED = re.compile(
    rf"{_START}(?:{_SURELY}[*_]*(?::|\.\.\.\n).*?(?:{_ANSWER}[*_]*[:\n][*_]*|\Z)"
    rf"|(?:reasoning|analysis|plan|thinking|thoughts?)[*_]*[:\n].*?{_ANSWER}[*_]*[:\n][*_]*)",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)

# What follows the end of a turn is the template's next one.
_TURN_ENDS = re.compile(
    r"<[|｜](?:im_end|im_start|eot_id|eom_id|eot|end|endoftext|end.of.(?:text|turn|sentence)|return|call"
    r"|start|start_header_id|user|assistant|system)[|｜]>|<(?:end|start)_of_turn>|<eos>|</s>|<turn\|>|<\|turn>"
    r"|\[/?INST\]",
    re.IGNORECASE,
)
_ROLE = re.compile(r"\A\s*(?:assistant|model)?(?:<\|end_header_id\|>|<\|message\|>|<\|im_sep\|>|\n|\Z)")
_TOKEN = re.compile(
    r"<[|｜][\w▁/ .-]{1,40}[|｜]>|<(?:bos|s|pad|unk|unused\d+|seed:\w+)>|</?(?:answer|response|final|output)>"
    r"|\[END FINAL RESPONSE\]",
    re.IGNORECASE,
)


def ends_a_thought(text: str, unopened: bool = False) -> bool:
    """Whether a thought ends in it. With `unopened`, one whose start the reply does not hold."""
    return bool(_THOUGHT_END.search(text)) and not (unopened and _THOUGHT_START.search(text))


def without_thinking(text: str) -> str:
    return spoken_part(text)[0]


@lru_cache(maxsize=256)  # each reply is looked at several times
def spoken_part(text: str) -> tuple[str, bool, str]:
    """What the reply says, whether it held thinking, and what came after the end of its turn."""
    said = _THOUGHT_END.split(_THOUGHT.sub("", _final_channel(text)))[-1].lstrip()
    if bare := _BARE_CHANNEL.match(said):
        said = "" if bare[1] else said[bare.end() :]
    said = _HEADED.sub("", said, count=1)
    thought = said != text.lstrip() and _letters(said) < _letters(text)
    pieces = (
        _TOKEN.sub("", _ROLE.sub("", piece) if at else piece)
        for at, piece in enumerate(_TURN_ENDS.split(said))
    )
    first, *after = [piece.strip() for piece in pieces if piece.strip()] or [""]
    return first, thought, "\n".join(after)


def _letters(text: str) -> int:
    """Of what is not a mark of thinking, so that an empty block counts for nothing."""
    return sum(map(str.isalnum, _THOUGHT_START.sub("", _THOUGHT_END.sub("", _CHANNEL.sub("", text)))))


def _final_channel(text: str) -> str:
    """Of gpt-oss's channels: the last that is final, or else the last that is addressed to nobody."""
    before, *parts = _CHANNEL.split(text)
    channels = list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
    for wanted in ("final", "commentary"):
        if said := [body for name, header, body in channels if name == wanted and "to=" not in header]:
            return said[-1]
    return "" if channels else before
