"""The check of a judge: whether a model orders a rubric's contrast pairs, found once and remembered."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from itertools import zip_longest
from math import comb
from pathlib import Path

from filelock import AsyncFileLock
from pydantic import TypeAdapter, ValidationError

from folkmoot.engine.together import together
from folkmoot.models.caller import SILENCES
from folkmoot.models.connections import adopt, connect
from folkmoot.models.errors import CAPPED
from folkmoot.models.loops import loop_scope
from folkmoot.models.providers.catalogue import is_file
from folkmoot.nodes.judges.blinding import Line
from folkmoot.nodes.judges.judge_model import Barred, JudgeModel
from folkmoot.nodes.judges.rating import rate
from folkmoot.prompts.templates import BUNDLED
from folkmoot.records.base import Record, digest
from folkmoot.records.errors import FolkmootError
from folkmoot.records.files import write_atomically
from folkmoot.records.rubric import Pair, Rubric
from folkmoot.records.score import Score

LUCK = 1 / 1000  # a judge that ignores the text passes less often than this
_TEMPLATES = (
    "judges/setting",
    "judges/transcript",
    "judges/rubric",
    "judges/scale",
    "retry/format",
    "retry/again",
)
_SILENT = "one pair got no reply"


class CheckResult(Record):
    pairs: int
    needed: int
    right: int = 0
    misses: list[str] = []

    @property
    def passed(self) -> bool:
        return self.right >= self.needed

    @property
    def misses_left(self) -> int:
        return self.pairs - self.needed - len(self.misses)


_VERDICTS = TypeAdapter(dict[str, CheckResult])  # by the server's name for the model, the latest last


def pairs_of(rubric: Rubric) -> list[tuple[str, Pair]]:
    """A pair of each dimension in turn, so that a check that ends early has met them all."""
    columns = [[(name, pair) for pair in each.pairs] for name, each in rubric.dimensions.items()]
    return [pair for row in zip_longest(*columns) for pair in row if pair]


def needed_of(rubric: Rubric) -> int | None:
    """How many pairs must be right to rule out luck, or None if the rubric has too few for that.

    Two blind scores on a scale of L levels are in order with a chance of (1 - 1/L) / 2 at most, as a tie
    is a miss.
    """
    pairs = len(pairs_of(rubric))
    levels = max(each.scale[1] - each.scale[0] + 1 for each in rubric.dimensions.values())
    chance, luck, needed = (1 - 1 / levels) / 2, 0.0, None
    for right in range(pairs, pairs * 4 // 5 - 1, -1):  # however many there are, most must be right
        luck += comb(pairs, right) * chance**right * (1 - chance) ** (pairs - right)
        if luck >= LUCK:
            break
        needed = right
    return needed


async def check(judge_model: JudgeModel, rubric: Rubric) -> CheckResult:
    """Raises Barred at the run's cap, or if the server gives no answers. Only a verdict is remembered."""
    server = await _server(judge_model)
    templates = [judge_model.engine.scenario.prompts.get(name, BUNDLED[name]) for name in _TEMPLATES]
    key = digest([judge_model.model, server, rubric.model_dump(mode="json", exclude={"name"}), templates])[
        :32
    ]
    # At the place of the check, not of the judge, so that two judges that need it share its calls.
    judge_model = JudgeModel(judge_model.engine, judge_model.model, f"check/{key[:8]}", "")
    scope = await loop_scope()
    if server is None:
        chat = judge_model.engine.context.models[judge_model.model]

        async def of_this_object() -> tuple[CheckResult, object]:
            return await _examine(judge_model, rubric), chat  # kept, so that its id stays its own

        return (await scope.once((key, id(chat)), of_this_object))[0]
    file = _folder() / f"{key}.json"

    served, model = judge_model.engine.journal.served, judge_model.model

    async def remembered() -> CheckResult:
        async with _locked(file):
            known: dict[str, CheckResult] = {}
            with suppress(OSError, ValidationError):
                known = _VERDICTS.validate_json(await asyncio.to_thread(file.read_bytes))
            if known and model not in served:
                if (latest := [*known.values()][-1]).passed:
                    return latest  # until its answers show another model
                await _ask_who(judge_model, rubric)
            if outcome := known.get(served.get(model, "")):
                return outcome
            place = judge_model.place + "+" * len(known)  # or the journal would answer for the earlier model
            outcome = await _examine(replace(judge_model, place=place), rubric)
            known[served.get(model, "")] = outcome
            with suppress(FolkmootError):  # a cache that cannot be written only costs another check
                await asyncio.to_thread(write_atomically, file, _VERDICTS.dump_json(known))
            return outcome

    return await scope.once((file, served.get(model)), remembered)


