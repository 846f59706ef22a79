"""Telling a model's private thinking, and its template's control tokens, from what it says."""

import re
from functools import lru_cache

_NAME = r"(?:[\w:-]{0,12}(?:think|thought|reasoning|monologue|scratchpad)[\w-]{0,12}|analysis|reflection)"
# What opens a thought, and what closes it. A call of a tool that is written out is as private.
_PAIRS = [
    (rf"<(?P<tag>{_NAME}|tool_call)(?: [^<>\n]{{0,80}})?>", "</(?P=tag)>"),
    (rf"<\|(?:begin_of_|start_)?{_NAME}\|>", rf"<\|(?:/|end_of_|end_){_NAME}\|>"),
    (r"\[(?:think|thinking|thought)\]", r"\[/(?:think|thinking|thought)\]"),
    (r"<details[^<>\n]{0,80}reasoning[^<>\n]{0,80}>", "</details>"),
    (r"```(?:think|thinking|thought|reasoning)\n", "```"),
    (r"[*_]Thinking\.\.\.[*_]\s+>", r"\n(?![>\n])"),
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),
    (r"<\|channel>thought", r"<channel\|>"),
    ("◁think▷", "◁/think▷"),
    ("<unused94>", "<unused95>"),
    (r"\[TOOL_CALLS\]", r"\Z"),
]
# Within a sentence, a tag that is never closed is only being mentioned.
_AT_A_BREAK = r"(?:^|(?<=[.!?:>]))[ \t]{0,3}"
_THOUGHT = re.compile("|".join(f"{start}.*?{end}" for start, end in _PAIRS), re.DOTALL | re.IGNORECASE)
_THOUGHT_START = re.compile(
    f"{_AT_A_BREAK}(?:{'|'.join(start for start, _ in _PAIRS)})", re.IGNORECASE | re.MULTILINE
)
# Some chat templates open the thought themselves, so that the reply holds only its end.
_THOUGHT_END = re.compile(
    rf"<\|?(?:/|end_of_|end_){_NAME}\|?>|\[/think\]|◁/think▷|<channel\|>|<unused95>|<\|inner_suffix\|>"
    r"|\[BEGIN FINAL RESPONSE\]|__LM_STUDIO_INTERNAL_\w*?REASONING_END_[0-9a-f]*(?:__)?|\.\.\.done thinking\."
    # gpt-oss, where a server has taken out the tokens around its channels
    r"|assistant(?:final|commentary)(?: ?json(?=\s*\{))?|(?<=[.!?] )assistant final ",
    re.IGNORECASE,
)

_CHANNEL = re.compile(r"(?:<\|start\|>\w*)?<\|channel\|>(\w+)([^\n]{0,80}?)(?:<\|message\|>|\Z)")
_BARE_CHANNEL = re.compile(r"\A(?:assistant)?(?:(analysis ?|thought\n)|final|commentary)(?=[A-Z{\"“])")

# Thinking under a heading. Speech may well have the last two, so there only a final answer gives it away.
_START = r"\A(?:[^\n:]{1,60}:\s{0,3})??[ \t#*_(\[]{0,8}"
_THINKING = r"(?:(?:inner |internal |private )?(?:thoughts?|monologue)|(?:thinking|thought) process|thinking"
_THINKING += r"|reasoning|here (?:is my thought process|are my reasoning steps))"
_FINAL = r"[*_]{0,3}(?:final (?:answer|response)|here is my response)[*_]{0,3}[:\n][*_]{0,3}"
_ANSWER = rf"(?:^[ \t#*_]{{0,8}}(?:answer|response|reply|speech|output)[*_]{{0,3}}[:\n][*_]{{0,3}}|{_FINAL})"
_HEADED = re.compile(
    rf"{_START}(?:{_THINKING}[*_]{{0,3}}(?:(?::|\.\.\.\n).*?(?:{_ANSWER}|\Z)|\n.*?{_ANSWER})"
    rf"|(?:analysis|plan)[*_]{{0,3}}[:\n].*?{_FINAL})",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_ONLY_FINAL = re.compile(rf"\A\s*{_FINAL}", re.IGNORECASE)

# What follows the end of a turn is the template's next one.
_TURN_ENDS = re.compile(
    r"<[|｜](?:im_end|im_start|eot_id|eom_id|eot|end|endoftext|end.of.(?:text|turn|sentence)|return|call"
    r"|start|start_header_id|user|assistant|system)[|｜]>|<(?:end|start)_of_turn>|<eos>|</s>|<turn\|>|<\|turn>"
    r"|\[/?INST\]|\[e~\[|<end_of_utterance>|<\|[a-z_]+\|?\Z",
    re.IGNORECASE,
)
_ROLE = re.compile(
    r"\A\s*(?:assistant|model)?(?:<\|end_header_id\|>|<\|message\|>|<\|im_sep\|>|\n|\Z| (?=[A-Z]))"
)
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
    said = _THOUGHT.sub("", _final_channel(text))
    if unclosed := _THOUGHT_START.search(said):
        said = said[: unclosed.start()]
    said = _THOUGHT_END.split(said)[-1].lstrip()
    if bare := _BARE_CHANNEL.match(said):
        said = "" if bare[1] else said[bare.end() :]
    said = _HEADED.sub("", said, count=1)
    thought = said != text.lstrip() and _letters(said) < _letters(text)
    said = _ONLY_FINAL.sub("", said) if thought else said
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
