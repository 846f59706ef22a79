"""What a study's settings and outcomes mean, in the words of a methods paragraph."""

from contextlib import suppress
from pathlib import Path

from folkmoot.config.plugins import JUDGES, MODERATORS, STRATEGIES
from folkmoot.presets.catalogue import FOLDER
from folkmoot.records.errors import InputError
from folkmoot.records.responses import items_of, measures_of
from folkmoot.records.rubric import Rubric
from folkmoot.records.run import Run
from folkmoot.records.scenario import Scenario
from folkmoot.records.text import counted
from folkmoot.reports.settings import plain
from folkmoot.reports.wording import RULES, listed, short
from folkmoot.stats.correction import CORRECTED

_PLUGINS = MODERATORS.built_in | STRATEGIES.built_in | JUDGES.built_in
ABOUT = {name: f" ({each.summary[0].lower()}{each.summary[1:-1]})" for name, each in _PLUGINS.items()} | {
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


def settings_in_words(run: Run) -> dict[str, str]:
    """Each setting as a phrase that can follow "with". One that has no phrase goes by its name."""
    data = run.reflections[0].conditions if run.reflections else run.scenario.as_data()
    data |= data.pop("sampling")
    for persona in run.scenario.cast:
        data |= {f"{persona.name}'s {key}": value for key, value in persona.model_dump().items()}
    words = {key: f"{key.replace('_', ' ')} set to {short(plain(to), 200)}" for key, to in data.items()}
    words |= dict.fromkeys(
        ("personas", "people", "digests", "window", "moderator_model", "questionnaire"), ""
    )
    exchanges = counted(data.get("max_exchanges", 0), "time")
    return words | _phrases(run.scenario) | {"max_exchanges": f"a question and an answer at most {exchanges}"}


def _phrases(s: Scenario) -> dict[str, str]:
    chair, *steps = (
        plain(each.model_dump()) + ABOUT.get(each.name, "") for each in (s.moderator, *s.reasoning)
    )
    recall = f"the last {s.window:,} tokens in view and excerpts of earlier turns recalled from memory"
    briefed = sum(bool(persona.briefing) for persona in s.cast)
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
    return {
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
        "tables": seated,
        "population": drawn,
    }


def outcome_in_words(score: str, runs: list[Run], public: bool) -> str:
    if meaning := _of_an_item(score, runs):
        return f"The outcome {score} is {meaning}."
    judge, _, name = score.removesuffix(CORRECTED).partition(".")
    files = [FOLDER / "rubrics" / f"{judge}.yaml"]
    if not public:
        names = {each.name for run in runs for each in run.scenario.judges}
        files[:0] = map(Path, sorted(filter(JUDGES.takes_as_file, names), reverse=True))
    meaning = _of_a_rubric(judge, name, files) or _OF_A_DECISION.get(score) or _as_computed(judge, name, runs)
    if score.endswith(CORRECTED):
        meaning += ", corrected by people's codes of a sample of the turns (prediction-powered inference)"
    return f"The outcome {score} is {meaning}."


def _of_an_item(score: str, runs: list[Run]) -> str:
    measure, _, step = score.rpartition(".")
    for run in runs if step in _OF_AN_ITEM else ():
        for key, item in items_of(run).items():
            if measure in (key, *measures_of(key, item)):
                how = (
                    f"from {item.points[0]} to {item.points[-1]}" if item.scale else "as a share choosing it"
                )
                return f"{_OF_AN_ITEM[step]}, on “{item.text}”" + ("" if step == "moved" else f" ({how})")
    return ""


def _of_a_rubric(judge: str, name: str, files: list[Path]) -> str:
    for file in files:
        with suppress(InputError):
            rubric = Rubric.read(file)
            asked = [each for key, each in rubric.dimensions.items() if name in (key, rubric.total)]
            if rubric.name == judge and asked:
                weight = rubric.dimensions.get(rubric.weight) if asked[1:] else None
                asked = [each for each in asked if each is not weight]
                meaning = f"the {rubric.combine} of the answers to " if asked[1:] else "the answer to "
                meaning += listed(f"“{each.question}” ({each.scale[0]} to {each.scale[1]})" for each in asked)
                meaning += f", scaled to 1, less repeats, times “{weight.question}”" if weight else ""
                return meaning + f", asked of each {rubric.unit} and averaged" * (rubric.unit != "discussion")
    return ""


def _as_computed(judge: str, name: str, runs: list[Run]) -> str:
    """Only Folkmoot's own judges say in a score's reason how they computed it."""
    for run in runs if judge in (*JUDGES.built_in, "reflection") else ():
        for score in run.scores:
            if (score.judge, score.dimension) == (judge, name) and not score.missing:
                how = score.reason.partition(" It is: ")[0].rstrip(".")
                return how[:1].lower() + how[1:]
    return f"a score by {judge}"