async def _ask_who(judge_model: JudgeModel, rubric: Rubric) -> None:
    """One new call, whose reply names the model."""
    name, pair = pairs_of(rubric)[0]
    step = f"who/{judge_model.engine.journal.usage.calls}"
    await _score(judge_model, rubric.only(name), pair, step, "higher")


async def _examine(judge_model: JudgeModel, rubric: Rubric) -> CheckResult:
    waiting = list(enumerate(pairs_of(rubric), 1))
    outcome = CheckResult(pairs=len(waiting), needed=needed_of(rubric) or len(waiting))
    while not outcome.passed and outcome.misses_left >= 0:
        # As many at once as it takes to settle the matter either way, so that no call is wasted.
        size = min(outcome.misses_left + 1, outcome.needed - outcome.right)
        wave, waiting = waiting[:size], waiting[size:]
        for miss in await together(
            _miss(judge_model, rubric.only(name), pair, n) for n, (name, pair) in wave
        ):
            outcome.right += not miss
            outcome.misses += [miss] if miss else []
    if outcome.misses_left < 0 <= outcome.misses_left + outcome.misses.count(_SILENT):
        judge_model.engine.journal.retract_unanswered(judge_model.place)
        raise Barred("The server gave empty replies in the judge's check. Run the same command again.")
    return outcome


async def _score(judge_model: JudgeModel, rubric: Rubric, pair: Pair, step: str, side: str) -> Score:
    """Each side is scored alone, by the prompt that scores real transcripts."""
    brief = {key: text for key, text in (("goal", pair.goal), ("secret", pair.secret)) if text}
    lines = [Line(n, f"Speaker {who}", text) for n, (who, text) in enumerate(getattr(pair, side), 1)]
    [found] = await rate(
        replace(judge_model, topic=pair.topic),
        rubric,
        lines,
        f"{step}/{side}",
        subject="Speaker A" if rubric.unit == "speaker" else None,
        briefs={"Speaker A": brief} if brief and rubric.private else {},
    )
    if found.value is None and found.reason in CAPPED:
        raise Barred(found.reason)
    return found


async def _miss(judge_model: JudgeModel, rubric: Rubric, pair: Pair, number: int) -> str | None:
    sides = await together(_score(judge_model, rubric, pair, str(number), s) for s in ("higher", "lower"))
    higher, lower = sides
    if any(side.missing and fault in side.reason for side in sides for fault in SILENCES):
        return _SILENT
    if higher.value is None or lower.value is None:
        return f"on {higher.dimension} it gave no valid score"
    if higher.value <= lower.value:
        return (
            f"on {higher.dimension} it gave {higher.value:g} to the higher and {lower.value:g} to the lower"
        )
    return None


async def _server(judge_model: JudgeModel) -> str | None:
    """What tells this model from another of its name. None for an object that names no model."""
    if (chat := judge_model.engine.context.models.get(judge_model.model)) is not None:
        own = await adopt(judge_model.model, chat)
        return (
            f"{own.url} {getattr(own.dialect.chat, 'temperature', None)}"
            if ":" in judge_model.model
            else None
        )
    provider, _, name = judge_model.model.partition(":")
    if provider != "local":
        return (await connect(judge_model.model)).url
    with suppress(OSError):
        if is_file(name):
            file = await asyncio.to_thread(lambda: Path(name).expanduser().stat())
            return f"{file.st_size} {file.st_mtime_ns}"
    return provider


def _folder() -> Path:
    from folkmoot.models.local.weights import cache_folder

    return Path(os.environ.get("FOLKMOOT_CHECKS") or cache_folder().parent / "checks")


@asynccontextmanager
async def _locked(file: Path) -> AsyncIterator[None]:
    """Other processes wait for the one that is checking."""
    lock = await asyncio.to_thread(AsyncFileLock, file.with_suffix(".lock"))
    with suppress(OSError):
        await lock.acquire()
    try:
        yield
    finally:
        await lock.release()
