"""What long work is busy with, for whoever shows it. The work never waits for a display, or knows of one."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

_under_way: list[Callable[[], str]] = []


@contextmanager
def doing(describe: Callable[[], str]) -> Iterator[None]:
    """`describe` is called from the display's thread."""
    _under_way.append(describe)
    try:
        yield
    finally:
        _under_way.remove(describe)


def counting[T](what: str, items: Collection[T]) -> Iterator[T]:
    """The items, described meanwhile as in "Packing runs: 12 of 40"."""
    done = 0
    with doing(lambda: f"{what}: {done:,} of {len(items):,}"):
        for item in items:
            yield item
            done += 1


def latest() -> str:
    return "".join(describe() for describe in _under_way[-1:])
