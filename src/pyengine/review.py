"""A game gone through move by move: each move's score and judgement, and the turning point."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import heapq
import math
import os
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from time import monotonic

from pyengine._util.checks import import_extra, require_finite, require_int, require_type
from pyengine._util.files import open_atomic
from pyengine._util.progress import progress_bar
from pyengine.board import Board, Color, Move, Outcome, Word
from pyengine.engine import MATE, Engine, Limit, Line, Score, StoppedBy, require_limit
from pyengine.engine.search import POLL_SECONDS
from pyengine.errors import Error, InvalidValueError
from pyengine.game import Game, Node, swap2_stones

Names = Mapping[Color, str]
"""What to call each side, such as `tictactoe.MARKS`."""
COLORS: Names = {Color.BLACK: "Black", Color.WHITE: "White"}

_BAD, _HOPELESS = -400, -1_500  # in points: chances of 12% and of 0.06%
_SURE_WIN = 3  # in the winner's moves: up to here, the win that a search finds is the fastest
_DISTANT_WIN = 11  # from here on, a search says little about how long a win takes
_ACCURACY_DECAY = 5.0  # an inaccuracy is 61% accurate, a mistake 37% and a blunder 17%
_SHOWN_PLIES = 9
_DECIDED = 0.2  # a side that ends with a lower win probability has lost
_PLAYABLE = 0.3
_STEADY_MOVES = 2
_SGF_VERDICTS = {"BM", "DO", "IT", "TE"}  # bad, doubtful, interesting, good: a move may have one
SECONDS = 7.0
"""The most that a review with no limit takes, by default."""
_DEPTHS = (6, 10, 12, *range(13, 21))
_GROWTH = 1.3  # a round takes at least this many times as long as the one before
_CHECKS = 3  # how many better moves are tried in turn against one flagged move
_CONFIRMED = 0.05  # a better move stands if its own search lowers it by less than this


def moves_to_win(plies: int) -> int:
    """How many of a forced win's plies are the winner's own moves."""
    return (abs(plies) + 1) // 2


def win_words(winner: Color, plies: int, names: Names = COLORS, *, within: bool = False) -> str:
    """A forced win, counted in the winner's own moves. Say `within` if a faster one may exist.

    >>> win_words(Color.BLACK, 5)
    'Black wins in 3 moves'
    """
    if not (moves := moves_to_win(plies)):
        return f"{names[winner]} has won"
    return f"{names[winner]} wins {'within' if within else 'in'} {moves} move{'s' * (moves != 1)}"


def score_words(score: Score, side: Color = Color.BLACK, names: Names = COLORS) -> str:
    """A forced win, or else the chances of `side`. Only a forced result counts as 0% or 100%.

    >>> score_words(Score(200, Color.WHITE))
    'Black 27%'
    >>> score_words(Score.mate(-2, Color.BLACK))
    'White wins in 1 move'
    >>> score_words(Score.mate(9, Color.BLACK))
    'Black wins within 5 moves'
    """
    if (plies := score.mate_plies) is not None:
        winner = score.color if score > 0 else score.color.opponent
        return win_words(winner, plies, names, within=moves_to_win(plies) > _SURE_WIN)
    return f"{names[side]} {min(max(score.pov(side).win_probability, 0.01), 0.99):.0%}"


class Judgement(Word):
    """How good a move was."""

    BEST = "best"
    """The engine found nothing better."""
    GOOD = "good"
    """It gave away little."""
    TOO_LATE = "too late"
    """The opponent wins within two moves, and nothing but a vain four would have put that off."""
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"
    MISSED_WIN = "missed win"
    """The engine found a forced win before the move and none after it, whatever the score."""

    @property
    def mark(self) -> str:
        """What annotators write after an error: `?!`, `?` or `??`. Other moves get nothing."""
        return {"inaccuracy": "?!", "mistake": "?", "blunder": "??", "missed win": "??"}.get(
            self, ""
        )


_LEAST_COSTS = {Judgement.BLUNDER: 0.35, Judgement.MISTAKE: 0.2, Judgement.INACCURACY: 0.1}
_LEAST_SINGLED_OUT = 0.08


def _is_win(score: Score) -> bool:
    """Is it a forced win for the score's side?"""
    return score.mate_plies is not None and score > 0


