"""Times a brain's first START, and plays it through pipes under every rule. Any fault raises.

Usage: brain_games.py COMMAND...
"""

import itertools
import subprocess
import sys
import time

import pyengine as pe
from pyengine.gomocup import GomocupPlayer

GAMES = 20
START_SECONDS = 2


def seconds_to_first_ok(command):
    """With one pipe for both outputs, as Piskvork has it."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    began = time.perf_counter()
    with subprocess.Popen(command, **pipes) as brain:
        brain.stdin.write(b"START 20\r\n")
        brain.stdin.flush()
        assert brain.stdout.readline().strip() == b"OK"
        return time.perf_counter() - began


def main(command):
    start = seconds_to_first_ok(command)
    print(f"first OK after {start:.2f} s")
    rules = itertools.cycle(rule for rule in pe.Rule for _ in pe.Color)
    with GomocupPlayer(command) as brain, pe.Engine(level=6) as engine:
        for number, rule in zip(range(GAMES), rules, strict=False):
            size, blocked = (15, "") if number < GAMES // 2 else (20, "j9 l12")
            board = pe.Board.setup(size=size, rule=rule, blocked=blocked)
            color, players = (
                ("Black", (brain, engine)) if number % 2 else ("White", (engine, brain))
            )
            game = pe.Game(board, *players, pe.Limit(time=0.02))
            outcome = game.play()
            print(f"{rule} on {size}x{size}, as {color}: {outcome}")
            assert game.board.is_game_over()
    assert start < START_SECONDS


if __name__ == "__main__":
    main(sys.argv[1:])
