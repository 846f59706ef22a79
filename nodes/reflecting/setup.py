"""From what a user asked for to a reflection that is ready to begin."""

from dataclasses import dataclass
from difflib import get_close_matches
from random import Random

from folkmoot.nodes.revisiting import revisit
from folkmoot.nodes.setup import Change, Setup
from folkmoot.records.base import derive_seed
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError
from folkmoot.records.reflection import Reflection, ReflectionSettings
from folkmoot.records.run import Run
from folkmoot.records.text import words

_AS_IN_A_SCENARIO = ("model", "judge_model", "judge_check", "seed")
_ONLY_IN_A_SCENARIO = ("prompts", "max_calls", "max_cost", "embeddings")


@dataclass(frozen=True)
class ReflectionSetup:
    settings: ReflectionSettings  # resolved
    work: Setup
    blank: Reflection  # before anything is said


def set_up_reflection(run: Run, *changes: Change) -> ReflectionSetup:
    """The changes set keys of `ReflectionSettings`. Every mistake is found here, before any call."""
    document, shared = Document({}, "the reflection"), []
    for change in changes:
        if change.value is None:
            continue
        if change.key.partition(".")[0] in (*_AS_IN_A_SCENARIO, *_ONLY_IN_A_SCENARIO):
            shared.append(change)
        else:
            document.set(change.key, change.value, change.origin)
    settings = document.validate(ReflectionSettings)
    work = revisit(run, *shared)
    scenario = work.scenario
    settings = settings.model_copy(
        update={key: getattr(scenario, key) for key in _AS_IN_A_SCENARIO}
        | {"speaker": find_speaker(run, settings.speaker)}
    )
    assert scenario.model
    order = Random(derive_seed(scenario.seed, "values")).sample(sorted(settings.values), len(settings.values))
    rater = None if settings.interactive else scenario.judge_model
    blank = Reflection(
        speaker=settings.speaker,
        model=scenario.model,
        rater=rater,
        self_rated=rater == scenario.model,
        max_exchanges=settings.turns,
        seed=scenario.seed,
        values={name: settings.values[name] for name in order},
        sampling=settings.sampling,
    )
    return ReflectionSetup(settings, work, blank)


def speakers_of(run: Run) -> list[str]:
    """Those who made a speech, in order of their first."""
    return list(dict.fromkeys(turn.speaker for turn in run.turns if turn.kind == "speech" and turn.text))


def find_speaker(run: Run, wanted: str) -> str:
    """The speaker of this name in any letter case, or the only one who has it as part of theirs."""
    if not (names := speakers_of(run)):
        raise InputError("nobody made a speech in this run, so there is nothing to reflect on.")
    if wanted in names:
        return wanted
    asked = words(wanted)
    same = [name for name in names if asked and words(name) == asked]
    if any(words(p.name) == asked for p in run.scenario.cast) and not same:
        raise InputError(f"'{wanted}' made no speech, so has no words to reflect on.")
    partly = same or [name for name in names if asked and set(asked) <= set(words(name))]
    if len(partly) == 1:
        return partly[0]
    if partly:
        raise InputError(f"'{wanted}' could be any of: {', '.join(partly[:10])}. Give the whole name.")
    by_lower_case = {name.lower(): name for name in names}
    nearest = [by_lower_case[name] for name in get_close_matches(wanted.lower(), by_lower_case, 5, 0)]
    raise InputError(f"no speaker is called '{wanted}'. The nearest names: {', '.join(nearest)}.")