def _danger(score: Score, vain_fours: int = 0) -> float:
    """How near defeat is. It goes on rising where the win probability has nothing left to lose.

    It rises by an inaccuracy for each 300 points between a bad score and a hopeless one, and then
    each time that the opponent's forced win gets a third shorter.
    """
    danger = (_BAD - min(max(score.value, _HOPELESS), _BAD)) / 3_000
    if _is_win(-score):
        moves = max(moves_to_win(score.mate_plies or 0) - vain_fours, 1)
        danger += max(math.log(_DISTANT_WIN / moves), 0) / 4
    return danger


@dataclass(frozen=True)
class ReviewedMove:
    """A move that was played, beside the engine's choice."""

    number: int
    """From 1, counting both sides' moves."""
    move: Move | None
    """None is a pass."""
    score: Score
    """For the side that made the move. A mate's plies include the move itself."""
    best: Line
    """The engine's choice in its place. It is the move played if nothing was better."""
    in_opening: bool = False
    """It belongs to an agreed opening, such as Swap2's stones, and is never held against a side."""
    vain_fours: int = 0
    """How many fours `best` starts with, if it loses all the same. They are no defence."""
    singled_out: bool = False
    """Its side lost by small steps, and this was the largest: a little less cost flags it."""
    reason: str = ""
    """For a flagged move, what the better one does, such as "blocks an open three"."""

    @property
    def color(self) -> Color:
        """The side that made the move."""
        return self.score.color

    @property
    def after(self) -> Score:
        """The score of the position after the move, for the side that moves next."""
        step = 0 if self.score.mate_plies is None else 1 if self.score > 0 else -1
        return Score(-self.score.value - step, self.color.opponent)

    @property
    def loss(self) -> float:
        """How far the move lowered its side's win probability, from 0 to 1."""
        gap = self.best.score.win_probability - self.score.win_probability
        return 0.0 if self.move == self.best.move else max(0.0, gap)

    @property
    def cost(self) -> float:
        """What the move is judged by: its `loss` or, if more, how much nearer it brought defeat."""
        hastened = _danger(self.score) - _danger(self.best.score, self.vain_fours)
        return 0.0 if self.move == self.best.move else max(self.loss, hastened)

    @property
    def judgement(self) -> Judgement:
        if not self.in_opening:
            if _is_win(self.best.score) and not _is_win(self.score):
                return Judgement.MISSED_WIN
            for error, least in _LEAST_COSTS.items():
                if self.cost >= least:
                    return error
            if self.singled_out and self.cost >= _LEAST_SINGLED_OUT:
                return Judgement.INACCURACY
        if self.score <= Score.mate(-4):
            return Judgement.TOO_LATE
        as_good = self.score >= self.best.score and not _is_win(-self.score)
        return Judgement.BEST if as_good or self.move == self.best.move else Judgement.GOOD

    @property
    def is_flagged(self) -> bool:
        """Is it an inaccuracy, a mistake, a blunder or a missed win?"""
        return bool(self.judgement.mark)

    @property
    def better(self) -> list[Move]:
        """For a flagged move, the start of the line to play in its place. Otherwise empty."""
        return self.best.pv[:_SHOWN_PLIES] if self.is_flagged else []

    @property
    def accuracy(self) -> float:
        """From 0 to 100. A missed win counts as a mistake at least."""
        least = _LEAST_COSTS[Judgement.MISTAKE] if self.judgement is Judgement.MISSED_WIN else 0.0
        return 100 * math.exp(-_ACCURACY_DECAY * max(least, self.cost))

    def advice(self, names: Names = COLORS) -> str:
        """For a flagged move, what is wrong with it, what to play and why. Otherwise empty."""
        if not self.is_flagged:
            return ""
        harm = f"Now {score_words(self.after, self.color, names)}. "
        gain = f": {score_words(self.best.score, self.color, names)}"
        if self.judgement is Judgement.MISSED_WIN:
            harm = ""
        elif _is_win(-self.score):
            gain = ": it holds out longer" if _is_win(-self.best.score) else ": it holds on"
        elif self.cost > self.loss:
            harm, gain = "It makes a bad position worse. ", ""
        return f"{harm}{self.best.move} was better{gain}.{self._why(names)}"

    def _why(self, names: Names) -> str:
        reason = re.sub("Black|White", lambda side: names[Color[side[0].upper()]], self.reason)
        return f" It {reason}." if reason else ""

    def comment(self) -> str:
        """The score for the mover, and for a flagged move, the judgement and the advice."""
        text = f"{COLORS[self.color]}: {self.score} ({self.score.win_probability:.0%})."
        return f"{text} {self.judgement.capitalize()}. {self.advice()}" if self.is_flagged else text

    def __str__(self) -> str:
        return f"{self.number}. {self.move or 'pass'}"


