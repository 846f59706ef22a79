"""A graph in a user's hands: built here with a checkpointer, or behind the real `langgraph dev` server."""

import json
import os
import runpy
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from langgraph_sdk import get_sync_client

from folkmoot import ScriptedServer

HERE = Path(__file__).parent
CLOSE = {"Connection": "close"}  # the server drops a kept connection after an error
USERS_GRAPHS = ("plain", "extended", "asking", "of_graphs")


@pytest.fixture(scope="session")
def dev_server(tmp_path_factory):
    """It serves the bundled graphs, and those of `users_graphs.py`."""
    folder = tmp_path_factory.mktemp("studio")
    shutil.copy(HERE / "users_graphs.py", folder)
    config = json.loads((HERE.parents[1] / "studio.json").read_text())
    config["graphs"] |= {name: f"./users_graphs.py:{name}" for name in USERS_GRAPHS}
    (folder / "studio.json").write_text(json.dumps(config))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--config", "studio.json", "--no-browser"]
    command += ["--no-reload", "--host", "127.0.0.1", "--port", str(port)]
    with ScriptedServer(words=12) as scripted, (folder / "log").open("w") as log:
        environment = {
            k: v for k, v in os.environ.items() if not k.startswith(("LANGSMITH_", "LANGCHAIN_"))
        } | {
            "FOLKMOOT_MODEL": scripted.model,
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
            "LANGGRAPH_CLI_NO_ANALYTICS": "1",
            "LANGGRAPH_NO_VERSION_CHECK": "true",
        }
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True
        )
        try:
            deadline = time.monotonic() + 120
            while not listening(port):
                assert process.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()
                time.sleep(0.2)
            yield get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None, headers=CLOSE), scripted
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def studio(dev_server):
    return dev_server[0]


@pytest.fixture
def scripted(dev_server):
    """The models of the dev server."""
    dev_server[1].requests.clear()
    dev_server[1].reply = None
    return dev_server[1]


class InProcess:
    """A thread of a graph in `users_graphs.py`, through plain `invoke` and SQLite."""

    def __init__(self, graphs, name, saver):
        self.graph = graphs[name].builder.compile(saver)
        self.thread = {"configurable": {"thread_id": "1"}}

    def run(self, given=None, at=None, resume=None, **options):
        return self.graph.invoke(Command(resume=resume) if resume else given, at or self.thread, **options)

    def history(self):
        return [(s.config, s.values, list(s.next)) for s in self.graph.get_state_history(self.thread)]

    def edit(self, values, at=None):
        return self.graph.update_state(at or self.thread, values)


class InStudio:
    def __init__(self, client, name):
        self.client, self.name, self.thread = client, name, client.threads.create()["thread_id"]

    def run(self, given=None, at=None, resume=None, **options):
        options |= {"command": {"resume": resume}} if resume else {"input": given}
        return self.client.runs.wait(self.thread, self.name, checkpoint=at, **options)

    def history(self):
        steps = self.client.threads.get_history(self.thread, limit=100)
        return [(step["checkpoint"], step["values"], step["next"]) for step in steps]

    def edit(self, values, at=None):
        return self.client.threads.update_state(self.thread, values, checkpoint=at)["checkpoint"]


@pytest.fixture(params=["in process", pytest.param("studio", marks=pytest.mark.xdist_group("studio"))])
def user(request):
    """`user.open(name)` gives a new thread, and `user.server` answers its calls."""
    if request.param == "studio":
        client, server = map(request.getfixturevalue, ("studio", "scripted"))
        yield SimpleNamespace(open=lambda name: InStudio(client, name), server=server)
        return
    server, graphs = request.getfixturevalue("server"), runpy.run_path(str(HERE / "users_graphs.py"))
    with SqliteSaver.from_conn_string("threads.db") as saver:
        yield SimpleNamespace(open=lambda name: InProcess(graphs, name, saver), server=server)
