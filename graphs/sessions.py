"""How a node finds its run's session.

The runner brings its own, with a journal on disk. Anywhere else (Studio, a user's graph) a session is made
from the state on demand, which is all that resuming or forking a checkpoint needs.
"""

from langchain_core.runnables import RunnableConfig

from folkmoot.graphs.state import State
from folkmoot.nodes.objects import Objects
from folkmoot.nodes.session import Session
from folkmoot.records.journal import Journal
from folkmoot.records.usage import Usage

# Keys of `configurable`.
SESSION = "folkmoot_session"
SETUP = "folkmoot_setup"

_open: dict[str, Session] = {}


def session_of(state: State, config: RunnableConfig) -> Session:
    configurable = config.get("configurable", {})
    if session := configurable.get(SESSION) or _open.get(state["key"]):
        return session
    objects = configurable[SETUP].objects if SETUP in configurable else Objects()
    journal = Journal()
    journal.usage = state.get("usage", Usage())
    return _open.setdefault(state["key"], Session(state["scenario"], objects, journal))


def release(state: State) -> None:
    if session := _open.pop(state["key"], None):
        session.close()
