"""Reading a transcript that is longer than a model's context: in parts, with no word left out."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace

from folkmoot.engine.shrinking import or_shorter
from folkmoot.engine.together import together
from folkmoot.models.environment import context_tokens, number
from folkmoot.models.providers.catalogue import provider_of
from folkmoot.nodes.judges.blinding import Line

Part = Sequence[Line]

HOSTED_CONTEXT = 64_000
SHORTEST = 50  # tokens: a part is not divided below this


def room_for(model: str) -> int:
    """The tokens of transcript in a part: two thirds of the context, which leaves room to ask and answer."""
    context = (
        context_tokens()
        if provider_of(model).on_this_machine
        else number("FOLKMOOT_CONTEXT", int) or HOSTED_CONTEXT
    )
    return max(context * 2 // 3, SHORTEST)


def split(lines: Part, room: int) -> list[Part]:
    """As few parts of about equal length as hold at most `room` tokens. A longer turn is divided."""
    pieces = [piece for line in lines for piece in _pieces(line, room)]
    left = tokens_of(pieces)
    even = left / -(-left // room) if left else 0
    parts: list[list[Line]] = []
    held = 0
    for piece in pieces:
        if not parts or held >= even or held + piece.tokens > room:
            parts.append([])
            held = 0
        parts[-1].append(piece)
        held += piece.tokens
    return list(parts)


def _pieces(line: Line, room: int) -> Iterator[Line]:
    if line.tokens <= room or len(line.text) < 2:
        yield line
        return
    middle = len(line.text) // 2
    for mark in (". ", " "):
        if (found := line.text.find(mark, middle, middle * 3 // 2)) >= 0:
            middle = found + 1
            break
    for text in (line.text[:middle], line.text[middle:]):
        yield from _pieces(replace(line, text=text.strip()), room)


async def in_parts[T](parts: Sequence[Part], read: Callable[[Part], Awaitable[T]]) -> list[tuple[Part, T]]:
    """Each part with what was read in it. One that the server finds too long is divided, and read again."""

    async def whole(part: Part) -> list[tuple[Part, T]]:
        return [(part, await read(part))]

    def one(part: Part) -> Awaitable[list[tuple[Part, T]]]:
        return or_shorter(
            whole(part), tokens_of(part), SHORTEST, lambda room: in_parts(split(part, room), read)
        )

    return [each for found in await together(map(one, parts)) for each in found]


def tokens_of(lines: Part) -> int:
    return sum(line.tokens for line in lines)


def spread_over(lines: Part, room: int) -> Part:
    """All the lines if they fit, or else passages at even steps."""
    if tokens_of(lines) <= room:
        return lines
    longest = max(min(room // 10, 200), SHORTEST)
    pieces = [piece for line in lines for piece in _pieces(line, longest)]
    return pieces[:: -(-tokens_of(pieces) // room)]


async def shrinking[T](room: int, read: Callable[[int], Awaitable[T]]) -> T:
    """For a prompt made of excerpts: `read` gets less room each time the server finds it too long."""
    return await or_shorter(read(room), room, SHORTEST, lambda less: shrinking(less, read))
