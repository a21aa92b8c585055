import io
import signal
import sys

import pytest
from hypothesis import settings

import pyengine as pe
from pyengine.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("quick")


def pytest_configure():
    # A shell's background jobs ignore Ctrl-C, and the tests that send it would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):  # and so it is with a hang-up under nohup
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture
def engine():
    with pe.Engine(hash_mb=4, seed=0) as made:
        yield made


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs `pyengine` in an empty folder. Returns its output, or its complaint if it must fail."""
    monkeypatch.chdir(tmp_path)

    def run(*words, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        ended = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert ended == status, err
        if status == 2:
            assert len(err.splitlines()) == 1
            return err
        return out

    return run
