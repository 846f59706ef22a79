"""The check of a judge: on which dimensions a model orders the contrast pairs, found once and remembered."""

import asyncio
import os
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from itertools import chain, product
from math import comb, log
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
from folkmoot.nodes.judges.identity import judges_templates
from folkmoot.nodes.judges.judge_model import Barred, JudgeModel
from folkmoot.nodes.judges.ladders import score_speech
from folkmoot.nodes.judges.parts import Part
from folkmoot.nodes.judges.rating import rate
from folkmoot.records.base import Record, digest
from folkmoot.records.errors import FolkmootError
from folkmoot.records.files import write_atomically
from folkmoot.records.rubric import Pair, Rubric
from folkmoot.records.score import Score

LUCK = 1 / 1000  # a judge that ignores the text passes less often than this
MARGIN = 0.1  # of a point: less between two scores is a tie
FORGIVEN = 5  # a dimension may miss one pair in so many
_SILENT = "one pair got no reply"

# One dimension's score of a pair's side, by the prompts that score real transcripts.
Scorer = Callable[[JudgeModel, Rubric, str, Pair, Part], Awaitable[Score]]


class CheckResult(Record):
    right: dict[str, int]  # a dimension that the model can judge: its pairs in order
    unfit: dict[str, str]  # one that it cannot: what it did
    passed: bool  # `right` is beyond luck, or is all that too few pairs can show


_VERDICTS = TypeAdapter(dict[str, CheckResult])  # by the server's name for the model, the latest last


