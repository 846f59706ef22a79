"""From what a user asked for to a reflection that is ready to begin."""

from difflib import get_close_matches
from random import Random

from folkmoot.config.finished_runs import SHARED_KEYS, revisit
from folkmoot.config.objects import Objects
from folkmoot.config.scenarios import Change, Setup
from folkmoot.records.base import derive_seed
from folkmoot.records.document import Document
from folkmoot.records.errors import InputError, suggest
from folkmoot.records.reflection import Reflection, ReflectionSettings
from folkmoot.records.run import Run
from folkmoot.records.text import words

_OF_A_SCENARIO = ("model", *SHARED_KEYS)
REFLECTION_KEYS = (*ReflectionSettings.model_fields, *_OF_A_SCENARIO)


def set_up_reflection(run: Run, *changes: Change, objects: Objects | None = None) -> tuple[Setup, Reflection]:
    """The models and caps, and the reflection before anything is said. Every mistake is found here."""
    document, shared = Document({}, "the reflection"), []
    for change in changes:
        if change.value is None:
            continue
        if (key := change.key.partition(".")[0]) not in REFLECTION_KEYS:
            raise InputError(f"{change.origin}: unknown key '{key}'. {suggest(key, REFLECTION_KEYS)}")
        if key in _OF_A_SCENARIO:
            shared.append(change)
        else:
            document.set(change.key, change.value, change.origin)
    settings = document.validate(ReflectionSettings)
    settings.speaker = find_speaker(run, settings.speaker)
    work = revisit(run, *shared, objects=objects)
    scenario = work.scenario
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
    return work, blank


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
