"""Judges that are written as rubrics: `dqi`, `speech_dqi`, `social`, and a user's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from folkmoot.config.plugins import JUDGES
from folkmoot.engine.together import together
from folkmoot.nodes.judges.case import Case
from folkmoot.nodes.judges.judge_model import JudgeModel
from folkmoot.nodes.judges.parts import Part, in_parts, room_for, split
from folkmoot.nodes.judges.qualifying import bundled
from folkmoot.nodes.judges.rating import over_parts, over_speakers, rate, total_of
from folkmoot.nodes.judges.samples import Samples, sampled
from folkmoot.nodes.judges.speeches import SpeechJudge
from folkmoot.records.errors import InputError
from folkmoot.records.rubric import Rubric
from folkmoot.records.score import Score

TURNS_BEFORE = 10  # that a speech is judged with
MOST_BRIEFS = 8  # in a larger group, the judge sees only the brief of the one who is scored


@dataclass(frozen=True)
class RubricJudge:
    rubric: Rubric

    async def __call__(self, case: Case, samples: Samples = 1, per_speech: bool = False) -> list[Score]:
        judge_model = await case.qualified(self.rubric)
        return await sampled(judge_model, samples, partial(self._judge, case, case.parts(), per_speech))

    async def _judge(
        self, case: Case, parts: list[Part], per_speech: bool, judge_model: JudgeModel
    ) -> list[Score]:
        lines = case.blinded.lines
        spoke = {line.label for line in lines}
        subjects: Sequence[str | None] = [label for label in case.blinded.names if label in spoke]
        work = [
            self._score(case, judge_model, parts, subject)
            for subject in (subjects if self.rubric.unit == "speaker" else [None])
        ]
        for line in lines if per_speech else ():
            if line.kind == "speech":
                nearby = split(
                    lines[max(line.number - 1 - TURNS_BEFORE, 0) : line.number], room_for(judge_model.model)
                )
                work.append(self._score(case, judge_model, nearby, line.label, line.number))
        scores = [score for found in await together(work) for score in found]
        return over_speakers([each for each in scores if each.subject and not each.turn]) + scores

    async def _score(
        self,
        case: Case,
        judge_model: JudgeModel,
        parts: list[Part],
        subject: str | None,
        speech: int | None = None,
    ) -> list[Score]:
        """Of the discussion, of the speaker with this label, or of their speech with this number."""
        shown = {"subject": subject, "speech": speech, **self._private(case, subject)}

        def weight(part: Part) -> int:
            scored = (
                each for each in part if subject in (None, each.label) and speech in (None, each.number)
            )
            return sum(each.tokens for each in scored)

        async def read(part: Part) -> list[Score]:
            step = f"turn {speech}" if speech else subject or "all"
            return await rate(judge_model, self.rubric, part, step, **shown) if weight(part) else []

        found = await (in_parts(parts, read) if speech else case.read(read, parts))
        found = [(part, scores) for part, scores in found if scores]
        weights = [weight(part) for part, _ in found]
        about = {
            "subject": subject and case.blinded.names[subject],
            "turn": speech and case.blinded.turn(speech).id,
        }
        scores = [
            case.blinded.revealed(
                over_parts(dimension, [scores[place] for _, scores in found], weights), **about
            )
            for place, dimension in enumerate(self.rubric.dimensions.values())
        ]
        return scores + total_of(self.rubric, scores)

    def _private(self, case: Case, subject: str | None) -> dict[str, Any]:
        if not self.rubric.private:
            return {}
        scenario, blinded = case.run.scenario, case.blinded
        briefs = {}
        for persona in scenario.cast:
            label = blinded.labels[persona.name]
            if subject in (None, label) or scenario.size <= MOST_BRIEFS:
                facts = {"role": persona.role, "goal": persona.goal, "secret": persona.secret}
                facts["knows"] = " ".join(persona.knows)
                briefs[label] = {
                    key: text if key == "role" else blinded.hide(text) for key, text in facts.items() if text
                }
        return {"situation": blinded.hide(scenario.situation), "briefs": briefs}


def from_file(path: Path) -> RubricJudge | SpeechJudge:
    rubric = Rubric.read(path)
    if rubric.name.lower() in (*JUDGES.built_in, "coder"):
        raise InputError(
            f"{path}: '{rubric.name}' is a judge of Folkmoot's own. Give the rubric another `name`."
        )
    return SpeechJudge(rubric) if rubric.unit == "speech" else RubricJudge(rubric)


dqi = RubricJudge(bundled("dqi"))
speech_dqi = SpeechJudge(bundled("speech_dqi"))
social = RubricJudge(bundled("social"))
