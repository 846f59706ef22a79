"""The bundled plug-ins. Each is named by its place under `folkmoot.nodes`."""

from folkmoot.config.registry import Entry, Registry

MODERATORS = Registry(
    "moderator",
    "folkmoot.moderators",
    "move",
    {
        "round_robin": Entry("moderators.rotation:round_robin", "Everyone in turn, in seating order."),
        "simultaneous": Entry("moderators.rotation:simultaneous", "Everyone at once, each round."),
        "random": Entry("moderators.rotation:random", "A seeded draw, never the same speaker twice running."),
        "free": Entry("moderators.free:free", "A model picks the next speaker."),
        "responsive": Entry("moderators.responsive:responsive", "Whoever was challenged or addressed."),
        "facilitator": Entry("moderators.facilitator:facilitator", "Leads an agenda; steps in on a trigger."),
        "human": Entry("moderators.human:human", "You moderate."),
    },
)

# In the order in which they run. A user's own come before `mro`, which ends in the turn itself.
STRATEGIES = Registry(
    "reasoning strategy",
    "folkmoot.reasoning",
    "found",
    {
        "slow": Entry("reasoning.slow:slow", "Take stock, then repair the argument or concede."),
        "emp": Entry("reasoning.emp:emp", "Predict what the others believe and want."),
        "bdi": Entry("reasoning.bdi:bdi", "State beliefs and desires, and derive intentions."),
        "mro": Entry("reasoning.mro:propose", "Draft five candidate turns, and choose the best."),
    },
)

JUDGES = Registry(
    "judge",
    "folkmoot.judges",
    "scores",
    {
        "measures": Entry("judges.measures:measures", "Floor, repetition, novelty and reach. No chat model."),
        "speech_dqi": Entry(
            "judges.rubrics:speech_dqi", "Each speech, on Steenbergen's Discourse Quality Index."
        ),
        "dqi": Entry("judges.rubrics:dqi", "The Deliberative Quality Index: five dimensions, 0 to 3."),
        "stance": Entry("judges.stance:stance", "Each speaker's theme and position, round by round."),
        "social": Entry("judges.rubrics:social", "Each character, on SOTOPIA-Eval's seven dimensions."),
        "minutes": Entry("judges.minutes:minutes", "What was agreed, disputed and proposed, with quotes."),
        "discourse": Entry("judges.discourse:discourse", "Sentence forms, and what became of each argument."),
    },
    from_yaml="judges.rubrics:from_file",
)
