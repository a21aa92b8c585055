import contextlib
import itertools
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import PATIENCE, is_running, require, wait_until

import pyengine as pe
from pyengine.lab.match import Match
from pyengine.lab.openings import Book
from pyengine.lab.workers import WorkerError, run_jobs
from pyengine.players import parse_entrant


def test_jobs_may_be_endless():
    with contextlib.closing(run_jobs(hex, itertools.count(), workers=2)) as results:
        assert all(text == hex(job) for job, text in itertools.islice(results, 50))


def test_a_jobs_error_is_raised():
    with pytest.raises(pe.InvalidMoveError, match="oops"):
        list(run_jobs(pe.Move.parse, ["a1", "oops"], workers=2))


def test_a_job_that_always_kills_its_worker_is_given_up():
    with pytest.raises(WorkerError):
        list(run_jobs(os._exit, [1], workers=2))


def pids_in(path):
    return [int(word) for word in path.read_text().split()] if path.exists() else []


def test_a_killed_worker_loses_no_job_and_disturbs_no_other(tmp_path):
    def job(number):
        with (tmp_path / str(number)).open("a") as file:
            print(os.getpid(), file=file)
        if number == 1 and (tmp_path / "1").read_text().count("\n") == 1:
            os._exit(1)
        while not (tmp_path / "2").exists() and number == 0:
            time.sleep(0.01)
        return number

    assert sorted(run_jobs(job, range(3), workers=2)) == [(n, n) for n in range(3)]
    assert [len(pids_in(tmp_path / str(n))) for n in range(3)] == [1, 2, 1]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes")
def test_workers_end_with_a_killed_parent(tmp_path):
    script = f"""
import os, pathlib, time
from pyengine.lab.workers import run_jobs
def job(_):
    pathlib.Path({str(tmp_path / "pid")!r}).write_text(str(os.getpid()))
    time.sleep(600)
list(run_jobs(job, [0], workers=1))
"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as parent:
        wait_until(lambda: pids_in(tmp_path / "pid"))
        parent.kill()
    wait_until(lambda: not is_running(*pids_in(tmp_path / "pid")))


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


def test_a_job_on_dask_runs_again_when_its_worker_is_killed(cluster, tmp_path):
    address, workers = cluster

    def job(number):
        with (tmp_path / "pids").open("a") as file:
            print(os.getpid(), file=file)
        while not (tmp_path / "go").exists():
            time.sleep(0.01)
        return number

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(lambda: sorted(run_jobs(job, range(5), scheduler=address)))
        try:
            wait_until(lambda: workers[0].pid in pids_in(tmp_path / "pids"))
            workers[0].kill()
            workers[0].wait()
        finally:
            (tmp_path / "go").touch()
        assert running.result(PATIENCE) == [(n, n) for n in range(5)]
    assert len(pids_in(tmp_path / "pids")) == 6

    players = parse_entrant("engine:hash=1"), parse_entrant("engine:hash=1,level=5")
    book = Book(pe.Board(size=11))
    remote, local = (Match(*players, 12, limit=pe.Limit(nodes=500), book=book) for _ in range(2))
    remote.run(tmp_path / "dask", scheduler=address)
    local.run(tmp_path / "local", 1)
    assert (len(remote.points), remote.points) == (12, local.points)
    assert remote.summary()["mean_plies"] == local.summary()["mean_plies"]
