"""A game service: any number of players share two engines, and none holds up another.

    python examples/game_service.py             # then, in another terminal: nc 127.0.0.1 5005
    python examples/game_service.py --demo 200  # 200 clients that play at random, all at once

A client plays Black, and sends a move such as j10 on each line. Each gets one line in reply.
"""

import argparse
import asyncio
import contextlib
import functools
from collections import Counter

import pyengine as pe

HOST = "127.0.0.1"
LIMIT = pe.Limit(time=0.1)


async def reply(pool: pe.EnginePool, level: int, board: pe.Board, text: str) -> str:
    """The engine's move; "over" and the result; or "error" and why the client must try again."""
    try:
        board.push(text)
    except (pe.InvalidMoveError, pe.IllegalMoveError) as error:
        return f"error {error}"
    if not board.is_game_over():
        try:
            board.push((await pool.play(board, LIMIT, level=level)).move)
        except pe.EngineBusyError:
            board.pop()
            return "error the service is busy: send the move again"
    outcome = board.outcome()
    return str(board.peek()) if outcome is None else f"over {outcome}"


async def serve(
    pool: pe.EnginePool, level: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """One client's game."""
    board = pe.Board()
    with contextlib.closing(writer), contextlib.suppress(ConnectionError):
        while not board.is_game_over() and (line := await reader.readline()):
            answer = await reply(pool, level, board, line.decode(errors="replace").strip())
            writer.write(f"{answer}\n".encode())
            await writer.drain()


async def random_client(port: int) -> str:
    """Play one game against the service, and return its last line."""
    reader, writer = await asyncio.open_connection(HOST, port)
    board, player = pe.Board(), pe.RandomPlayer()
    with contextlib.closing(writer):
        while True:
            board.push(player.play(board).move)
            writer.write(f"{board.peek()}\n".encode())
            answer = (await reader.readline()).decode().strip()
            if answer.startswith("over"):
                return answer
            board.push(answer)


async def main(level: int, port: int, demo: int) -> None:
    async with pe.EnginePool(workers=2) as pool:
        handler = functools.partial(serve, pool, level)
        async with await asyncio.start_server(handler, HOST, port, backlog=1000) as server:
            port = server.sockets[0].getsockname()[1]
            if not demo:
                print(f"Level {level} is listening on {HOST}:{port}", flush=True)
                await server.serve_forever()
            endings = await asyncio.gather(*(random_client(port) for _ in range(demo)))
    for ending, count in Counter(endings).most_common():
        print(f"{count} games: {ending.removeprefix('over ')}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A five-in-a-row service over TCP.")
    parser.add_argument("--level", type=int, choices=range(1, 11), default=4)
    parser.add_argument("--port", type=int, default=5005)
    parser.add_argument("--demo", type=int, default=0, metavar="CLIENTS")
    given = parser.parse_args()
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(main(given.level, 0 if given.demo else given.port, given.demo))
