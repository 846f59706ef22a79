from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from folkmoot import Run, Scenario, Score, Turn, load
from folkmoot.records.score import Judging
from folkmoot.records.study import Slot, StudyRecord

NOISE = [0, 1, -1, 0.5, -0.5]


@pytest.fixture
def page():
    return lambda html: BeautifulSoup(html, "lxml")


@pytest.fixture
def judged():
    """Make a run of three rounds, with every score that has a figure."""

    def make(names=("Ana", "Ben", "Mei"), topic="Close the centre?", text="Point {} is mine.", theme="trade"):
        cells = [(number, name) for number in (1, 2, 3) for name in names]
        turns = [
            Turn(id=n, round=number, speaker=name, text=text.replace("{}", str(n)))
            for n, (number, name) in enumerate(cells, 1)
        ]

        def score(judge, dimension, value, reason="As it reads.", **more):
            model = None if judge == "measures" else "openai:judge"
            return Score(judge=judge, dimension=dimension, value=value, reason=reason, model=model, **more)

        scores = [
            score("dqi", "respect", 2, turns=[2, len(turns)]),
            score("dqi", "interactivity", 1, turns=[turn.id for turn in turns]),
            score("dqi", "total", None, "The answer was cut short."),
            score("stance", "mean_position", -1.5),
            *(
                score("stance", "position", t.id % 5 - 2, subject=t.speaker, round=t.round, label=theme)
                for t in turns
            ),
            score("measures", "novelty", 0.75),
            *(score("measures", "novelty", 1 / number, round=number) for number in (1, 2, 3)),
            *(score("measures", "share_of_floor", 1 / len(names), subject=name) for name in names),
            score("measures", "answers", 1, subject=names[1], label=names[0], turns=[2]),
        ]
        return Run(
            status="complete",
            ended_by="rounds",
            scenario=Scenario(topic=topic, personas=[{"name": name} for name in names], model="openai:actor"),
            turns=turns,
            scores=scores,
            judgings=[
                Judging(judge=name, model="openai:judge", check="passed") for name in ("dqi", "stance")
            ],
        )

    return make


@pytest.fixture
def study(judged):
    """Save a study in which only the last level of `tone` raises the score, and by 5."""

    def save(tones=("calm", "sharp"), replicates=5, spoil=lambda slot, run: None):
        slots = []
        for cell, (tone, size) in enumerate((tone, size) for tone in tones for size in ("few", "many")):
            for replicate in range(1, replicates + 1):
                levels = {"tone": tone, "size": size}
                slot = Slot(
                    run=f"{tone}-{size}-{replicate}", scenario="town", replicate=replicate, levels=levels
                )
                value = 5 + 5 * (tone == tones[-1]) + NOISE[(replicate * (cell % 4 + 1) + cell // 4) % 5]
                run = judged(text=f"Said in {slot.run}.")
                run.scenario.judge_model = "openai:judge"
                run.scores[2] = Score(
                    judge="dqi", dimension="total", value=value, reason="", model="openai:judge"
                )
                spoil(slot, run)
                run.save(Path("study/runs", slot.run))
                slots.append(slot)
        design = {"scenarios": ["town"], "factors": {"tone": list(tones), "size": ["few", "many"]}}
        about = {"name": "tones", "version": "1.0", "status": "complete", "models": ["openai:actor"]}
        StudyRecord(**design, **about, replicates=replicates, primary=["dqi.total"], slots=slots).save(
            Path("study")
        )
        return load("study")

    return save
