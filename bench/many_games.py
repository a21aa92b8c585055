"""Many games in one process: the memory of many engines, and how long a pool holds its event loop.

python bench/many_games.py engines
python bench/many_games.py pool
"""

import asyncio
import resource
import selectors
import time

import typer

import pyengine as pe

app = typer.Typer(add_completion=False)
LIMIT = pe.Limit(time=1)


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts kilobytes


@app.command()
def engines(count: int = 1000, level: int = 3) -> None:
    """The process's peak memory, once each engine has played a whole game."""
    kept = [pe.Engine(level=level) for _ in range(count)]
    for engine in kept:
        pe.Game(pe.Board(), engine, engine, LIMIT).play()
    print(f"{count:,} engines at level {level}: {peak_mb():.0f} MB")


class TimedSelector(selectors.DefaultSelector):
    """Records each turn of the event loop: all that it runs between two looks at its sockets."""

    def __init__(self) -> None:
        super().__init__()
        self.turns: list[float] = []
        self._began = time.perf_counter()

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        self.turns.append(time.perf_counter() - self._began)
        ready = super().select(timeout)
        self._began = time.perf_counter()
        return ready


@app.command()
def pool(games: int = 1000, level: int = 3, workers: int = 2, at_once: bool = False) -> None:
    """Simultaneous games, which start in a turn of the loop each or, with --at-once, all in one."""
    selector, lateness, most = TimedSelector(), [], 0

    async def game(engines: pe.EnginePool) -> int:
        board = pe.Board()
        while not board.is_game_over():
            board.push((await engines.play(board, LIMIT, level=level)).move)
        return len(board.moves)

    async def heartbeat(engines: pe.EnginePool) -> None:
        nonlocal most
        while True:
            due = time.perf_counter() + 0.001
            await asyncio.sleep(0.001)
            lateness.append(time.perf_counter() - due)
            most = max(most, engines.pending)

    async def main() -> int:
        async with pe.EnginePool(workers) as engines:
            await engines.play(pe.Board(), LIMIT, level=level)
            beating, tasks = asyncio.create_task(heartbeat(engines)), []
            await asyncio.sleep(0.01)
            selector.turns.clear()
            for _ in range(games):
                tasks.append(asyncio.create_task(game(engines)))
                if not at_once:
                    await asyncio.sleep(0)
            moves = sum([await task for task in tasks])
            beating.cancel()
            return moves

    began = time.perf_counter()
    moves = asyncio.SelectorEventLoop(selector).run_until_complete(main())
    seconds = time.perf_counter() - began
    print(f"{games:,} games, at most {most:,} pending: {moves / seconds:,.0f} moves/s")
    print(f"Peak memory: {peak_mb():.0f} MB")
    for name, times in (("A turn of the loop", selector.turns), ("A 1 ms timer's delay", lateness)):
        times.sort()
        usual, worst = times[len(times) * 99 // 100], times[-1]
        print(f"{name}: 99% under {1000 * usual:.1f} ms; at most {1000 * worst:.1f}")


if __name__ == "__main__":
    app()
