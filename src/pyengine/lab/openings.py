"""The openings of a run: given ones, or clusters of random stones that our engine finds even."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import itertools
import random
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyengine._util.checks import require_int, require_positive, require_type
from pyengine.board import Board, Color, Move, Rule, as_rule, symmetries
from pyengine.engine import Engine, Limit
from pyengine.errors import Error, InvalidValueError
from pyengine.formats import read_openings
from pyengine.lab.run import Entry, Folder, fingerprint, stored_header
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
        require_type("empty", self.empty, Board)
        require_int("seed", self.seed)
        require_int(
            "the most stones", self.most, require_int("the fewest stones", self.fewest, 1), 100
        )
        require_int("nodes", self.nodes, 1)
        require_positive("margin", self.margin, 0.5)


def seed_for(*parts: object) -> int:
    """A seed that depends on each part, and is the same in every process."""
    return random.Random(" ".join(map(str, parts))).getrandbits(63)


def board_to_json(board: Board) -> Entry:
    """Keywords for `Board.setup`, but for those that go without saying."""
    state = board.__getstate__()
    del state["version"]
    if not state["black"] and not state["white"] and state["turn"] == Color.BLACK:
        del state["black"], state["white"], state["turn"]
    return state


class Book:
    """The given openings in turn, round and round; or else a generated one for each pair.

    `size`, `connect` and `rule` are for the generated ones.
    """

    assumption = ""
    """How their file was read, for the user, if no rule was given. Few files name theirs."""

    def __init__(self, openings: Iterable[Board] | None = None, **variant: Any) -> None:
        self._empty = Board(**variant)
        self._openings = None if openings is None else list(openings)
        if self._openings == []:
            raise InvalidValueError("there are no openings")
        for number, opening in enumerate(self._openings or (), 1):
            require_type("an opening", opening, Board)
            if opening.is_game_over():
                raise InvalidValueError(f"opening {number} is a finished game")

    @staticmethod
    def for_run(
        folder: Folder, variant: dict[str, Any], file: Path | None = None, format: str | None = None
    ) -> Book:
        """The openings in `file`, or else generated ones. Where `variant` gives no size, a run in
        `folder` that began on renju's old default board stays on it."""

        def made(**variant: Any) -> Book:
            if file is None:
                return Book(**variant)
            return Book(read_openings(file, format=format, **variant))

        if file is None and format is not None:
            raise InvalidValueError("--from names the format of --openings, which is not given")
        is_renju = as_rule(variant.get("rule", Rule.FREESTYLE)) is Rule.RENJU
        stored = stored_header(folder)["settings"].get("openings")
        if is_renju and stored and variant.get("size") is None:
            with contextlib.suppress(Error):
                book = made(**variant | {"size": _OLD_RENJU_SIZE})
                if fingerprint(book.settings()) == fingerprint(stored):
                    return book
        book = made(**variant)
        if file is not None and "rule" not in variant:
            game = f"{book.sample.width}x{book.sample.height} {book.sample.rule}"
            book.assumption = f"{file} was read as {game}: --size and --rule set that."
        return book

    @property
    def sample(self) -> Board:
        """A position of its game."""
        return self._empty if self._openings is None else self._openings[0]

    def shuffled(self, seed: int) -> Book:
        book = copy.copy(self)
        if self._openings is not None:
            book._openings = random.Random(seed).sample(self._openings, len(self._openings))
        return book

    def opening(self, pair: int, seed: int) -> Board | Recipe:
        """A recipe leaves the work to the worker: see `some_opening`."""
        if self._openings is None:
            return Recipe(self._empty, seed_for("book", seed, pair))
        return self._openings[pair % len(self._openings)]

    def settings(self) -> Entry:
        """What a resumed run must share with the first, as JSON."""
        if self._openings is None:
            return {"generated": board_to_json(self._empty)}
        digest = fingerprint([board_to_json(opening) for opening in self._openings])
        return {"count": len(self._openings), "digest": digest}


def some_opening(source: Board | Recipe) -> Board:
    """A board as it is, or a recipe's opening: the most even one tried, if none is balanced."""
    return source if isinstance(source, Board) else _most_even(source)[0]


def generate_openings(
    count: int,
    recipe: Recipe | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[Board, None, None]:
    """`count` balanced openings, no two alike under the board's symmetries.

    The recipe's seed decides them, and the number of workers does not. A longer list starts with
    the shorter one.
    """
    count = require_int("count", count, 1)
    base = Recipe() if recipe is None else recipe
    jobs = ((n, dataclasses.replace(base, seed=seed_for(base.seed, n))) for n in itertools.count())
    early: dict[int, Board | None] = {}
    seen: set[bytes] = set()
    last_new = -1
    with contextlib.closing(run_jobs(_balanced, jobs, workers, scheduler)) as results:
        for turn in itertools.count():
            while turn not in early:
                (number, _), found = next(results)
                early[number] = found
            if (opening := early.pop(turn)) is not None and (key := canonical(opening)) not in seen:
                seen.add(key)
                last_new = turn
                yield opening
            if len(seen) == count:
                return
            if turn - last_new == _PATIENCE:
                raise InvalidValueError(
                    f"found only {len(seen)} different balanced openings on this board:"
                    " ask for fewer, or widen the margin or the range of stones"
                )


def canonical(board: Board) -> bytes:
    """The same for positions that are turns or reflections of each other."""
    cells = board._core.stones()
    return min(bytes(cells[index] for index in image) for image in symmetries(*board.size))


def _balanced(job: tuple[int, Recipe]) -> Board | None:
    opening, bias = _most_even(job[1])
    return opening if bias <= job[1].margin else None


def _most_even(recipe: Recipe) -> tuple[Board, float]:
    rng = random.Random(recipe.seed)
    engine = recipe.judge.engine(_JUDGE_SEAT)
    room = max(1, recipe.empty.width * recipe.empty.height // 3)
    # Chosen once, or the kinds of opening that are most often even would crowd out the others.
    stones = rng.randint(min(recipe.fewest, room), min(recipe.most, room))
    by_edge = rng.random() < _EDGE_SHARE
    best, least = recipe.empty, 1.0
    for _ in range(_CLUSTERS):
        board = _cluster(recipe.empty, stones, by_edge, rng)
        if board.is_game_over():
            continue
        for nodes, most in _stages(recipe):
            if (bias := _bias(engine, board, nodes)) > most:
                break
        if bias < least:
            best, least = board, bias
        if bias <= recipe.margin:
            break
    return best, least


def _stages(recipe: Recipe) -> list[tuple[int, float]]:
    """The searches that an opening must pass, and the most bias that it may show in each."""
    nodes, margin = recipe.nodes, recipe.margin
    glance, loose = max(1, nodes // _GLANCE), margin + min(margin, _MOST_SLACK)
    if glance < _LONG_GLANCE:
        return [(glance, loose), (nodes, margin)]
    return [(glance // _GLANCE, loose), (glance, margin), (nodes, margin)]


def _bias(engine: Engine, board: Board, nodes: int) -> float:
    engine.new_game()
    return abs(engine.analyse(board, Limit(nodes=nodes)).score.win_probability - 0.5)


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
