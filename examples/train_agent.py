"""Trains a tiny agent to imitate the engine's self-play, and then finds its Elo.

    python examples/train_agent.py

The agent has ten weights and no search, and needs only NumPy. For each point it counts the lines
of five through it that one side could still complete, by how many stones that side has in them.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pyengine as pe

Floats = NDArray[np.float32]
SIZE = 18
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]
LINES = np.array(
    [
        [(y + i * dy) * SIZE + x + i * dx for i in range(5)]
        for dy, dx in DIRECTIONS
        for y in range(SIZE - 4 * dy)
        for x in range(SIZE)
        if 0 <= x + 4 * dx < SIZE
    ]
)
COVERS = np.eye(SIZE * SIZE, dtype=np.float32)[LINES].sum(axis=1)  # [line, point]
KINDS = 10


def describe(planes: Floats) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Each line's kind, and which points are empty, from planes `[n, 4, y, x]`.

    Kinds 0 to 4 hold that many of our stones, 5 to 8 one to four of theirs, and 9 holds both.
    """
    own, other = planes[:, :2].reshape(len(planes), 2, -1).astype(np.int8).swapaxes(0, 1)
    ours, theirs = own[:, LINES].sum(axis=2), other[:, LINES].sum(axis=2)
    return np.where(theirs == 0, ours, np.where(ours == 0, 4 + theirs, 9)), own + other == 0


class Agent:
    def __init__(self) -> None:
        self.weights = np.zeros(KINDS, np.float32)
        self._steepness = np.full(KINDS, 1e-8)

    def policy(self, kinds: NDArray[np.intp], empty: NDArray[np.bool_]) -> Floats:
        logits = np.where(empty, self.weights[kinds] @ COVERS, -np.inf)
        odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def learn(self, batch: pe.SelfPlayBatch) -> float:
        """One step of AdaGrad on the cross-entropy. Returns the share of moves guessed."""
        kinds, empty = describe(batch.planes)
        policy, target = self.policy(kinds, empty), batch.policy.reshape(len(kinds), -1)
        by_line = (policy - target) @ COVERS.T
        gradient = np.bincount(kinds.ravel(), by_line.ravel(), KINDS)
        self._steepness += gradient**2
        self.weights -= gradient / np.sqrt(self._steepness)
        return float(np.mean(policy.argmax(axis=1) == target.argmax(axis=1)))

    def play(self, board: pe.Board) -> int:
        """The likeliest move's index. This is all that pyengine asks of a player."""
        return int(self.policy(*describe(board.planes()[None])).argmax())


def main(folder: Path, games: int, epochs: int, rated: int) -> None:
    options = f"selfplay {games} --size {SIZE} --nodes 500 --out".split()
    subprocess.run([sys.executable, "-m", "pyengine", *options, folder / "games"], check=True)
    agent = Agent()
    for epoch in range(1, epochs + 1):
        batches = pe.selfplay_batches(folder / "games", 32, shuffle=True, seed=epoch)
        guessed = np.mean([agent.learn(batch) for batch in batches])
        print(f"Epoch {epoch}: {guessed:.0%} of the engine's moves guessed")
    print(pe.rate(agent, games=rated))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a tiny agent, and rate it.")
    parser.add_argument("--folder", type=Path, default=Path("runs/tiny-agent"))
    parser.add_argument("--games", type=int, default=200, help="self-play games to learn from")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--rated", type=int, default=100, help="the most games to be rated in")
    main(**vars(parser.parse_args()))
