"""Long runs that look for crashes, hangs, illegal moves and leaks: soak.py [GAMES [ROUNDS]]."""

import faulthandler
import os
import random
import signal
import sys
import threading
from pathlib import Path

import pyengine as pe

HANG_SECONDS = 60
LEAK_MB = 10


def resident_mb():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def some_board(rng):
    rule = rng.choice(list(pe.Rule))
    connect = rng.randint(3, 6) if rule is pe.Rule.FREESTYLE else 5
    size = rng.sample([rng.randint(connect, 32), rng.randint(3, 32)], 2)
    board = pe.Board(size=tuple(size), connect=connect, rule=rule)
    for _ in range(rng.randrange(4)):
        board.push(rng.choice(board.legal_moves))
    return board


def game(rng):
    def player():
        margin, selective = rng.choice([1, 2, 2, 3, None]), rng.random() < 0.9
        params = pe.Params(
            margin, selective, rng.choice([0, 1, 1, 3]), rng.choice(["auto", "patterns"])
        )
        level = rng.choice([None, None, *range(1, 10)])
        return pe.Engine(rng.choice([1] * 9 + [2]), 1, params, level, rng.getrandbits(32))

    limit = pe.Limit(nodes=rng.choice([1, 30, 300]))
    assert pe.Game(some_board(rng), player(), player(), limit).play()


def interruptions(engine, rng):
    board, endless = some_board(rng), pe.Limit(time=1e6)
    search = engine.start_play(board, endless)
    threading.Event().wait(rng.random() / 500)
    search.stop()
    assert board.is_legal(search.result().move)
    with engine.analysis(board, multipv=rng.randint(1, 3)) as stream:
        assert board.is_legal(next(stream).move)

    timer = threading.Timer(rng.random() / 200, os.kill, (os.getpid(), signal.SIGINT))
    try:
        timer.start()
        while True:
            rng.choice([engine.play, engine.analyse, engine.solve])(board, endless)
    except KeyboardInterrupt:
        pass
    assert board.is_legal(engine.play(board, pe.Limit(nodes=50)).move)


def jobs(pool, rng):
    board, endless = some_board(rng), pe.Limit(time=1e6)
    stopped, cancelled = pool.play(board, endless), pool.analyse(board, endless)
    threading.Event().wait(rng.random() / 1000)
    stopped.stop()
    cancelled.cancel()
    assert board.is_legal(stopped.result().move)
    assert board.is_legal(next(pool.analysis(board)).move)  # and dropping it frees its engine


def repeat(name, count, step):
    """Memory may grow in the first half, while tables and caches fill."""
    for number in range(count):
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        if number == count // 2:
            halfway = resident_mb()
        step(random.Random(number))
    print(f"{count:,} {name}: {halfway:.0f} MB halfway, {resident_mb():.0f} MB at the end")
    assert resident_mb() < halfway + LEAK_MB


def main(games=10_000, rounds=1_000):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    repeat("games", games, game)
    engine = pe.Engine(2, 4)
    repeat("rounds of interruptions", rounds, lambda rng: interruptions(engine, rng))
    with pe.EnginePool(2, hash_mb=4) as pool:
        repeat("rounds of jobs", rounds, lambda rng: jobs(pool, rng))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
