"""Judges: functions from a finished run to scores."""

from folkmoot.nodes.registry import Entry, Registry

JUDGES = Registry(
    "judge",
    "folkmoot.judges",
    {
        "measures": Entry(
            f"{__name__}.measures:measure", "Floor, repetition, novelty and reach. No chat model."
        )
    },
)
