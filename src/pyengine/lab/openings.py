"""The openings of a run: given ones, or clusters of random stones that our engine finds even."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pyengine._util.checks import require_int, require_positive
from pyengine.board import Board, Color, Move, Rule, as_rule
from pyengine.engine import Limit
from pyengine.errors import Error, InvalidValueError
from pyengine.formats import read_openings
from pyengine.lab.run import Entry, Folder, fingerprint, log, stored_header
from pyengine.lab.workers import run_jobs
from pyengine.players import Entrant

JUDGE_HASH_MB = 4
DEEP_NODES = 400_000
"""A judge for openings that must stay level in real games. Many that a short search finds even are
already lost, and such a pair of games ends 1-1 whoever plays."""
_JUDGE_SEAT = 2  # beside the two players of a game
_CLUSTERS = 200  # to try, for one opening
_GLANCE = 16  # a search with this many times fewer nodes comes first, and turns most clusters away
_LONG_GLANCE = 5_000  # nodes from which that search has one before it in turn
_MOST_SLACK = 0.1  # for the first search: twice a wide margin would turn no cluster away
_EDGE_SHARE = 0.25
_PATIENCE = 100  # recipes in a row that give nothing new
_OLD_RENJU_SIZE = 18  # the default up to release 1.1


def seed_for(*parts: object) -> int:
    """A seed that depends on each part, and is the same in every process."""
    return random.Random(" ".join(map(str, parts))).getrandbits(63)


@dataclass(frozen=True)
class Recipe:
    """How to make one opening on an `empty` board. The same recipe gives the same opening."""

    empty: Board = field(default_factory=Board)
    seed: int = 0
    fewest: int = 3
    most: int = 8
    nodes: int = 20_000
    """Of the search that judges the balance."""
    margin: float = 0.1
    """How far the mover's expected share of the points may be from a half."""
    judge: Entrant = field(default_factory=lambda: Entrant(options={"hash_mb": JUDGE_HASH_MB}))

    def __post_init__(self) -> None:
        require_int("the fewest stones", self.fewest, 1)
        require_int("the most stones", self.most, self.fewest, 100)
        require_int("nodes", self.nodes, 1)
        require_positive("margin", self.margin, 0.5)

    def most_even(self) -> tuple[Board, float]:
        """The first cluster that is within the margin, or else the nearest; and its bias."""
        rng, engine = random.Random(self.seed), self.judge.engine(_JUDGE_SEAT)
        room = max(1, len(self.empty.legal_moves) // 3)
        # Chosen once, or the kinds of opening that are most often even would crowd out the others.
        stones = rng.randint(min(self.fewest, room), min(self.most, room))
        by_edge = rng.random() < _EDGE_SHARE
        best, least = self.empty, 1.0
        clusters = (_cluster(self.empty, stones, by_edge, rng) for _ in range(_CLUSTERS))
        for board in itertools.filterfalse(Board.is_game_over, clusters):
            for nodes, most in self._stages():
                engine.new_game()
                bias = abs(engine.analyse(board, Limit(nodes=nodes)).score.win_probability - 0.5)
                if bias > most:
                    break
            else:
                return board, bias
            if bias < least:
                best, least = board, bias
        return best, least

    def _stages(self) -> list[tuple[int, float]]:
        """The searches that an opening must pass, and the most bias that it may show in each."""
        glance, loose = max(1, self.nodes // _GLANCE), self.margin + min(self.margin, _MOST_SLACK)
        if glance < _LONG_GLANCE:
            return [(glance, loose), (self.nodes, self.margin)]
        return [(glance // _GLANCE, loose), (glance, self.margin), (self.nodes, self.margin)]


def _cluster(empty: Board, stones: int, by_edge: bool, rng: random.Random) -> Board:
    board = empty.copy()
    centre = [rng.randrange(side // 4, side - side // 4) for side in board.size]
    if by_edge:
        axis, depth = rng.randrange(2), rng.randrange(3)
        centre = [rng.randrange(side) for side in board.size]
        centre[axis] = rng.choice((depth, board.size[axis] - 1 - depth))
    reach = float(rng.randint(2, 4))
    while len(board.moves) < stones and not board.is_game_over():
        move = Move(*(middle + rng.randint(-int(reach), int(reach)) for middle in centre))
        if board.is_legal(move):
            board.push(move)
        else:
            reach += 0.05  # a crowded cluster spreads
    return board


def some_opening(source: Board | Recipe) -> Board:
    """A board as it is, or a recipe's opening: the most even one tried, if none is balanced."""
    return source if isinstance(source, Board) else source.most_even()[0]


def generate_openings(
    count: int, recipe: Recipe, workers: int | None = None, scheduler: str | None = None
) -> Generator[Board, None, None]:
    """`count` balanced openings, no two alike under the board's symmetries.

    The recipe's seed decides them, and the number of workers does not. A longer list starts with
    the shorter one.
    """
    require_int("count", count, 1)

    def attempt(number: int) -> tuple[Board, float]:
        return replace(recipe, seed=seed_for(recipe.seed, number)).most_even()

    early: dict[int, tuple[Board, float]] = {}  # the results that came before their turn
    seen: set[int] = set()
    last_new = -1
    with contextlib.closing(run_jobs(attempt, itertools.count(), workers, scheduler)) as results:
        for turn in itertools.takewhile(lambda _: len(seen) < count, itertools.count()):
            while turn not in early:
                early.update([next(results)])
            opening, bias = early.pop(turn)
            if bias <= recipe.margin and (key := opening.key(symmetric=True)) not in seen:
                seen.add(key)
                last_new = turn
                yield opening
            elif turn - last_new == _PATIENCE:
                raise InvalidValueError(
                    f"found only {len(seen)} different balanced openings on this board:"
                    " ask for fewer, or widen the margin or the range of stones"
                )


@dataclass(frozen=True)
class Book:
    """The `given` openings in turn, round and round; or else a generated one for each pair."""

    sample: Board = field(default_factory=Board)
    """The first of those given, or the board on which the others are generated."""
    given: Sequence[Board] = ()

    def shuffled(self, seed: int) -> Book:
        return replace(self, given=random.Random(seed).sample(self.given, len(self.given)))

    def opening(self, pair: int, seed: int) -> Board | Recipe:
        """A recipe leaves the work to the worker: see `some_opening`."""
        if self.given:
            return self.given[pair % len(self.given)]
        return Recipe(self.sample, seed_for("book", seed, pair))

    def settings(self) -> Entry:
        """What a resumed run must share with the first, as JSON."""
        if not self.given:
            return {"generated": board_to_json(self.sample)}
        return {"count": len(self.given), "digest": fingerprint([*map(board_to_json, self.given)])}

    @staticmethod
    def for_run(
        folder: Folder, game: dict[str, Any], file: Path | None = None, format: str | None = None
    ) -> Book:
        """The openings in `file`, or else generated ones. `game` has keywords for `Board.setup`.
        Without a size, a run in `folder` that began on renju's old default board stays on it."""
        if as_rule(game.get("rule", Rule.FREESTYLE)) is Rule.RENJU and game.get("size") is None:
            with contextlib.suppress(Error):
                old = Book.for_run(folder, game | {"size": _OLD_RENJU_SIZE}, file, format)
                stored = stored_header(folder)["settings"].get("openings")
                if fingerprint(old.settings()) == fingerprint(stored):
                    return old
        if file is None:
            if format is not None:
                raise InvalidValueError("--from names the format of --openings, which is not given")
            if (empty := Board.setup(**game)).is_game_over():
                raise InvalidValueError("every point is blocked")
            return Book(empty)
        if "blocked" in game:
            raise InvalidValueError("--blocked is for generated openings: SGF holds its own")
        first, *_ = boards = read_openings(file, format=format, **game)
        if "rule" not in game:  # few files name theirs
            said = f"{file} was read as {first.width}x{first.height} {first.rule}"
            log.warning("%s: --size and --rule set that.", said)
        return Book(first, boards)


def board_to_json(board: Board) -> Entry:
    """Keywords for `Board.setup`, but for those that go without saying."""
    state = board.__getstate__()
    del state["version"]
    if not state["black"] and not state["white"] and state["turn"] == Color.BLACK:
        del state["black"], state["white"], state["turn"]
    return state
