"""Moderator policies: functions from the public state of the table to a move."""

from folkmoot.nodes.registry import Entry, Registry

MODERATORS = Registry(
    "moderator",
    "folkmoot.moderators",
    {
        "round_robin": Entry(f"{__name__}.rotation:round_robin", "Everyone in turn, in seating order."),
        "simultaneous": Entry(f"{__name__}.rotation:simultaneous", "Everyone at once, each round."),
        "random": Entry(
            f"{__name__}.rotation:random", "A seeded draw, never the same speaker twice running."
        ),
        "free": Entry(f"{__name__}.free:free", "A model picks the next speaker."),
        "responsive": Entry(f"{__name__}.responsive:responsive", "Whoever was challenged or addressed."),
        "facilitator": Entry(
            f"{__name__}.facilitator:facilitator", "Leads an agenda; steps in on a trigger."
        ),
        "human": Entry(f"{__name__}.human:human", "You moderate."),
    },
)
