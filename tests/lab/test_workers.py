import contextlib
import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import PATIENCE, require, wait_until

import pyengine as pe
from pyengine.lab.book import Book
from pyengine.lab.match import Match
from pyengine.lab.pools import WorkerError
from pyengine.lab.workers import run_jobs
from pyengine.players.entrants import EngineEntrant


def test_jobs_may_be_endless():
    with contextlib.closing(run_jobs(hex, itertools.count(), workers=2)) as results:
        assert all(text == hex(job) for job, text in itertools.islice(results, 50))


def test_a_jobs_error_is_raised():
    with pytest.raises(pe.InvalidMoveError, match="oops"):
        list(run_jobs(pe.Move.parse, ["a1", "oops"], workers=2))


def test_a_job_that_always_kills_its_worker_is_given_up():
    with pytest.raises(WorkerError):
        list(run_jobs(os._exit, [1], workers=2))


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers: real processes, on loopback."""
    distributed = require("distributed")
    contact = tmp_path / "scheduler.json"
    with contextlib.ExitStack() as stack:

        def start(*words):
            common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", str(contact)]
            common += ["--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *words, *common]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file=str(contact), timeout=PATIENCE) as client:
            client.wait_for_workers(2, timeout=PATIENCE)
            address = client.scheduler.address
        yield address, workers


def test_a_match_on_dask_survives_a_killed_worker(cluster, tmp_path):
    address, workers = cluster
    players = EngineEntrant(hash_mb=1), EngineEntrant(hash_mb=1, level=5)
    match = Match(*players, pe.Limit(nodes=500), 120, Book(size=11))
    state = tmp_path / "dask" / "state.jsonl"
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(match.run, state.parent, scheduler=address)
        wait_until(lambda: running.done() or (state.exists() and state.stat().st_size))
        workers[0].kill()
        assert not running.done()
        remote = running.result(PATIENCE)
    local = match.run(tmp_path / "local")
    assert (remote.games, remote.pairs, remote.mean_plies) == (120, local.pairs, local.mean_plies)
