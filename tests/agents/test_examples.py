"""The programs under examples/ run, briefly."""

import re
import subprocess
import sys

from support import PATIENCE, ROOT


def run(name, options, folder):
    command = [sys.executable, ROOT / "examples" / name, *options.split()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_game_service(tmp_path):
    lines = run("game_service.py", "--demo 20 --level 6", tmp_path)
    assert sum(map(int, re.findall(r"(\d+) games: White wins", lines))) == 20


def test_the_agent_learns_and_is_rated(tmp_path):
    lines = run("train_agent.py", "--games 25 --epochs 1 --rated 2", tmp_path)
    assert int(re.search(r"(\d+)% of the engine's moves", lines)[1]) > 10
    assert re.search(r"Agent: .* Elo.* in 2 games", lines)
