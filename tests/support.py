"""What several test files need."""

import importlib
import os
import random

import pytest

import pyengine as pe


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


def clustered_game(seed, plies, spread=2, **variant):
    """A seeded, unfinished game whose stones stay close together, so that threats abound."""
    rng = random.Random(seed)
    board = pe.Board(**variant)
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
