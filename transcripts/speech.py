"""A text's words in any script, for the matcher to look at in their context."""

import re
import unicodedata
from collections.abc import Container, Iterable
from functools import cached_property, lru_cache
from itertools import accumulate

from folkmoot.records.text import unaccented
from folkmoot.transcripts.lexicon import GRAMMAR, HONORIFICS, TITLES

Phrase = tuple[str, ...]

# Thai, Japanese, Chinese and Korean join a name to the next word, so each of their characters is a token.
UNSPACED = re.compile("[\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af]")
_OPTIONAL_MARKS = "\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u0640\u064b-\u065f"
TOKEN = re.compile(
    rf"{UNSPACED.pattern}|(?:[^\W_{UNSPACED.pattern[1:]}++|[{_OPTIONAL_MARKS}\u0900-\u0963\u0966-\u0dff])++"
)
_AT_TOKENS = re.compile(f"({TOKEN.pattern})")
_STROKES = str.maketrans("ıłøđة", "ilodه")
_PREFIX = re.compile("[وف]?(?:[بلك]|يا)?(?:ال)?|و?لل|ו?(?:כ?ש)?[בכלמה]?")  # "and", "to", "the" and so on
_WITHIN_NAME = re.compile(r"[^\S\n]*\n?[^\S\n]*|[-‐‑–'’_・·]")
_OPENS = re.compile('[.?!:\n“"¿¡«…]')
_ASKS = re.compile(r"(?i)(?:will|may)\b[^.!]{0,500}\?")
_ACTS = re.compile(
    r" (?:is|was|ha[sd]|does|did|[cw]ould|should|will|can|must|just|also|never|told|took|went|got|gave"
    r"|\w{3,}ed|(?!this)\w{2,}s (?:an?|the|in|on|at|to|for|with|that|it|us|me|her|his|not?|\d+))(?:n['’]t)?\b"
)


@lru_cache(maxsize=100_000)
def fold(word: str) -> str:
    """Without case or accents, since captions and typists drop both."""
    bare = unaccented(unicodedata.normalize("NFKD", word.casefold()), _OPTIONAL_MARKS)
    return bare.translate(_STROKES)


def phrase(text: str) -> Phrase:
    return tuple(map(fold, TOKEN.findall(text)))


class Speech:
    def __init__(self, text: str, names: Container[str] = ()) -> None:
        """Any of the `names` is parted from an Arabic or Hebrew prefix."""
        self.text = text
        self._parts = _AT_TOKENS.split(text)  # a gap, a token, a gap and so on
        if names and re.search("[\u05d0-\u06ff]", text):
            self._part_prefixes(names)
        self.written = self._parts[1::2]
        self.words = tuple(map(fold, self.written))

    def _part_prefixes(self, names: Container[str]) -> None:
        for at in range(1, len(self._parts), 2):
            token = self._parts[at]
            for size in range(len(token) - 2):
                if fold(token[size:]) in names and _PREFIX.fullmatch(fold(token[:size])):
                    self._parts[at - 1] += token[:size]
                    self._parts[at] = token[size:]
                    break

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self._parts)))

    def start(self, at: int) -> int:
        return self._ends[2 * at]

    def end(self, at: int) -> int:
        return self._ends[2 * at + 1]

    def replaced(self, spans: Iterable[tuple[int, int, str]]) -> str:
        """The text with a label in place of each span of tokens. Two parts of one name become one."""
        parts, done = [""], 0
        for first, end, label in spans:
            start = self.start(first)
            if start >= done and (self.text[done:start], label) != (" ", parts[-1]):
                parts += [self.text[done:start], label]
            done = max(done, self.end(end - 1))
        return "".join(parts) + self.text[done:]

    def gap(self, at: int) -> str:
        return self._parts[2 * at]

    def rest(self, at: int) -> str:
        return self.text[self.end(at) : self.end(at) + 40].lstrip("*_")  # Markdown

    def joined(self, at: int, *, commas: bool = False) -> bool:
        """Whether a word and the one before it can be parts of one name."""
        if not 0 < at < len(self.words):
            return False
        gap, before = self.gap(at), self.words[at - 1]
        if len(before) == 1 or (len(before) <= 4 and before in TITLES):
            gap = gap.removeprefix(".")
        return len(gap) < 10 and bool(_WITHIN_NAME.fullmatch(gap.lstrip(",/") if commas else gap))

    def word_before(self, at: int) -> str:
        return self.words[at - 1] if self.joined(at) else ""

    def title_before(self, at: int) -> bool:
        if (title := self.word_before(at)) in HONORIFICS:
            return True
        return title in TITLES and not self.written[at - 1].islower() and self.capital_at(at)

    def is_lower(self, at: int) -> bool:
        return self.written[at].islower()

    def is_typed_in_lower_case(self, at: int) -> bool:
        """Whether its paragraph lacks the capital with which careful writing starts."""
        return not self.text[self.text.rfind("\n", 0, self.start(at)) + 1].isupper()

    def asks(self, at: int) -> bool:
        return self.opens_sentence(at) and bool(_ASKS.match(self.text, self.start(at)))

    def is_name_like(self, at: int, beside: int) -> bool:
        """Not an acronym, unless the name beside it is in capitals too and the rest of the text is not."""
        word = self.written[at]
        shouted = self.written[beside].isupper() and not self.text.isupper()
        return word.isalpha() and (not word.isupper() or len(word) == 1 or shouted)

    def capital_at(self, at: int) -> bool:
        return self.joined(at) and self.written[at][0].isupper() and self.words[at] != "i"

    def capital_before(self, at: int) -> bool:
        return self.joined(at) and self.written[at - 1][0].isupper() and self.words[at - 1] != "i"

    def opens_sentence(self, at: int) -> bool:
        return at == 0 or (bool(_OPENS.search(self.gap(at))) and not self.title_before(at))

    def acts(self, at: int) -> bool:
        """Whether a verb seems to follow: "Hope has", "Hope lives in", but not "Hope taxes work"."""
        return bool(_ACTS.match(self.rest(at)))

    def qualifies(self, at: int) -> bool:
        """Whether it describes the next word, as in "City staff"."""
        noun = self.joined(at + 1) and self.is_lower(at + 1) and self.words[at + 1] not in GRAMMAR
        return noun and not self.acts(at)


class Vocabulary:
    """What a whole transcript shows of its words, which holds in any language that has letter case."""

    def __init__(self, text: str) -> None:
        distinct = " ".join(dict.fromkeys(text.split()))  # far less to tokenise
        self.written = dict.fromkeys(TOKEN.findall(distinct))
        self.lower_case = {fold(word) for word in self.written if word.islower()}
        after_the = set(
            re.findall(r"\b(?:[Tt]he|[Tt]his|[Oo]ur|[Yy]our|[Mm]y|their|its|[Dd]as|[Dd]ie|eine) (\w+)", text)
        )
        self.nouns = {fold(word) for word in after_the if word.islower()}
        self.things = {fold(word) for word in after_the if not word.islower()}  # the Bill, the Treasury
        within = set(re.findall(r"(?<=[\w,] )[^\W\d_a-z]\w+", text))
        self.proper = {fold(word) for word in within if word[0].isupper()}
