"""Judges: functions from a finished run, as a `Case`, to scores."""

from folkmoot.nodes.registry import Entry, Registry

JUDGES = Registry(
    "judge",
    "folkmoot.judges",
    {
        "measures": Entry(
            f"{__name__}.measures:measures", "Floor, repetition, novelty and reach. No chat model."
        ),
        "dqi": Entry(f"{__name__}.rubrics:dqi", "The Deliberative Quality Index: five dimensions, 0 to 3."),
        "stance": Entry(f"{__name__}.stance:stance", "Each speaker's theme and position, round by round."),
        "social": Entry(f"{__name__}.rubrics:social", "SOTOPIA-Eval: seven dimensions for each character."),
        "discourse": Entry(
            f"{__name__}.discourse:discourse", "Sentence forms, and what became of each argument."
        ),
    },
    from_yaml=f"{__name__}.rubrics:from_file",
)
