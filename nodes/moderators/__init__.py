"""Moderator policies: functions from the public state of the table to a move."""

from folkmoot.nodes.registry import Entry, Registry

MODERATORS = Registry(
    "moderator",
    "folkmoot.moderators",
    {
        "round_robin": Entry(f"{__name__}.rotation:round_robin", "Everyone in turn, in seating order."),
        "simultaneous": Entry(f"{__name__}.rotation:simultaneous", "Everyone at once, each round."),
    },
)
