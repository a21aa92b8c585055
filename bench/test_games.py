"""What a game's calls and its formats cost, on a usual input and on one ten times as large."""

import functools
import pickle
import random

import pytest

import pyengine as pe
from pyengine.formats import games_bytes, losses, parse_games

USUAL_MOVES, USUAL_GAMES, USUAL_NODES = 40, 100, 2_000
pytestmark = pytest.mark.parametrize("scale", [1, 10])


@functools.cache
def quiet_board(length, size, seed=0):
    """Random moves that end no game."""
    board, rng = pe.Board(size=size), random.Random(seed)
    while len(board.moves) < length:
        board.push(rng.choice(board.legal_moves))
        if board.is_game_over():
            board.pop()
    return board


@pytest.fixture
def game(scale):
    return pe.Game(quiet_board(USUAL_MOVES * scale, 32), clock=3600)


@functools.cache
def library(nodes):
    game, rng = pe.Game(pe.Board(size=15)), random.Random(0)
    for seed in range(nodes // 10):
        first = game.add_variation(quiet_board(10, 15, seed).moves, game.root)
        first.comment = f"Line {rng.random()}"
    game.goto(game.root)
    return game


def step_back_and_on(game):
    game.back()
    game.forward()


def undo_and_redo(game):
    game.undo()
    game.redo()


def push_and_undo(game, move="pass"):
    game.push(move)
    game.undo()


CALLS = {
    "back and forward": step_back_and_on,
    "undo and redo": undo_and_redo,
    "pass and undo": push_and_undo,
    "outcome": pe.Game.outcome,
    "next_limit": pe.Game.next_limit,
    "goto": lambda game: game.goto(game.node),
    "positions": lambda game: list(game.positions()),
    "copy": pe.Game.copy,
    "to_sgf": pe.Game.to_sgf,
    "pickle": lambda game: pickle.loads(pickle.dumps(game)),
    "losses": lambda game: losses(game, "psq"),
}


@pytest.mark.benchmark(group="game")
@pytest.mark.parametrize("call", CALLS)
def test_a_call(benchmark, game, call):
    before = game.board
    benchmark(CALLS[call], game)
    assert game.board == before


@pytest.mark.benchmark(group="game")
def test_push_a_whole_game(benchmark, game):
    def replay(moves):
        twin = pe.Game(game.start, clock=3600)
        for move in moves:
            twin.push(move)
        return twin

    assert benchmark(replay, game.moves).board == game.board


def collection(format, count):
    boards = [quiet_board(USUAL_MOVES, 15, seed % 20) for seed in range(count)]
    lines = [" ".join(map(str, board.moves)) for board in boards]
    if format == "rif":
        games = "".join(f'<game bresult="1"><move>{line}</move></game>\n' for line in lines)
        return f"<database><games>{games}</games></database>".encode()
    if format == "playok":
        return "".join(f'[GameType "61,15"]\n\n1. {line} 1-0\n\n' for line in lines).encode()
    if format == "links":
        return "".join(f"gomocalc.com/#/{line.replace(' ', '')}\n" for line in lines).encode()
    if format == "diagram":
        return "\n\n".join(map(str, boards)).encode()
    return games_bytes(map(pe.Game, boards), format)


@pytest.mark.benchmark(group="read")
@pytest.mark.parametrize("format", ["sgf", "pos", "offsets", "rif", "playok", "links", "diagram"])
def test_read_a_collection(benchmark, scale, format):
    data = collection(format, USUAL_GAMES * scale)
    assert benchmark(lambda: sum(1 for _ in parse_games(data, size=15))) == USUAL_GAMES * scale


@pytest.mark.benchmark(group="read")
@pytest.mark.parametrize("format", ["psq", "rec", "moves", "xy"])
def test_read_a_game(benchmark, game, format):
    data = games_bytes([game], format)
    assert benchmark(lambda: next(parse_games(data, format=format, size=32))).board == game.board


@pytest.mark.benchmark(group="read")
@pytest.mark.parametrize("format", ["sgf", "renlib"])
def test_read_a_library(benchmark, scale, format):
    written = library(USUAL_NODES * scale)
    data = games_bytes([written], format)
    read = benchmark(lambda: next(parse_games(data)))
    assert len(read.root.children) == len(written.root.children)


@pytest.mark.benchmark(group="write")
@pytest.mark.parametrize("format", ["sgf", "pos", "offsets"])
def test_write_a_collection(benchmark, scale, format):
    games = list(parse_games(collection("sgf", USUAL_GAMES * scale)))
    assert benchmark(games_bytes, games, format).count(b"\n") >= len(games)


@pytest.mark.benchmark(group="write")
@pytest.mark.parametrize("format", ["sgf", "renlib"])
def test_write_a_library(benchmark, scale, format):
    assert b"Line" in benchmark(games_bytes, [library(USUAL_NODES * scale)], format)
