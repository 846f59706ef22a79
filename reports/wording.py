"""The record's names and numbers, in a reader's words."""

import re
from collections import Counter
from collections.abc import Iterable

from folkmoot.records.decision import OBJECT, Decision
from folkmoot.records.numbers import number
from folkmoot.records.run import Run
from folkmoot.records.score import Score
from folkmoot.records.study import Slot
from folkmoot.records.text import counted
from folkmoot.records.turn import Turn
from folkmoot.records.usage import Usage

ENDINGS = {
    "rounds": "It ended after its last round.",
    "turns": "It ended at its limit of turns.",
    "max_calls": "It was stopped at its cap on model calls.",
    "max_cost": "It was stopped at its cap on cost.",
    "consensus": "It ended early, because everyone agreed.",
    "stall": "It ended early, because nothing new was being said.",
    "passes": "It ended early, after three passes in a row.",
    "left": "It ended early, because too few were left to talk.",
    "moderator": "The moderator ended it.",
}
TRIGGERS = {
    "agenda": "The agenda moved on.",
    "early_agreement": "Everyone favoured one answer, early on.",
    "agreement": "Everyone favoured one answer.",
    "stall": "Nothing new was being said.",
    "drift": "The talk had left the topic.",
    "repetition": "The speaker had been repeating points.",
    "unanswered": "The speaker had left a question or challenge unanswered.",
    "silent": "The speaker had said little.",
    "dominant": "The speaker had said far more than the others.",
    "opening": "The speaker had yet to open.",
    "asked": "The speaker had been asked a question.",
    "challenged": "The speaker had been challenged.",
    "named": "The speaker had been mentioned.",
    "waiting": "Nobody had been addressed, and the speaker had waited longest.",
    "no_pick": "The moderator's model named no speaker, so the floor went by default.",
}
RULES = {
    "give_reasons": "give a reason",
    "answer_someone": "answer someone by name",
    "no_repeats": "do not repeat a point",
    "final_position": "end with a final position",
    "max_sentences": "keep to the limit of sentences",
}
STRATEGIES = {
    "bdi": "Beliefs, desires, intentions",
    "emp": "Picture of the others",
    "mro": "Candidates weighed",
    "slow": "Slow thinking",
}
JUDGES = {
    "measures": "Measures",
    "speech_dqi": "Discourse Quality Index",
    "dqi": "Deliberative Quality Index",
    "stance": "Stance",
    "social": "Social intelligence",
    "discourse": "Discourse",
}


def listed(items: Iterable[str]) -> str:
    """For example "a, b and c"."""
    *rest, last = list(items) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def title(name: str) -> str:
    """`floor_inequality` as "Floor inequality"."""
    return name[:1].upper() + name[1:].replace("_", " ")


