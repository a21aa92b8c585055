"""Measures whether a review has something true to say to the loser, and how long it takes.

    python bench/reviews.py advice   # 50 games that levels 1 to 5 lose as White, and 50 as Black
    python bench/reviews.py speed    # a usual game and one ten times as long, on three boards

Games, reviews and checks are limited by depth or nodes, so a busy machine changes only the times.
"""

import itertools
import random
import time
from collections import Counter
from collections.abc import Iterator

import typer

import pyengine as pe
from pyengine.review import ReviewedMove, annotated, review

app = typer.Typer(add_completion=False)


def lost_games(loser: pe.Color, seed: int) -> Iterator[pe.Board]:
    """Levels 1 to 5 lose in turn, from the empty board, to a level from their own up to 10."""
    chance = random.Random(f"{seed} {loser.name}")
    for level in itertools.cycle(range(1, 6)):
        outcome = None
        while outcome is None or outcome.winner is not loser.opponent:
            levels = {loser: level, loser.opponent: chance.randint(level, 10)}
            engines = {
                color: pe.Engine(hash_mb=2, level=each, seed=chance.getrandbits(32))
                for color, each in levels.items()
            }
            board = pe.Board()
            while (outcome := board.outcome()) is None:
                board.push(engines[board.turn].play(board, pe.Limit(nodes=20_000)).move)
        yield board


def is_better(game: pe.Board, flagged: ReviewedMove, nodes: int) -> bool:
    """Do new engines, which know nothing of the review, also prefer its move to the one played?"""

    def opponents_score(move: pe.Move) -> pe.Score:
        board = pe.Board([*game.moves[: flagged.number - 1], move])
        if board.is_game_over():
            return pe.Score.mate(-1)
        with pe.Engine() as engine:
            return engine.analyse(board, pe.Limit(nodes=nodes)).score

    return opponents_score(flagged.best.move) < opponents_score(flagged.move)


@app.command()
def advice(
    games: int = 50,
    seed: int = 1,
    depth: int = typer.Option(14, help="Of the review. 0 is its default effort."),
    nodes: int = typer.Option(2_000_000, help="Of each search that checks a better move."),
    side: str = typer.Option("both", help="Whose losses: white, black or both."),
    every_flag: bool = typer.Option(False, help="Check all the loser's errors, not only one."),
) -> None:
    """Count the games whose turning point is a flagged move of the loser, with a better one."""
    for loser in pe.Color if side == "both" else [pe.Color[side.upper()]]:
        count: Counter[str] = Counter()
        for board in itertools.islice(lost_games(loser, seed), games):
            with pe.Engine() as engine:
                limit = pe.Limit(depth=depth) if depth else None
                done = review(pe.Game(board), engine, limit, progress=lambda *_: None)
            errors = [each for each in done if each.color is loser and each.is_flagged]
            count["games with a turning point"] += done.turning_point is not None
            count["games with a flag"] += done.turning_point in errors
            count["of them singled out"] += any(each.singled_out for each in errors)
            count["flags"] += len(errors)
            for each in errors:
                if each is done.turning_point or every_flag:
                    confirmed = is_better(board, each, nodes)
                    count["turning points confirmed"] += confirmed and each is done.turning_point
                    count["flags checked"] += 1
                    count["flags confirmed"] += confirmed
        print(f"{games} losses as {loser.name.title()}:")
        for name, number in count.items():
            print(f"{number:6} {name}")


def quiet_game(size: int, moves: int) -> pe.Board:
    """A game in which each side chooses, of its best moves, one that keeps the position level."""
    chance, board = random.Random(size), pe.Board(size=size)
    with pe.Engine(hash_mb=4, seed=size) as engine:
        while len(board.moves) < moves:
            lines = engine.analyse(board, pe.Limit(nodes=10_000), multipv=8).lines
            level = [line for line in lines if abs(line.score.value) < 150]
            board.push((chance.choice(level) if level else min(lines, key=_lead)).move)
            if board.is_game_over():
                board = pe.Board(board.moves[: -chance.randint(10, 30)], size=size)
    return board


def _lead(line: pe.Line) -> int:
    return abs(line.score.value)


@app.command()
def speed(depth: int = 10) -> None:
    """CPU seconds for a review to a depth, for annotating it, and for one with no limit."""
    print("Board  Moves  To depth  Annotating  No limit  Its depth")
    for size, moves in itertools.product((15, 18, 32), (20, 200)):
        game, marks = pe.Game(quiet_game(size, moves)), [time.process_time()]
        done = review(game, pe.Engine(), pe.Limit(depth=depth), progress=lambda *_: None)
        marks.append(time.process_time())
        annotated(game, done)
        marks.append(time.process_time())
        done = review(game, pe.Engine(), progress=lambda *_: None)
        marks.append(time.process_time())
        fixed, notes, free = (end - start for start, end in itertools.pairwise(marks))
        print(f"{size:5}  {moves:5}  {fixed:8.2f}  {notes:10.3f}  {free:8.2f}  {done.depth:9}")


if __name__ == "__main__":
    app()
