"""Input past each documented limit is refused, by a process that has only 1 GB to do it in."""

import contextlib
import itertools
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from support import LINUX_MEMORY, PATIENCE, require, run_python

pytestmark = LINUX_MEMORY

# NumPy's BLAS would reserve address space for a thread on every core.
CAP = """
import os, resource
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
"""
CAPPED = f"""
{CAP}
import sys
import pyengine as pe
from pyengine.formats import parse_games

def sparse(name, start, size):
    with open(name, "wb") as file:
        file.write(start)
        file.truncate(size)
    return name

try:
    print(eval(sys.argv[1]))
except (ValueError, MemoryError) as error:
    print(f"{{type(error).__name__}}: {{error}}")
"""


def capped(expression, folder, **options):
    return run_python(CAPPED, expression, cwd=folder, **options)


@pytest.mark.parametrize(
    ("expression", "kind", "cause"),
    [
        ("pe.Board(size=33)", "InvalidValueError", "32"),
        ("pe.Board(size=(10**30, 2))", "InvalidValueError", "32"),
        ("pe.Board(connect=10**9)", "InvalidValueError", "6"),
        ("pe.Board.from_numpy([[0] * 10**5] * 10**5)", "InvalidValueError", "32"),
        (
            "pe.Board.from_numpy(__import__('numpy').broadcast_to(0, (10**6, 10**6)))",
            "InvalidValueError",
            "32",
        ),
        ("pe.Board('a1 ' * 10**8)", "IllegalMoveError", "a1"),
        ("pe.Engine(threads=257)", "InvalidValueError", "256"),
        ("pe.Engine(hash_mb=1024)", "MemoryError", "hash"),
        ("pe.Engine(hash_mb=10**30)", "MemoryError", "hash_mb"),
        ("list(pe.read_games(sparse('a.sgf', b'(;', 4 << 30)))", "FormatError", "256 MB"),
        ("list(pe.read_games(sparse('a.psq', b'Piskvorky', 256 << 20)))", "FormatError", "a.psq"),
        ("pe.Board.from_numpy([[[0] * 10**7] * 9] * 9)", "InvalidValueError", "two dimensions"),
        ("list(parse_games('(;SZ[999999999])'))", "FormatError", "32"),
        ("list(parse_games('(;SZ[15]' + '(;' * 10**7))", "FormatError", "2,000"),
        ("pe.Params.load(sparse('a.toml', b'', 4 << 30))", "FormatError", "a.toml"),
        ("pe.Engine(weights=sparse('a.weights', b'PYENGINE', 4 << 30))", "FormatError", "weights"),
    ],
)
def test_past_a_limit(expression, kind, cause, tmp_path):
    answer = capped(expression, tmp_path)
    assert answer.startswith(kind)
    assert cause in answer
    assert len(answer) < 300


def test_a_protocol_line_larger_than_the_memory(tmp_path):
    with (tmp_path / "input").open("w+b") as file:
        file.seek(1100 << 20)
        file.write(b"\nSTART 20\n")
        file.seek(0)
        brain = "__import__('pyengine.gomocup.brain').gomocup.brain.Brain"
        answer = capped(f"{brain}(sys.stdin.buffer, sys.stdout.buffer).run()", tmp_path, stdin=file)
    refusal, accepted, _ = answer.splitlines()
    assert (refusal.split()[0], accepted) == ("ERROR", "OK")


def test_a_web_request_larger_than_the_memory():
    """It comes in chunks, so nothing announces its size."""
    for package in ("fastapi", "uvicorn"):
        require(package)
    code = f"{CAP}\nfrom pyengine.cli import main\nmain()"
    command = [sys.executable, "-c", code, "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().split()[3]).netloc
            with contextlib.closing(HTTPConnection(address, timeout=PATIENCE)) as connection:
                connection.request("POST", "/api/import", itertools.repeat(b" " * 2**20, 1100))
                assert connection.getresponse().status == 413
        finally:
            server.kill()


def test_the_most_threads_play_with_those_that_fit(tmp_path):
    search = "pe.Engine(256, 1).analyse(pe.Board('j10'), pe.Limit(depth=6)).depth"
    assert capped(search, tmp_path) == "6\n"


def test_threads_leave_memory_for_the_search():
    """Whatever is left over by the last stack that fits, down to less than a helper needs."""
    code = """
        import resource
        from pathlib import Path
        import pyengine as pe

        engine = pe.Engine(64, 1)
        board, limit = pe.Board("j10 k11 k9"), pe.Limit(depth=4)
        depths = set()
        for free in range(100 << 20, 108 << 20, 32 << 10):
            used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (used + free, resource.RLIM_INFINITY))
            depths.add(engine.analyse(board, limit).depth)
        print(depths)
    """
    assert run_python(code) == "{4}\n"