class Review(list[ReviewedMove]):
    """A list with a ReviewedMove for each move of the main line, and what they add up to."""

    def __init__(
        self,
        moves: Iterable[ReviewedMove] = (),
        *,
        depth: int | None = None,
        outcome: Outcome | None = None,
        foul: ReviewedMove | None = None,
        foul_words: str = "",
    ) -> None:
        super().__init__(moves)
        self.depth = depth
        """The depth of every position's search. None if time, nodes or a stop limited them."""
        self.outcome = outcome
        """How the game ended. None if it is unfinished."""
        self.foul = foul
        """The forbidden move that ended a renju game. It follows the list, and is not in it."""
        self.foul_words = foul_words
        """If Black lost by a foul, or because its only block was one: a sentence that says so."""

    @property
    def scores(self) -> list[Score]:
        """For a graph: Black's score at the start, and then after each move of the list."""
        start = [each.best.score for each in self[:1]]
        return [score.pov(Color.BLACK) for score in (*start, *(each.after for each in self))]

    @property
    def played(self) -> list[ReviewedMove]:
        """The list, and the foul after it if there is one."""
        return [*self, *filter(None, [self.foul])]

    def accuracy(self, color: Color) -> float | None:
        """The mean accuracy of a side's moves, from 0 to 100. None if it made none.

        The opening is left out. So are moves that came too late, unless there are no others: they
        can lose nothing more, and would flatter the loser.
        """
        own = [each for each in self.played if each.color == color and not each.in_opening]
        counted = [each for each in own if each.judgement is not Judgement.TOO_LATE] or own
        return statistics.fmean(each.accuracy for each in counted) if counted else None

    def judgements(self, color: Color) -> Counter[Judgement]:
        """How many of a side's moves got each judgement."""
        return Counter(each.judgement for each in self.played if each.color == color)

    @property
    def loser(self) -> Color | None:
        """The side whose position is lost at the end, whatever the recorded result."""
        for last in self.played[-1:]:
            for color in Color:
                if last.score.pov(color).win_probability < _DECIDED:
                    return color
        return None

    @property
    def turning_point(self) -> ReviewedMove | None:
        """The loser's worst move since it was last in the game; with no loser, the worst of all.

        A side is in the game if it is level or ahead, or has kept a playable position for two
        moves. One move is not enough: a search often sees a loss a move late.
        The move that lost real chances comes before any that only hastened the end. If none of
        those moves is flagged, it is the loser's worst error of the game, or else its weakest move.
        """
        loser, steady = self.loser, 0
        own = [each for each in self.played if loser in (None, each.color)]
        suspects: list[ReviewedMove] = []
        for each in own:
            if loser is not None and (each.best.score >= 0 or steady >= _STEADY_MOVES):
                suspects.clear()
            if each.is_flagged:
                suspects.append(each)
            playable = not each.is_flagged and each.score.win_probability >= _PLAYABLE
            steady = steady + 1 if playable else 0

        def gravity(each: ReviewedMove) -> tuple[float, float]:
            return max(each.loss, _LEAST_COSTS[Judgement.INACCURACY]), each.cost

        errors = [each for each in own if each.is_flagged]
        lesser = [each for each in own if loser is not None and each.cost and not each.in_opening]
        return max(suspects or errors or lesser, key=gravity, default=None)

    def summary(self, side: Color = Color.BLACK, names: Names = COLORS) -> list[str]:
        """Sentences on the turning point and on any foul, with the chances of `side`."""
        return [self._turning_words(side, names), *filter(None, [self.foul_words])]

    def _turning_words(self, side: Color, names: Names) -> str:
        loser = self.loser
        if (point := self.turning_point) is None:
            if loser is None:
                return "No turning point: neither side made a serious error."
            return f"No turning point: the engine found no better move for {names[loser]}."
        mover = names[point.color]
        if not point.is_flagged:
            better = f"{point.best.move} was a little better"
            return f"{mover} made no clear error. {point} was its weakest move: {better}."
        if point.best.score.win_probability < _DECIDED:
            verdict = f"was {mover}'s worst move, in a position that was already bad"
            return f"{point} {verdict}. {point.advice(names)}"
        lost = loser is not None and self.outcome and self.outcome.winner is loser.opponent
        verdict = f"lost the game for {mover}" if lost else "was the turning point"
        slip = ", and missed a forced win" * (point.judgement is Judgement.MISSED_WIN)
        after, instead = (score_words(s, side, names) for s in (point.after, point.best.score))
        better = f"{point.best.move} was better ({instead}).{point._why(names)}"
        return f"{point} {verdict}{slip} ({after}). {better}"