def luck_of(rubric: Rubric, right: Mapping[str, int]) -> float:
    """How often a judge that ignores the text does so well, with each dimension weighed by its surprise.

    Two blind scores on a scale of L levels are in order with a chance of (1 - 1/L) / 2 at most, as a tie
    is a miss. Probabilities do not tie.
    """
    totals, reached = {0: 1.0}, 0  # the chance of each sum of surprises, and this judge's sum
    for name, dimension in rubric.dimensions.items():
        pairs, levels = len(dimension.pairs), dimension.scale[1] - dimension.scale[0] + 1
        one = 1 / 2 if rubric.unit == "speech" else (1 - 1 / levels) / 2
        chances = [comb(pairs, n) * one**n * (1 - one) ** (pairs - n) for n in range(pairs + 1)]
        kept = range(pairs - pairs // FORGIVEN, pairs + 1)
        surprises = [round(-10 * log(sum(chances[n:]))) if n in kept else 0 for n in range(pairs + 1)]
        reached += surprises[right.get(name, 0)]
        before, totals = totals, defaultdict(float)
        for (total, so_far), right_ones in product(before.items(), range(pairs + 1)):
            totals[total + surprises[right_ones]] += so_far * chances[right_ones]
    return sum(chance for total, chance in totals.items() if total >= reached)


def has_enough_pairs(rubric: Rubric) -> bool:
    return luck_of(rubric, {name: len(each.pairs) for name, each in rubric.dimensions.items()}) < LUCK


async def by_the_rubric(judge_model: JudgeModel, rubric: Rubric, name: str, pair: Pair, lines: Part) -> Score:
    if rubric.unit == "speech":
        last = max(line.number for line in lines if line.label == "Speaker A") - 1
        return (await score_speech(judge_model, rubric.only([name]), lines[last], lines[:last]))[0]
    brief = {key: text for key, text in (("goal", pair.goal), ("secret", pair.secret)) if text}
    subject = "Speaker A" if rubric.unit == "speaker" else None
    briefs = {"Speaker A": brief} if brief and rubric.private else {}
    scores = await rate(judge_model, rubric, lines, "all", subject=subject, briefs=briefs)
    return next(score for score in scores if score.dimension == name)


async def check(judge_model: JudgeModel, rubric: Rubric, scorer: Scorer) -> CheckResult:
    """Raises Barred at the run's cap, or if the server gives no answers. Only a verdict is remembered."""
    server = await _server(judge_model)
    asked = [rubric.model_dump(mode="json", exclude={"name"}), judges_templates(judge_model.engine.scenario)]
    key = digest([judge_model.model, server, *asked])[:32]
    # At the place of the check, not of the judge, so that two judges that need it share its calls.
    judge_model = JudgeModel(judge_model.engine, judge_model.model, f"check/{key[:8]}", "")
    scope = await loop_scope()
    if server is None:
        chat = judge_model.engine.context.models[judge_model.model]

        async def of_this_object() -> tuple[CheckResult, object]:
            return await _examine(judge_model, rubric, scorer), chat  # kept, so that its id stays its own

        return (await scope.once((key, id(chat)), of_this_object))[0]
    file = _folder() / f"{key}.json"

    served, model = judge_model.engine.journal.served, judge_model.model

    async def remembered() -> CheckResult:
        async with _locked(file):
            known: dict[str, CheckResult] = {}
            with suppress(OSError, ValidationError):
                known = _VERDICTS.validate_json(await asyncio.to_thread(file.read_bytes))
            if known and model not in served:
                if (latest := [*known.values()][-1]).passed and not latest.unfit:
                    return latest  # until its answers show another model
                await _ask_who(judge_model)
            if outcome := known.get(served.get(model, "")):
                return outcome
            place = judge_model.place + "+" * len(known)  # or the journal would answer for the earlier model
            outcome = await _examine(replace(judge_model, place=place), rubric, scorer)
            known[served.get(model, "")] = outcome
            with suppress(FolkmootError):  # a cache that cannot be written only costs another check
                await asyncio.to_thread(write_atomically, file, _VERDICTS.dump_json(known))
            return outcome

    return await scope.once((file, served.get(model)), remembered)


async def _ask_who(judge_model: JudgeModel) -> None:
    """One new call, whose reply names the model."""
    await judge_model.weigh(Line(judge_model.engine.journal.usage.calls, "", "Hello."), "Is it a greeting?")


async def _examine(judge_model: JudgeModel, rubric: Rubric, scorer: Scorer) -> CheckResult:
    async def score(name: str, number: int, side: str) -> Score:
        pair = rubric.dimensions[name].pairs[number]
        lines = [Line(n, f"Speaker {who}", text) for n, (who, text) in enumerate(getattr(pair, side), 1)]
        model = replace(judge_model, topic=pair.topic, place=f"{judge_model.place}/{name}/{number}/{side}")
        found = await scorer(model, rubric, name, pair, lines)
        if cap := next((cap for cap in CAPPED if found.missing and cap in found.reason), None):
            raise Barred(cap)
        return found

    async def misses_on(name: str) -> list[str]:
        misses, pairs = list[str](), len(rubric.dimensions[name].pairs)
        for number in range(pairs):
            if len(misses) <= pairs // FORGIVEN:  # or else it is settled
                misses += _miss(*await together(score(name, number, side) for side in ("higher", "lower")))
        return misses

    outcome = CheckResult(right={}, unfit={}, passed=False)
    found = await together(map(misses_on, rubric.dimensions))
    for (name, dimension), misses in zip(rubric.dimensions.items(), found, strict=True):
        if len(misses) > len(dimension.pairs) // FORGIVEN:
            outcome.unfit[name] = "; ".join(misses)
        else:
            outcome.right[name] = len(dimension.pairs) - len(misses)
    beyond_luck = luck_of(rubric, outcome.right) < LUCK or not has_enough_pairs(rubric)
    outcome.passed = beyond_luck and bool(outcome.right)
    if _SILENT in chain(*found) and (outcome.unfit or not outcome.passed):
        judge_model.engine.caller.retract_unanswered(judge_model.place)
        raise Barred("The server gave empty replies in the judge's check. Run the same command again.")
    return outcome


def _miss(higher: Score, lower: Score) -> list[str]:
    if any(side.missing and fault in side.reason for side in (higher, lower) for fault in SILENCES):
        return [_SILENT]
    if higher.value is None or lower.value is None:
        return ["it gave no valid score"]
    if higher.value - lower.value < MARGIN:
        return [f"it gave {higher.value:.2g} to the higher and {lower.value:.2g} to the lower"]
    return []


async def _server(judge_model: JudgeModel) -> str | None:
    """What tells this model from another of its name. None for an object that names no model."""
    if (chat := judge_model.engine.context.models.get(judge_model.model)) is not None:
        own = await adopt(judge_model.model, chat)
        temperature = getattr(own.dialect.chat, "temperature", None)
        return f"{own.url} {temperature}" if ":" in judge_model.model else None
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
