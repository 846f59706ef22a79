"""Reasoning strategies: what a persona thinks, privately, before a turn."""

from folkmoot.nodes.registry import Entry, Registry

# In the order in which they run. A user's own come before `mro`, which ends in the turn itself.
STRATEGIES = Registry(
    "reasoning strategy",
    "folkmoot.reasoning",
    {
        "slow": Entry(f"{__name__}.slow:slow", "Take stock, then repair the argument or concede."),
        "emp": Entry(f"{__name__}.emp:emp", "Predict what the others believe and want."),
        "bdi": Entry(f"{__name__}.bdi:bdi", "State beliefs and desires, and derive intentions."),
        "mro": Entry(f"{__name__}.mro:propose", "Draft five candidate turns, and choose the best."),
    },
)
