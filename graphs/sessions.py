"""How a node finds its run's session.

The runner brings its own, with a journal on disk. Anywhere else (Studio, a user's graph) a session is made
from the state on demand, which is all that resuming or forking a checkpoint needs.
"""

from time import monotonic

from langchain_core.runnables import RunnableConfig

from folkmoot.graphs.state import State
from folkmoot.nodes.objects import Objects
from folkmoot.nodes.session import Session
from folkmoot.records.journal import Journal
from folkmoot.records.usage import Usage

# Keys of `configurable`.
SESSION = "folkmoot_session"
SETUP = "folkmoot_setup"

# Nothing tells us of a run that failed or was left, so its session goes once it has lain unused this long.
IDLE_SECONDS = 1800

_open: dict[str, tuple[Session, float]] = {}  # with when each was last asked for


def session_of(state: State, config: RunnableConfig) -> Session:
    configurable = config.get("configurable", {})
    session: Session | None = configurable.get(SESSION)
    if session:
        return session
    if known := _open.get(state["key"]):
        session = known[0]
    else:
        for key, (_, used) in list(_open.items()):
            if monotonic() - used > IDLE_SECONDS:
                release({"key": key})
        objects = configurable[SETUP].objects if SETUP in configurable else Objects()
        journal = Journal()
        journal.usage = state.get("usage", Usage())
        session = Session(state["scenario"], objects, journal)
    _open[state["key"]] = session, monotonic()
    return session


def release(state: State) -> None:
    if known := _open.pop(state["key"], None):
        known[0].close()
