"""What several test files need."""

import importlib
import os
import random
import shlex
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

import pyengine as pe
from pyengine._native import core
from pyengine.engine import native_settings

ROOT = Path(__file__).parents[1]
FIXTURES = Path(__file__).with_name("fixtures")
PATIENCE = 120
"""Seconds after which a test counts as hung. It is no speed target."""
VARIANTS = [
    {"size": 3, "connect": 3},
    {"size": (7, 4), "connect": 3},
    {"size": (3, 9), "connect": 4},
    {"size": (7, 6), "connect": 4},
    {"size": 5},
    {"size": 18},
    {"size": 32},
    {"size": (32, 5)},
    {"size": 13, "connect": 6},
    {"size": 9, "rule": "standard"},
    {"size": (6, 32), "rule": "standard"},
    {"size": 9, "rule": "renju"},
    {"size": 15, "rule": "renju"},
    {"size": 9, "rule": "caro"},
    {"size": 9, "rule": "caro6"},
]
BLOCKED = [{"size": 9, "rule": str(rule), "blocked": 7} for rule in pe.Rule]
BLOCKED += [{"size": 9, "connect": connect, "blocked": 5} for connect in (3, 6)]
"""More games for `clustered_game`."""
QUIET = "j10 k11 o10 j11"
"""An even position, which no search finishes."""

LINUX_MEMORY = pytest.mark.skipif(
    sys.platform != "linux" or "san.so" in os.environ.get("LD_PRELOAD", ""),
    reason="needs Linux's count of memory or its cap on it, which the sanitizers swell and pass",
)


def unavailable(reason):
    """Skip, or fail where everything is meant to be installed."""
    if os.environ.get("PYENGINE_REQUIRE_ALL") == "1":
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)


def require(module):
    """Import an optional package."""
    try:
        return importlib.import_module(module)
    except ImportError:
        return unavailable(f"{module} is not installed")


def clustered_game(seed, plies, spread=2, blocked=0, **variant):
    """A seeded, unfinished game whose stones stay close together, so that threats abound."""
    rng = random.Random(seed)
    board = pe.Board(**variant)
    if blocked:
        board = pe.Board.setup(blocked=rng.sample(list(board.legal_moves), blocked), **variant)
    board.push(rng.choice(board.legal_moves))
    for _ in range(50 * plies):
        if len(board.moves) >= plies:
            break
        near = rng.choice(board.moves)
        move = pe.Move(near.x + rng.randint(-spread, spread), near.y + rng.randint(-spread, spread))
        if board.is_legal(move):
            board.push(move)
            if board.is_game_over():
                board.pop()
    return board


def lattice(side, turn):
    """Renju with Black on every third column, where one foul takes thousands of others to judge."""
    black = [pe.Move(x, y) for x in range(1, side, 3) for y in range(side)]
    return pe.Board.setup(black, [], turn, size=side, rule="renju")


def probe(board, **params):
    """The search's own board."""
    return core.Probe(board._core, native_settings(pe.Params(**params)))


def run_python(code, *arguments, env=None, **options):
    """Standard output of a new interpreter, which must end well and in silence."""
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        env={**os.environ, **(env or {})},
        **options,
    )
    assert (done.returncode, done.stderr) == (0, ""), (done.returncode, done.stderr)
    return done.stdout


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def faulty_brain(folder, fault):
    """The command line of a brain that fails at its first move. It and its child write their
    process numbers to the file `pids`."""
    action = {
        "crash": "os._exit(3)",
        "hang": "time.sleep(600)",
        "error": "print('ERROR tired', flush=True)",
        "illegal move": "print('99,99', flush=True)",
    }[fault]
    script = folder / "faulty.py"
    script.write_text(f"""
import os, subprocess, sys, time
child = subprocess.Popen(
    [sys.executable, "-c", "import time; time.sleep(600)"],
    stdout=subprocess.DEVNULL,
    stderr=subprocess.DEVNULL,
)
with open({str(folder / "pids")!r}, "a") as file:
    print(os.getpid(), child.pid, file=file)
for line in sys.stdin:
    if line.startswith("START"):
        print("OK", flush=True)
    elif line.startswith(("DONE", "BEGIN", "TURN")):
        {action}
""")
    return shlex.join([sys.executable, str(script)])


def is_running(pid):
    """POSIX only. A dead process that nobody has collected does not count."""
    try:
        os.kill(pid, 0)
        return not Path("/proc").is_dir() or ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False