Progress = Callable[[float, Review | None], object]
"""Takes the share of the work done, from 0 to 1, and the deepest whole review so far, if any."""


class ReviewCancelledError(Error):
    """A review's `cancel` event was set."""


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
        """The scores say who wins: a second search would repeat them, or contradict them."""
        if not each.is_flagged:
            return each
        reason = self._engine.explain(self._boards[each.number - 1], each.best.move, search=False)
        return dataclasses.replace(each, reason=reason)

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
            if _is_win(-found.score):  # every move loses as soon as that, or sooner
                played = min(played, found.score)
            if found.move == move:
                played = max(played, found.score) if _is_win(found.score) else played
                lines[found.move] = dataclasses.replace(found, score=played)
                break
            if _is_win(found.score) or not judged(played, found).is_flagged:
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
        lost = _is_win(-best.score) and played.mate_plies != -2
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
                    result = search.result(POLL_SECONDS)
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
        if _is_win(-lost) and lost < reply.best.score:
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


def annotated(game: Game, moves: list[ReviewedMove]) -> Game:
    """A copy with each score as a comment, and the better line beside each flagged move.

    The game's own comments, marks and variations stay as they are.
    """
    copy = game.copy()
    nodes = copy.mainline()
    if [node.move for node in nodes] != [each.move for each in moves]:
        raise InvalidValueError("the review is of another game: their moves differ")
    done = moves if isinstance(moves, Review) else Review(moves)
    if done.foul and (foul := copy.last.foul):
        nodes.append(foul)
    for node, reviewed in zip(nodes, done.played, strict=True):
        _add_comment(node, reviewed.comment())
        if not reviewed.is_flagged or node.parent is None:
            continue
        if _SGF_VERDICTS.isdisjoint(node.properties):
            doubtful = reviewed.judgement is Judgement.INACCURACY
            node.properties.update({"DO": [""]} if doubtful else {"BM": ["1"]})
        better = node.parent.child(reviewed.best.move)
        better = better or copy.add_variation(reviewed.better, node.parent)
        _add_comment(better, f"Better: {reviewed.best.score}.")
    for sentence in done.summary() if done else ():
        _add_comment(copy.root, sentence)
    return copy


def _add_comment(node: Node, line: str) -> None:
    if line not in node.comment.splitlines():
        node.comment = "\n".join(filter(None, (node.comment, line)))


def plot(moves: list[ReviewedMove], path: str | os.PathLike[str]) -> None:
    """Black's chances over the game, with the flagged moves marked. The suffix names the format."""
    figure = import_extra("matplotlib.figure", "plot").Figure(figsize=(9, 4), layout="constrained")
    panel = figure.add_subplot()
    numbers = [each.number for each in moves]
    chances = [100 * each.score.pov(Color.BLACK).win_probability for each in moves]
    panel.fill_between(numbers, chances, 50, color="0.88")
    panel.plot(numbers, chances, color="0.15", marker=".")
    for each, chance in zip(moves, chances, strict=True):
        if each.is_flagged:
            slight = each.judgement is Judgement.INACCURACY
            panel.plot(each.number, chance, "o", color="tab:orange" if slight else "tab:red")
            label = f"{each.move or 'pass'}{each.judgement.mark} {each.best.move}"
            panel.annotate(label, (each.number, chance), (5, 5), textcoords="offset points")
    panel.set(xlabel="Move", ylabel="Black's chances, %", ylim=(-3, 108))
    panel.xaxis.get_major_locator().set_params(integer=True)
    with open_atomic(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:] or "png", dpi=110)