def short(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def minus(text: str) -> str:
    """A true minus sign before each negative number, since a line may break after a hyphen."""
    return re.sub(r"(?<![^\s(])-(?=\d)", "−", text)


def amount(value: float | None) -> str:
    if value is None:
        return "missing"
    return minus(number(value).removesuffix(".00"))


def percent(share: float, decimals: int = 0) -> str:
    """Only none is 0%."""
    least = 0.1 ** (decimals + 2)
    return f"<{least:.{decimals}%}" if 0 < share <= least / 2 else f"{share:.{decimals}%}"


def figure(score: Score) -> str:
    """A score's number, its category, or both where the number says something."""
    if score.label is not None and (score.value is None or (score.sentence and score.value == 1)):
        return score.label
    shown = amount(score.value) + ("" if score.spread is None else f" ± {number(score.spread)}")
    return shown if score.label is None else f"{shown} ({score.label})"


def simulated_by(models: Iterable[str]) -> str:
    return f"Simulated speech, written by {listed(models) or 'language models'}."


def provenance(run: Run) -> str:
    """Whether the speech was simulated, and by which models. Every page and export carries it."""
    raters = dict.fromkeys(each.rater for each in run.reflections if each.rater)
    if raters:
        return f"{_of_the_turns(run)} A reflection's answers and ratings were simulated by {listed(raters)}."
    return _of_the_turns(run)


def _of_the_turns(run: Run) -> str:
    people = [persona.name for persona in run.scenario.cast if persona.human]
    if not run.simulated:
        return "Real speech, from an imported transcript."
    if people and len(people) == run.scenario.size:
        return "Real speech, typed by the people who took part."
    models = [] if run.imported_from else run.speaking_models
    return simulated_by(models) + (f" The turns of {listed(people)} were typed by hand." if people else "")


def extent(run: Run) -> str:
    """How much was said, and why it ended."""
    if run.tables:
        turns = [turn for table in run.tables.values() for turn in table.turns if turn.kind != "moderator"]
        who = f"{counted(run.scenario.size, 'persona')} at {counted(len(run.tables), 'table')}"
        said = f"{who} took {counted(len(turns), 'turn')}."
        return " ".join(filter(None, [said, ENDINGS.get(run.ended_by or ""), failures(run)]))
    if not run.turns:
        return "Nobody spoke."
    speakers = [turn.speaker for turn in run.turns if turn.kind != "moderator"]
    said = f"{counted(len(set(speakers)), 'speaker')} took {counted(len(speakers), 'turn')}"
    if moderated := len(run.turns) - len(speakers):
        said += f", and the moderator {moderated:,}" + "," * (not run.imported_from)
    if run.imported_from:
        return f"{said}."
    ending = ENDINGS.get(run.ended_by, f"It was ended by {run.ended_by}.") if run.ended_by else ""
    said += f" in {counted(max(turn.round for turn in run.turns), 'round')}."
    return " ".join(filter(None, [said, ending, failures(run)]))


def failures(run: Run) -> str:
    failed = Counter(turn.speaker for each in run.discussions.values() for turn in each.turns if turn.failed)
    whose = short(listed(f"{count} of {name}'s" for name, count in failed.most_common()), 200)
    return f"{counted(failed.total(), 'turn')} failed, as the model gave no speech: {whose}." * bool(failed)


def history(run: Run) -> list[str]:
    """What was changed in the course of a run, which its settings alone would hide."""

    def shown(value: object) -> str:
        name = value.get("name") if isinstance(value, dict) else value
        return short(str(name), 80) if isinstance(name, str | int | float) else ""

    lines = []
    if run.own_graph:
        lines.append("It ran on a graph of its author's own.")
    if parent := run.parent:
        lines.append(f"A fork of {parent.run or 'another run'}, after its turn {parent.at}.")
    for each in run.amendments:
        before, after = shown(each.before), shown(each.after)
        how = f" from “{before}” to “{after}”" if before and after and before != after else ""
        lines.append(f"After turn {each.at}, {each.key.replace('_', ' ')} was changed{how}.")
    if edited := [str(turn.id) for turn in run.turns if turn.edited]:
        lines.append(f"The words of turn{'s' * (len(edited) > 1)} {listed(edited)} were edited.")
    return lines


def superseded(run: Run) -> list[str]:
    """What became of all that was found of the run at another length."""
    lines = [line for table in list(run.tables.values())[:1] for line in superseded(table)]
    for each in run.earlier:
        judges = listed(dict.fromkeys(score.judge for score in each.scores if not score.missing))
        had = ["the decision"] * bool(each.decision and not each.decision.outdated)
        had += ["the answers after it"] * any(answers.wave == "after" for answers in each.answers)
        had += [f"the scores by {judges}"] * bool(judges)
        had += dict.fromkeys(f"the reflection with {reflection.speaker}" for reflection in each.reflections)
        if had and each.turns != run.turns:
            lines.append(
                f"Set aside, from when the run had {counted(len(each.turns), 'turn')}: {listed(had)}. "
                "See `earlier` in run.json."
            )
    return list(dict.fromkeys(lines))


def undecided(decision: Decision) -> str:
    tied = listed(decision.tied)
    return f"None: the vote was tied between {tied}." if tied else "None was reached."


def dissent(decision: Decision) -> str:
    """Who stood against the outcome. A public record names nobody."""
    mediated = decision.method == "mediated"
    others = [each.voter for each in decision.cast() if each.choice not in (None, decision.outcome)]
    objectors = [each.voter for each in decision.cast("ratify") if each.choice == OBJECT]
    names = short(listed(filter(None, objectors if mediated else others)), 200) if decision.outcome else ""
    return names and f"{'Objected' if mediated else 'Chose otherwise'}: {names}."


def place_in_study(slot: Slot) -> str:
    levels = (f"{factor} = {level}" for factor, level in slot.levels.items())
    return ", ".join(filter(None, [slot.scenario, slot.speaker, *levels, f"replicate {slot.replicate}"]))


def section_of(turn: Turn) -> str:
    """The heading that a turn stands under."""
    return "Closing statements" if turn.kind == "closing" else f"Round {turn.round}"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def cache_use(usage: Usage) -> str:
    written = f", {usage.cache_write_tokens:,} written to the cache" if usage.cache_write_tokens else ""
    return f"{usage.cached_tokens:,} cached{written}"


def cost(dollars: float | None) -> str:
    if dollars is None:
        return "unknown, since a model has no listed price"
    return f"${dollars:,.{2 if dollars >= 0.1 else 4}f}" if dollars else "none"
