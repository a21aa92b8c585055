"""The searches behind a review."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import heapq
import math
from collections.abc import Callable
from threading import Event
from time import monotonic

from pyengine._util.checks import require_finite, require_int, require_type
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Color, Move
from pyengine.engine import MATE, Engine, Limit, Line, Score, StoppedBy, require_limit
from pyengine.errors import Error, InvalidValueError
from pyengine.game import Game, swap2_stones
from pyengine.review.report import Review, ReviewedMove, is_win

SECONDS = 7.0
"""The most that a review with no limit takes, by default."""
_DEPTHS = (6, 10, 12, *range(13, 21))
_GROWTH = 1.3  # a round takes at least this many times as long as the one before
_CHECKS = 3  # how many better moves are tried in turn against one flagged move
_CONFIRMED = 0.05  # a better move stands if its own search lowers it by less than this
_POLL_SECONDS = 0.02

Progress = Callable[[float, Review | None], object]
"""Takes the share of the work done, from 0 to 1, and the deepest whole review so far, if any."""


class ReviewCancelledError(Error):
    """A review's `cancel` event was set."""

    __module__ = "pyengine.review"


class _OutOfTimeError(Exception):
    pass


def review(
    game: Game,
    engine: Engine,
    limit: Limit | None = None,
    *,
    seconds: float = SECONDS,
    opening: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> Review:
    """Judge each move of the main line.

    `limit` bounds each search: one for each position, and a few more to check a flagged move.
    With no limit, the whole game is searched to one depth, and then again deeper, for at most
    `seconds`. The deepest round that finished is returned, also after `engine.stop()`. The first
    round always finishes.

    The first `opening` moves were agreed, and are scored but not judged. By default those are the
    stones of a game that began with `Swap2`.

    `progress` is called after each move, on this thread. Without it, a terminal shows a bar.
    Setting `cancel`, from any thread, raises ReviewCancelledError and leaves the engine free.
    """
    require_type("game", game, Game)
    require_type("engine", engine, Engine)
    if limit is not None:
        require_limit(limit)
    if require_finite("seconds", seconds) <= 0:
        raise InvalidValueError(f"seconds must be above zero, not {seconds:g}")
    opening = swap2_stones(game) if opening is None else require_int("opening", opening, 0)
    with progress_bar("Review", 100, show=None if progress is None else False) as advance:
        shown = 0

        def draw(share: float, _: Review | None) -> None:
            nonlocal shown
            advance(round(100 * share) - shown)
            shown = round(100 * share)

        report = progress or draw
        reviewer = _Reviewer(game, engine, opening, report, cancel)
        done = reviewer.deepen(seconds) if limit is None else reviewer.round(limit)
        report(1.0, done)
    return done


class _Reviewer:
    def __init__(
        self, game: Game, engine: Engine, opening: int, report: Progress, cancel: Event | None
    ) -> None:
        self._moves = [node.move for node in game.mainline()]
        self._boards = [*(board for _, board in game.positions()), game.board_at(game.last)]
        self._foul = None if game.last.foul is None else game.last.foul.move
        self._outcome = game.result
        self._engine, self._report, self._cancel = engine, report, cancel
        self._opening = opening
        self._deadline = math.inf
        self._seconds: float | None = None
        self._latest: Review | None = None
        self._stopped = False
        self._reasons: dict[tuple[int, Move], str] = {}

    def deepen(self, seconds: float) -> Review:
        """Iterative deepening over the whole game, so that all its scores have one depth."""
        deadline, self._seconds = monotonic() + seconds, seconds
        self._latest = self.round(Limit(depth=_DEPTHS[0]))
        self._deadline, took = deadline, 0.0
        with contextlib.suppress(_OutOfTimeError):
            for depth in _DEPTHS[1:]:
                if (began := monotonic()) + _GROWTH * took > deadline or self._stopped:
                    break
                self._latest = self.round(Limit(depth=depth))
                took = monotonic() - began
        return self._latest

    def round(self, limit: Limit) -> Review:
        """From the last move back, so that each search finds the later ones in the hash table."""
        end, total = self._boards[-1], len(self._moves)
        foul, moves = None, []
        if self._foul is not None:
            best = self._search(end, limit)
            foul = ReviewedMove(total + 1, self._foul, Score.mate(-1, end.turn), best)
            played = _a_ply_earlier(best.score)
        elif total:
            played = self._look_back(end, limit)[0]
        for number in range(total, 0, -1):
            moves.append(self._judge(number, played, limit))
            played = _a_ply_earlier(max(moves[-1].best.score, moves[-1].score))
            self._report(self._share(len(moves) / total), self._latest)
        done = Review(
            _with_losses_carried_on(moves[::-1]),
            depth=limit.depth if limit == Limit(depth=limit.depth) and not self._stopped else None,
            outcome=self._outcome,
            foul=foul,
            foul_words=_foul_words(end, total + 1, self._foul),
        )
        if (point := done.turning_point) is not None and not point.is_flagged:
            self._single_out(done, point.color, limit)
        done[:] = map(self._with_reason, done)
        done.foul = done.foul and self._with_reason(done.foul)
        return done

    def _with_reason(self, each: ReviewedMove) -> ReviewedMove:
        if not each.is_flagged:
            return each
        if (key := (each.number, each.best.move)) not in self._reasons:
            self._reasons[key] = self._engine.explain(self._boards[each.number - 1], each.best.move)
        return dataclasses.replace(each, reason=self._reasons[key])

    def _single_out(self, done: Review, loser: Color, limit: Limit) -> None:
        """Flag the weakest move that still looks weak after a longer search."""
        own = (each for each in done if each.color is loser and not each.in_opening)
        for each in heapq.nlargest(_CHECKS, own, key=lambda each: each.cost):
            checked = self._judge(each.number, each.score, limit, singled_out=True)
            if checked.is_flagged:
                done[each.number - 1] = checked
                return

    def _share(self, of_round: float) -> float:
        if self._seconds is None:
            return of_round
        return min(max(1 - (self._deadline - monotonic()) / self._seconds, 0.0), 1.0)

    def _judge(
        self, number: int, played: Score, limit: Limit, singled_out: bool = False
    ) -> ReviewedMove:
        """`played` comes from a search after the move, which sees further than one before it.

        A rival can look better for that reason alone, or by chance. So before a move is flagged,
        both get a longer search. If the rival fails too, the blame passes to an earlier move.
        """
        board, move = self._boards[number - 1], self._moves[number - 1]
        judged = functools.partial(
            ReviewedMove, number, move, in_opening=number <= self._opening, singled_out=singled_out
        )
        lines: dict[Move, Line] = {}
        for _ in range(_CHECKS):
            found = self._search(board, limit)
            if is_win(-found.score):  # every move loses as soon as that, or sooner
                played = min(played, found.score)
            if found.move == move:
                played = max(played, found.score) if is_win(found.score) else played
                lines[found.move] = dataclasses.replace(found, score=played)
                break
            if is_win(found.score) or not judged(played, found).is_flagged:
                lines[found.move] = found
                break
            if found.move in lines:
                break
            child = board.copy()
            child.push(found.move)
            score, pv = self._look_back(child, _longer(limit))
            lines[found.move] = Line(found.move, score, [found.move, *pv])
            if ReviewedMove(number, None, score, found).cost < _CONFIRMED:
                break
        best = max(lines.values(), key=lambda line: line.score)
        if played.mate_plies is None and judged(played, best).is_flagged:
            played = self._look_back(self._boards[number], _longer(limit))[0]
        if move is not None and played > best.score:
            best = Line(move, played, [move])
        # The block of a four is a defence, even if it makes a four too.
        lost = is_win(-best.score) and played.mate_plies != -2
        return judged(played, best, vain_fours=_leading_fours(board, best.pv) if lost else 0)

    def _look_back(self, board: Board, limit: Limit) -> tuple[Score, list[Move]]:
        """The score of the move that led to `board`, and the play after it."""
        if (outcome := board.outcome()) is not None:
            return Score(0 if outcome.winner is None else MATE - 1, board.turn.opponent), []
        best = self._search(board, limit)
        return _a_ply_earlier(best.score), best.pv

    def _search(self, board: Board, limit: Limit) -> Line:
        with self._engine.analysis(board, limit) as search:
            while True:
                if self._cancel is not None and self._cancel.is_set():
                    raise ReviewCancelledError("the review was cancelled")
                if monotonic() > self._deadline:
                    raise _OutOfTimeError
                with contextlib.suppress(TimeoutError):
                    result = search.result(_POLL_SECONDS)
                    break
        if result.stopped_by is StoppedBy.STOP:
            self._stopped = True
            if self._latest is not None:
                raise _OutOfTimeError
        return result.lines[0]


def _longer(limit: Limit) -> Limit:
    """About four times the work."""
    return dataclasses.replace(
        limit,
        time=limit.time and 4 * limit.time,
        nodes=limit.nodes and 4 * limit.nodes,
        depth=limit.depth and limit.depth + 3,
    )


def _a_ply_earlier(score: Score) -> Score:
    step = 0 if score.mate_plies is None else 1 if score.value > 0 else -1
    return Score(step - score.value, score.color.opponent)


def _leading_fours(board: Board, line: list[Move]) -> int:
    """How many of the mover's first moves in a line are fours."""
    after = board.copy()
    for count, (move, reply) in enumerate(zip(line[::2], line[1::2], strict=False)):
        after.push(move)
        if not any(threat.kind.endswith("four") for threat in after.threats(board.turn)):
            return count
        after.push(reply)
    return len(line) // 2


def _with_losses_carried_on(moves: list[ReviewedMove]) -> list[ReviewedMove]:
    """After a move that wins by force, every reply loses, even if its own search did not see it."""
    for index in range(1, len(moves)):
        lost, reply = moves[index - 1].after, moves[index]
        if is_win(-lost) and lost < reply.best.score:
            best = dataclasses.replace(reply.best, score=lost)
            moves[index] = dataclasses.replace(reply, score=min(reply.score, lost), best=best)
    return moves


def _foul_words(board: Board, number: int, foul: Move | None) -> str:
    """How a forbidden point decided the game that ended on `board`, or nothing if none did."""
    if foul is not None:
        return f"Black lost by a foul: {number}. {board.why_illegal(foul)}."
    outcome, earlier = board.outcome(), board.copy()
    if outcome is None or outcome.winner is not Color.WHITE or len(board.moves) < 2:
        return ""
    five, _ = earlier.pop(), earlier.pop()
    if five not in earlier.forbidden_moves:
        return ""
    return f"Black could not block without a foul. {earlier.why_illegal(five)}."
