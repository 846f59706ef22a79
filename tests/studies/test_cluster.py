import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from folkmoot import FolkmootError, run_study
from folkmoot.models.limits import Limits
from folkmoot.studies import cluster
from folkmoot.studies.bundle import JobBundle, unpack
from folkmoot.studies.ledger import Ledger
from folkmoot.studies.planning import plan_study

distributed = pytest.importorskip("distributed")
VOTE = {"decision": "majority", "options": ["Close it", "Keep it open"], "answer": "Close it", "poll": True}


@pytest.fixture
def dask(server, tmp_path):
    """A real scheduler, and two worker processes, each with its own folder and the key in its environment."""
    with ExitStack() as stack:

        def start(name, *arguments):
            (home := tmp_path / name).mkdir()
            flags = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
            command = [sys.executable, "-m", "dask", *arguments, *flags, "--scheduler-file", file]
            process = subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        file = tmp_path / "scheduler.json"
        start("scheduler", "scheduler", "--port", "0")
        workers = [start(name, "worker", "--no-nanny", "--nthreads", "1") for name in ("first", "second")]
        with distributed.Client(scheduler_file=file, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, workers


def test_a_cluster_gives_the_scores_of_one_process_and_outlives_its_workers(
    study, server, dask, rows_in, monkeypatch, tmp_path, caplog
):
    def at_random(table):
        if (fuse := Path("fuse")).exists():  # the worker whose folder holds one dies at its eighth move
            fuse.write_text(fuse.read_text() + ".")
            if len(fuse.read_text()) == 8:
                os._exit(1)
        return table.random.choice(table.names)

    address, workers = dask
    study |= VOTE | {"replicates": 6, "moderator": at_random}
    one = run_study(study, out="one")
    calls = server.totals["calls"]
    assembly = {"scenario": "bus-fares", "model": server.model, "judges": [], "rounds": 1}
    here = run_study(assembly, out="here")
    before = server.totals["calls"]
    for name in server.environment:
        monkeypatch.delenv(name)

    capped = run_study(study, out="many", cluster=address, concurrency=4, max_calls=41)
    assert capped.record.usage.calls == server.totals["calls"] - before == 41

    server.latency = 0.02
    (tmp_path / "first" / "fuse").touch()
    many = run_study(study, out="many", cluster=address, concurrency=4)
    assert [worker.poll() is None for worker in workers] == [False, True]
    assert server.totals["calls"] > before + calls, "the lost worker's runs were under way"
    assert [row | {"cost": ""} for row in rows_in("many")] == [row | {"cost": ""} for row in rows_in("one")]
    assert many.turns.equals(one.turns) and len(list(Path("many/runs").iterdir())) == 12

    there = run_study(assembly, out="there", cluster=address)  # its survey is not on the workers
    assert there.count("complete") == 1 and there.responses.equals(here.responses)

    # The last worker goes in the second new run, and then none comes.
    monkeypatch.setattr(cluster, "JOINING", 0.1)
    last_call = server.totals["calls"] + calls // 12 + 1
    server.reply = lambda request: workers[1].kill() if server.totals["calls"] >= last_call else None
    for _ in range(2):
        caplog.clear()
        with pytest.raises(FolkmootError, match=f"no workers for 0.1 s.*dask worker {address}"):
            run_study(study, out="many", cluster=address, concurrency=1, replicates=7)
        assert caplog.text.count("The cluster has no workers. Waiting 0.1 s") == 1
        assert [row["status"] for row in rows_in("many")] == ["complete"] * 13 + ["unfinished"]


def test_a_parcel_needs_none_of_this_machines_files(study, server):
    class Named(DeterministicFakeEmbedding):
        model: str = "fake"

    Path("brief.txt").write_text("Footfall rose by twelve per cent in the trial week.")
    changes = {"memory": True, "briefing": "brief.txt", "embeddings": Named(size=8)}
    plan = plan_study(study | changes)
    job = Ledger(plan, Path("out")).job(plan.cells[0], 1)
    bundle = JobBundle.pack([job], Limits())
    Path("brief.txt").rename("elsewhere.txt")
    [(done, files)] = bundle.carry_out(abandoned=lambda: False)
    unpack(files, job.folder)
    assert done.outcome.status == "complete"
    assert Ledger(plan, Path("out")).runs[job.folder.name].status == "complete"


def test_a_scheduler_that_is_not_there_is_named(study, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECTING", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(FolkmootError, match="No Dask scheduler answers"):
            run_study(study, cluster=f"tcp://127.0.0.1:{unheard.getsockname()[1]}")
