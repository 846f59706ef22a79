import pytest
from bs4 import BeautifulSoup

from folkmoot import Run, Scenario, Score, Turn
from folkmoot.records.score import Judging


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
