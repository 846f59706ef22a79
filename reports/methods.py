"""A study's methods paragraph, made from its records."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import multimode

from folkmoot.config.plugins import JUDGES, MODERATORS, STRATEGIES
from folkmoot.presets.catalogue import FOLDER
from folkmoot.records.errors import InputError
from folkmoot.records.responses import items_of, measures_of
from folkmoot.records.rubric import Rubric
from folkmoot.records.run import Run
from folkmoot.records.text import counted
from folkmoot.reports.settings import plain
from folkmoot.reports.study import StudyView
from folkmoot.reports.wording import RULES, listed, short
from folkmoot.stats.correction import CORRECTED

_PLUGINS = MODERATORS.built_in | STRATEGIES.built_in | JUDGES.built_in
_ABOUT = {name: f" ({each.summary[0].lower()}{each.summary[1:-1]})" for name, each in _PLUGINS.items()} | {
    "speech_dqi": " (each speech, by yes-or-no questions after Steenbergen and others' (2003) Discourse "
    "Quality Index)",
    "reflection": " (as the speaker, it rated from 1 to 10 how well each value and the dispute was explored)",
    "dqi": " (the Deliberative Quality Index, an adaptation to whole transcripts of Steenbergen and others' "
    "(2003) Discourse Quality Index)",
}
_HEARING = {"isolated": "nobody hearing the others", "mirrored": "the others' turns shown as a user's"}
_WAVES = {"before": "before any briefing", "briefed": "after the briefing", "after": "after the discussion"}
_OF_AN_ITEM = {wave: f"the mean answer {when}" for wave, when in _WAVES.items()} | {
    "change": "the mean change from the first wave to the last",
    "briefing": "the mean change over the briefing",
    "talk": "the mean change over the discussion",
    "moved": "the share whose last answer differed from their first",
}
_OF_A_DECISION = {
    "decision.correct": "whether the group chose the right answer, a tie counting as a draw by lot",
    "decision.support": "the share of voters who backed the outcome",
    "decision.tied": "whether the vote was tied",
    "decision.moved": "the share of personas whose first choice changed between the polls",
}


def methods(study: StudyView) -> str:
    head = " ".join(_design(study))
    outcomes = (_outcome(study, each) for each in study.record.primary or [c.score for c in study.featured])
    return " ".join([head, *_settings(study, head), *_judging(study.samples), *outcomes, *_analysis(study)])


def _design(study: StudyView) -> Iterator[str]:
    record, planned = study.record, len(study.record.slots)
    what = counted(planned, "reflection" if study.reflected else "deliberation")
    yield f"We simulated {what} with Folkmoot {record.version}: {record.grid}."
    for place, factor in enumerate(record.factors):
        yield f"We {'crossed it with' if place else 'varied'} {factor}: {'; '.join(_levels(study, factor))}."
    shared = ", the same in all conditions," * ("seed" not in record.factors)
    yield f"Each replicate of a scenario had a recorded seed{shared} from which each call's seed was derived."
    if left := planned - study.results.count("complete"):
        yield f"Of these runs, {left:,} failed or did not finish, and gave no scores."
    if failed := study.results.failed_turns:
        yield f"{failed} Their runs were scored without them."


def _levels(study: StudyView, factor: str) -> Iterator[str]:
    """Each level, by what sets its run apart from those that are alike in all else."""
    slots = study.complete(study.record.slots)
    rest = [(s.scenario, s.speaker, s.replicate, *(s.levels | {factor: ""}).values()) for s in slots]
    alike = [s for most in multimode(rest)[:1] for s, at in zip(slots, rest, strict=True) if at == most]
    words = {slot.levels[factor]: _in_words(study.read(slot)) for slot in alike}
    for level in study.record.factors[factor]:
        own = (v for k, v in words.get(level, {}).items() if any(w.get(k) != v for w in words.values()))
        yield ", with ".join(filter(None, [f"“{level}”", listed(filter(None, own))]))


def _in_words(run: Run) -> dict[str, str]:
    """Each setting as a phrase that can follow "with". One that has no phrase goes by its name."""
    s, briefed = run.scenario, sum(bool(persona.briefing) for persona in run.scenario.cast)
    data = run.reflections[0].conditions if run.reflections else s.as_data()
    data |= data.pop("sampling") | {f"{p.name}'s {k}": v for p in s.cast for k, v in p.model_dump().items()}
    chair, *steps = (plain(c.model_dump()) + _ABOUT.get(c.name, "") for c in (s.moderator, *s.reasoning))
    recall = f"the last {s.window:,} tokens in view and excerpts of earlier turns recalled from memory"
    briefings = {"shared briefing document": len(s.briefing), "privately briefed persona": briefed}
    asked = ["a private poll of first choices before and after"] * s.poll
    if s.questionnaire:
        when = listed(_WAVES[wave] for wave in s.waves)
        asked.append(f"a private questionnaire of {counted(len(s.questionnaire.asked()), 'item')} {when}")
    seated = drawn = ""
    if tables := s.tables:
        how = "as the data said" if tables.column else "at random"
        seated = f"{counted(len(s.table_sizes), 'table')}, seated {how}"
        seated += f" and balanced on {listed(tables.balance)}" * bool(tables.balance)
    if people := s.population:
        drawn = f"personas made from {'a systematic sample of ' * bool(people.sample)}a survey's respondents"
        drawn += f", weighted by {people.weight}" * bool(people.weight)
        drawn += f", stratified by {listed(people.strata)}" * bool(people.sample and people.strata)
    return {key: f"{key.replace('_', ' ')} set to {short(plain(to), 200)}" for key, to in data.items()} | {
        **dict.fromkeys(("personas", "people", "digests", "window", "moderator_model"), ""),
        "max_exchanges": f"a question and an answer at most {counted(data.get('max_exchanges', 0), 'time')}",
        "moderator": f"the floor given by {chair}",
        "reasoning": f"private reasoning by {listed(steps)}" if steps else "no private reasoning",
        "carry_over": "reasoning kept from turn to turn" * bool(steps and s.carry_over),
        "rules": listed(f"the rule “{RULES[rule]}”" for rule in s.rules) or "no rules of debate",
        "conviction": f"personas told that they were {s.conviction}% sure" * (s.conviction is not None),
        "perspective": _HEARING.get(s.perspective, ""),
        "memory": recall if s.memory else "the whole transcript in view and no recall",
        "briefing": listed(counted(n, what) for what, n in briefings.items() if n) or "no briefing",
        "samples": f"{counted(s.samples, 'ballot')} from each voter",
        "voters": counted(s.voters or s.size, "voter"),
        "poll": listed(asked) or "no questionnaire",
        "questionnaire": "",
        "tables": seated,
        "population": drawn,
    }


def _outcome(study: StudyView, score: str) -> str:
    (judge, _, name), runs = score.removesuffix(CORRECTED).partition("."), study.samples
    measure, _, step = score.rpartition(".")
    for key, item in (pair for run in runs for pair in items_of(run).items() if step in _OF_AN_ITEM):
        if measure in (key, *measures_of(key, item)):
            how = f"from {item.points[0]} to {item.points[-1]}" if item.scale else "as a share choosing it"
            scale = "" if step == "moved" else f" ({how})"
            return f"The outcome {score} is {_OF_AN_ITEM[step]}, on “{item.text}”{scale}."
    found = (
        s for run in runs for s in run.scores if (s.judge, s.dimension) == (judge, name) and not s.missing
    )
    # Only Folkmoot's own judges say in a score's reason how they computed it.
    how = next((s.reason for s in found if judge in (*JUDGES.built_in, "reflection")), f"A score by {judge}")
    meaning = _OF_A_DECISION.get(score, how[:1].lower() + how[1:].partition(" It is: ")[0].rstrip("."))
    own = {each.name for run in runs for each in run.scenario.judges if JUDGES.takes_as_file(each.name)}
    for file in (FOLDER / "rubrics" / f"{judge}.yaml", *map(Path, sorted(own) * (not study.public))):
        with suppress(InputError):
            rubric = Rubric.read(file)
            asked = [each for key, each in rubric.dimensions.items() if name in (key, rubric.total)]
            if rubric.name == judge and asked:
                weight = rubric.dimensions.get(rubric.weight) if asked[1:] else None
                asked = [each for each in asked if each is not weight]
                meaning = f"the {rubric.combine} of the answers to " if asked[1:] else "the answer to "
                meaning += listed(f"“{each.question}” ({each.scale[0]} to {each.scale[1]})" for each in asked)
                meaning += f", scaled to 1, less repeats, times “{weight.question}”" if weight else ""
                meaning += f", asked of each {rubric.unit} and averaged" * (rubric.unit != "discussion")
    by_people = ", corrected by people's codes of a sample of the turns (prediction-powered inference)"
    return f"The outcome {score} is {meaning}{by_people * score.endswith(CORRECTED)}."


def _settings(study: StudyView, design: str) -> Iterator[str]:
    def each(setting: Callable[[Run], object]) -> str:
        found = sorted({str(setting(run)) for run in study.samples}, key=lambda text: (len(text), text))
        return " or ".join(found) if len(found) <= 3 else f"{found[0]} to {found[-1]}"

    if study.reflected:
        yield f"The dialogues were generated by {listed(study.record.models)}; no real participant answered."
    elif study.samples:
        heat = each(lambda run: run.scenario.sampling.temperature).replace("None", "the server's default")
        words = [_in_words(run) for run in study.samples]
        keys = ("moderator", "memory", *["briefing"] * (not study.public), "poll", "population", "tables")
        had = (", or ".join(dict.fromkeys(w[k] for w in words)) for k in keys if words[0][k] not in design)
        size, turns = each(lambda run: run.scenario.size), each(lambda run: run.scenario.turn_limit)
        most = f"at most {turns} turns" + " a table" * bool(words[0]["tables"])
        yield f"Each run had {size} personas and {most}, with {'; '.join(had)}."
        if points := sorted({str(run.parent.at) for run in study.samples if run.parent}):
            yield f"Runs went on from turn {listed(points)} of a saved run, and were scored with those turns."
        models, tokens = listed(study.record.models), each(lambda run: run.scenario.sampling.max_tokens)
        yield f"The personas were played by {models} (temperature {heat}; at most {tokens} tokens a turn)."


def _judging(runs: Sequence[Run]) -> Iterator[str]:
    own = [each for run in runs for each in run.judgings]
    scored = {(score.judge, score.model) for run in runs for score in run.scores if not score.missing}
    rated = [each for each in own if each.model and (each.judge, each.model) in scored]
    if ("measures", None) in scored:
        yield "Share of the floor, repetition and novelty were computed from words and sentence embeddings."
    for model in dict.fromkeys(each.model for each in rated):
        judges = dict.fromkeys(each.judge for each in rated if each.model == model)
        yield f"The model {model} scored {listed(judge + _ABOUT.get(judge, '') for judge in judges)}."
    if (checks := {each.check for each in rated}) == {"passed"}:
        yield "Each such judge first passed a check on pairs of transcripts of plainly different quality."
    elif "skipped" in checks:
        yield "The check that a judge can tell better transcripts from worse was skipped."
    for model, judge in dict.fromkeys((each.model, each.judge) for each in own if each.check == "failed"):
        yield f"The model {model} failed the check for {judge}, and so gave no scores."
    if read := sorted({source for each in rated for source in each.read_from}):
        yield f"Answers to yes-or-no questions were read from {listed(read)}."
    if any(each.self_judged for each in rated):
        yield "A model that played personas also judged them."


def _analysis(study: StudyView) -> Iterator[str]:
    contrasts = [each for outcome in study.scored for each in outcome.contrasts if each.p is not None]
    if not (comparison := study.comparison) or not contrasts:
        yield "No statistical test was made."
        return
    tests = listed(dict.fromkeys(each.test_name for each in contrasts))
    controls = listed(dict.fromkeys(f"{each.factor} = {each.control}" for each in contrasts))
    yield (
        f"With the {comparison.pair} as the unit (n = {comparison.clusters:,}), we compared each level with "
        f"its control ({controls}) by two-sided {tests}."
    )
    if any(each.p is not None and len(each.factors) > 1 for c in study.scored for each in c.effects):
        yield "Interactions were tested by analysis of variance."
    if primary := comparison.primary:
        named = f"outcomes were {listed(primary)}" if primary[1:] else f"outcome was {primary[0]}"
        corrected = "; the primary tests were corrected together by Holm's method"
        yield f"The primary {named}{corrected * (comparison.outcomes[0].family > 1)}."
        outcomes = comparison.outcomes[: len(primary)]
        if untested := [each.score for each in outcomes if all(claim.p is None for claim in each.claims)]:
            yield f"No test could be made of {listed(untested)}."
        if len(comparison.outcomes) > len(primary):
            yield "Other outcomes are exploratory."
    elif len(contrasts) > 1:
        yield "No outcome was primary, so p-values were corrected across all outcomes by Holm's method."
    yield "Intervals are 95% and uncorrected. Missing scores were left out, not imputed."
