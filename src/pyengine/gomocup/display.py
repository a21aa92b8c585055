"""A search's progress, as lines that Yixin-Board logs or draws on its board."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from pyengine.board import Board, Move
from pyengine.engine import Line, Result, StoppedBy
from pyengine.gomocup.framing import Command
from pyengine.gomocup.messages import score_text, search_text
from pyengine.gomocup.wire import point_text

_MARKS, _LABELS = 1, 2  # the bits of INFO show_detail
# The first depths pass faster than the GUI can draw them, so a search is shown from either of:
_FIRST_DEPTH, _FIRST_SECONDS = 8, 0.05
_MOST_LOGGED = 10  # lines at one depth
_LONGEST_PV = 100  # the GUI copies a line into a buffer of fixed size


def point_names(board: Board, moves: Iterable[Move]) -> str:
    """As on the GUI's board: ours is its transpose, and it numbers the rows from the bottom."""
    return " ".join(str(Move(move.y, board.width - 1 - move.x)).upper() for move in moves)


class Display:
    """Shows one search. Only the fork asks for labels: the original would take one for a move."""

    def __init__(
        self, board: Board, detail: int, request: Command, say: Callable[[Sequence[str]], None]
    ) -> None:
        self._board, self._detail, self._request, self._say = board, detail, request, say
        self._shown = False
        self._marked_lost: set[Move] = set()

    def show(self, result: Result) -> None:
        if result.stopped_by is None:
            wanted = result.depth >= _FIRST_DEPTH or result.time >= _FIRST_SECONDS
        else:  # a stop may be an undo, after which we would draw on another position
            wanted = not (self._shown and result.stopped_by is StoppedBy.STOP)
        if self._request.abandoned or not wanted:
            return
        self._shown = True
        lines = self._log(result)
        if self._detail & _MARKS:
            lines += [f"MESSAGE REALTIME {mark}" for mark in self._marks(result)]
        if self._detail & _LABELS:
            numbers = range(len(result.lines))
            lines += [f"INFO {field}" for number in numbers for field in _label(result, number)]
        self._say(lines)

    def _names(self, line: Line) -> str:
        return point_names(self._board, line.pv[:_LONGEST_PV])

    def _log(self, result: Result) -> list[str]:
        head = search_text(result)
        if len(result.lines) == 1:
            return [f"{head} | pv {self._names(result.lines[0])}"]
        lost = sum(map(_is_lost, result.lines))
        head += f" | {lost} of {len(result.lines)} moves lose" * bool(lost)
        return [head] + [
            f"MESSAGE ({n}) eval {score_text(line.score)} | pv {self._names(line)}"
            for n, line in enumerate(_worth_listing(result), 1)
        ]

    def _marks(self, result: Result) -> list[str]:
        """The best move gets one mark, the other lines another, and a move that loses a third.
        That one stays, and is sent only once, since the original redraws its board for each."""
        best, *others = _worth_listing(result)
        lost = {line.move for line in result.lines if _is_lost(line)} - self._marked_lost
        self._marked_lost |= lost
        return [
            "REFRESH",
            *(f"LOSE {point_text(move)}" for move in lost),
            *(f"POS {point_text(line.move)}" for line in others if not _is_lost(line)),
            f"VAL {best.score.value}",
            f"PV {self._names(best)}",
            f"BEST {point_text(best.move)}",
        ]


def _worth_listing(result: Result) -> list[Line]:
    """All of a few lines. Of many, the best ones that do not lose."""
    if len(result.lines) <= _MOST_LOGGED:
        return result.lines
    return [line for line in result.lines[:_MOST_LOGGED] if not _is_lost(line)] or result.lines[:1]


def _is_lost(line: Line) -> bool:
    return (line.score.mate_plies or 0) < 0


def _label(result: Result, number: int) -> list[str]:
    """The fork writes a line's win rate, or the distance to its end, on its first point."""
    line = result.lines[number]
    return [
        f"PV {number}",
        f"NUMPV {len(result.lines)}",
        f"DEPTH {result.depth}",
        f"EVAL {score_text(line.score)}",
        f"WINRATE {line.score.win_probability:.3f}",
        f"BESTLINE {' '.join(map(point_text, line.pv[:_LONGEST_PV]))}",
        "PV DONE",
    ]
