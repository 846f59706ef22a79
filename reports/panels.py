"""A run's scores, sorted for reading: a panel for each judge and model."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import zip_longest
from typing import NamedTuple

from folkmoot.presets.catalogue import FOLDER
from folkmoot.records.rubric import Rubric
from folkmoot.records.run import Run
from folkmoot.records.score import Judging, Score
from folkmoot.reports.wording import JUDGES, figure, percent, title

MOST_HEADLINES = 6
HEADLINES = {
    "measures": {
        "novelty": "The share of sentences unlike any before. A reworded point may count as new.",
        "facts_said": "The share of the personas' private facts that came out.",
        "floor_inequality": "0 if all speak equally, 1 if one says it all.",
        "names_someone": "The share of speeches that name another speaker.",
    },
    "dqi": {"total": "Reasons, respect, proposals and replies."},
    "speech_dqi": {"overall": "Reasons, respect and proposals, in speeches that add something."},
    "social": {"goal": "How far the characters reached their goals."},
    "stance": {
        "mean_position": "At the end, from −2 (against) to 2 (for).",
        "shifted": "The share of speakers who changed sides.",
    },
    "discourse": {"answered": "The share of arguments that were answered."},
}
_SHARES = {
    "measures.novelty",
    "measures.facts_said",
    "measures.names_someone",
    "stance.shifted",
    "discourse.answered",
}


class Headline(NamedTuple):
    panel: Panel
    score: Score
    name: str
    meaning: str

    @property
    def value(self) -> str:
        score = self.score
        is_share = f"{score.judge}.{score.dimension}" in _SHARES
        return percent(score.value) if is_share and score.value is not None else figure(score)


@dataclass
class Panel:
    number: int
    judging: Judging
    scores: list[Score] = field(default_factory=list)

    @property
    def title(self) -> str:
        return JUDGES.get(self.judging.judge, title(self.judging.judge))

    @cached_property
    def whole(self) -> list[Score]:
        return [each for each in self.scores if (each.subject, each.round, each.turn) == (None, None, None)]

    @cached_property
    def parts(self) -> dict[str, list[Score]]:
        """The scores of speakers and of rounds. Those of single turns stand in the transcript."""
        parts = defaultdict(list)
        for score in self.scores:
            if score.turn is None and (score.subject is None) != (score.round is None):
                parts[score.subject or "By round"].append(score)
        return parts

    @cached_property
    def by_speaker(self) -> dict[str, dict[str, Score]]:
        rows: dict[str, dict[str, Score]] = defaultdict(dict)
        for score in self.scores:
            if score.subject and (score.round, score.turn, score.label) == (None, None, None):
                rows[score.subject][score.dimension] = score
        return rows

    @property
    def speaker_table(self) -> tuple[list[str], list[list[str]]]:
        """Its columns and its rows."""
        names = list(dict.fromkeys(name for row in self.by_speaker.values() for name in row))
        return ["speaker", *names], [
            [speaker, *(figure(row[name]) if name in row else "" for name in names)]
            for speaker, row in self.by_speaker.items()
        ]

    @cached_property
    def scales(self) -> dict[str, tuple[float, float]]:
        stated = {score.dimension: score.scale for score in self.scores if score.scale}
        return stated or _of_a_bundled_rubric(self.judging.judge)

    def count_behind(self, score: Score) -> str:
        """For a share that is not of all the speakers."""
        again = len(self.of("shift"))
        if (score.judge, score.dimension) != ("stance", "shifted") or score.value is None or not again:
            return ""
        return f"{round(score.value * again)} of the {again} who spoke in more than one round."

    def of(self, dimension: str) -> list[Score]:
        return [score for score in self.scores if score.dimension == dimension]


@cache
def _of_a_bundled_rubric(name: str) -> dict[str, tuple[float, float]]:
    """Scores stored by 0.1.0 do not state their scales."""
    if name not in ("dqi", "social"):
        return {}
    dimensions = Rubric.read(FOLDER / "rubrics" / f"{name}.yaml").dimensions
    return {key: each.scale for key, each in dimensions.items()} | {"total": (0, 15)}


def panels_of(run: Run) -> list[Panel]:
    """Those that a model judged come first."""
    judgings = {(each.judge, each.model): each for each in run.judgings}
    scores = defaultdict(list)
    for score in run.scores:
        scores[key := (score.judge, score.model)].append(score)
        if key not in judgings:
            judgings[key] = Judging(judge=score.judge, model=score.model)
    keys = sorted(judgings, key=lambda key: key[1] is None)
    return [Panel(number, judgings[key], scores[key]) for number, key in enumerate(keys, 1)]


def headlines(panels: list[Panel]) -> list[Headline]:
    """Each panel's first, and then their seconds, while there is room."""
    in_turn = zip_longest(*(_headlines(panel) for panel in panels if panel.judging.judge != "minutes"))
    ranked = [headline for rank in in_turn for headline in rank if headline]
    return sorted(ranked[:MOST_HEADLINES], key=lambda headline: headline.panel.number)


def _headlines(panel: Panel) -> list[Headline]:
    whole = {score.dimension: score for score in panel.whole if "." not in score.dimension}
    meanings = HEADLINES.get(panel.judging.judge, {})
    known = [name for name in meanings if name in whole]
    names = known or [name for name in ("total", "overall") if name in whole] or list(whole)[:3]
    return [
        Headline(
            panel,
            whole[name],
            panel.title if name in ("total", "overall") else title(name),
            panel.count_behind(whole[name]) or meanings.get(name, f"{panel.title}: {title(name).lower()}."),
        )
        for name in names
    ]


def cautions(judgings: list[Judging]) -> list[str]:
    """What a reader should know before trusting the scores."""
    found = []
    for each in judgings:
        if each.check == "failed":
            found.append(
                f"{each.model} failed the check for {each.judge}, so it gave no {each.judge} scores."
            )
        elif each.self_judged:
            found.append(f"{each.model} judged its own words, which it may favour.")
        if each.shortfall:
            found.append(f"{each.judge}: {each.shortfall}")
        if each.check == "skipped":
            found.append(f"{each.model} judged without being checked, so its scores may be noise.")
    return list(dict.fromkeys(found))


def scores_by_turn(run: Run) -> dict[int, list[Score]]:
    """Those of a turn, and those of a speaker's round, which stand with their first turn in it."""
    first = {(turn.speaker, turn.round): turn.id for turn in reversed(run.turns)}
    found = defaultdict(list)
    for score in run.scores:
        if place := score.turn or first.get((score.subject or "", score.round or 0)):
            found[place].append(score)
    return found


def seats_of(run: Run) -> dict[str, int]:
    """Each speaker's place, which gives them their colour."""
    spoke = (turn.speaker for turn in run.turns if turn.kind != "moderator")
    names = dict.fromkeys([*(persona.name for persona in run.scenario.cast), *spoke])
    return {name: seat for seat, name in enumerate(names)}
