"""What all formats say of a game: its rule, its result, and whether its moves are legal."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from pyengine._util.checks import short_repr
from pyengine.board import Board, Color, Move, Outcome, Rule, Termination
from pyengine.errors import IllegalMoveError, InvalidValueError
from pyengine.game import Game, Node
from pyengine.game.tree import is_foul, set_up

LETTERS = {Color.BLACK: "B", Color.WHITE: "W"}
FOUL = Outcome(Color.WHITE, Termination.FORFEIT)
_MOST_MOVES = 2 * 32 * 32  # with a pass after each

# Rules

_CODES = {"0": Rule.FREESTYLE, "1": Rule.STANDARD, "4": Rule.RENJU}
_CODES |= {"8": Rule.CARO6, "9": Rule.CARO}
# The first that matches decides. Saved files rely on that, so a new name goes at the end.
_NAMES = (
    (Rule.CARO6, re.compile(r"(?<![a-z])caro[-_ ]?6(?![0-9])|free.?style.caro|caro\W{1,3}free")),
    (Rule.CARO, re.compile("(?<![a-z])caro(?![a-z])")),
    (Rule.FREESTYLE, re.compile("free.?style|free.?renju|five or more|无禁|無禁")),
    (
        Rule.RENJU,
        re.compile(
            r"renju|\brif\b|soosyrv|taraguchi|yamaguchi|sakata|tarannikov|jonsson"
            "|连珠|連珠|有禁|山口|索索夫|塔拉"
        ),
    ),
    (Rule.STANDARD, re.compile("standard|exact")),
    (Rule.RENJU, re.compile("soos[oõö]rv|рэндзю|рендзю|렌주")),
)
_EXACT_OPENINGS = re.compile(r"swap.?2(?![0-9])|^(?:gomoku\W*)?(?:long.?)?pro$")
_FOUL_WORDS = "foul|forbid|prohibit|restrict|double.?(?:three|four|3|4)|禁|фол|запрет|금수"
_FOULS = re.compile(_FOUL_WORDS)
_NO_FOULS = re.compile(
    rf"(?:\b(?:no|non|not|without|без)\W+(?:\w+\W+)?|\bun|无|無|没有|不)(?:{_FOUL_WORDS})"
    r"|禁.{0,2}(?:なし|無し|无|無|否)|(?:fouls?|forbidden)\W+(?:no|none|off|false|0)\b|\ballowed"
)
_OVERLINES = re.compile("overline|长连|長連")
# What Go editors put in RU unasked, and the game's own name: neither says what wins.
_SAYS_NOTHING = re.compile(
    r"(?:japan(?:ese)?|chin(?:a|ese)|korean?|aga|nz|goe|ing|gomoku|五子棋?)?(?:\W*(?:rules?|规则))?"
)


def rule_in(text: str) -> Rule | None:
    """The rule that an event's name or a rule's description points to."""
    words = text.strip().lower()
    named = _CODES.get(words) or next((rule for rule, name in _NAMES if name.search(words)), None)
    return named or (Rule.STANDARD if _EXACT_OPENINGS.search(words) else None)


def described_rule(text: str) -> tuple[Rule | None, str]:
    """The rule that SGF's RU describes, and any doubt about it."""
    words, rule = text.strip().lower(), rule_in(text)
    if rule is None and words.isdigit():
        raise InvalidValueError(
            f"programs disagree on what rule {short_repr(text)} is: give the rule"
        )
    no_fouls = _NO_FOULS.search(words) is not None
    fouls = not no_fouls and _FOULS.search(words) is not None
    is_named = any(name.search(words) for _, name in _NAMES)
    if is_named and (no_fouls if rule is Rule.RENJU else fouls):
        return rule, f"the rule {short_repr(text)} could mean more than one, and was read as {rule}"
    if fouls and not is_named and not _OVERLINES.search(words):
        return Rule.RENJU, ""
    if fouls and not is_named:  # exactly five, or renju?
        rule = None
    if rule is None and not _SAYS_NOTHING.fullmatch(words):
        return None, f"unknown rule {short_repr(text)}, read as freestyle"
    return rule, ""


# Results

_REASON_LETTERS = {Termination.RESIGNATION: "R", Termination.TIME: "T", Termination.FORFEIT: "F"}
_REASON_WORDS = (
    (Termination.TIME, re.compile(r"^t$|\btime|超时")),
    (Termination.RESIGNATION, re.compile("^r$|resign|中盘")),
    (Termination.FORFEIT, re.compile("^f$|forfeit|illegal|forbidden|crash|disconnect")),
)
_WINS = (
    (
        Color.BLACK,
        re.compile(r"b\s*\+|b$|black\s*(?:\+|$|win|won)|1\s*[-:]\s*0$|[黑黒].{0,3}[胜勝]"),
    ),
    (Color.WHITE, re.compile(r"w\s*\+|w$|white\s*(?:\+|$|win|won)|0\s*[-:]\s*1$|白.{0,3}[胜勝]")),
    (None, re.compile(r"0$|d$|draw|jigo|1/2|0\.5\s*[-:]|½|和")),
)


def result_text(outcome: Outcome) -> str:
    if outcome.winner is None:
        return "0"
    return f"{LETTERS[outcome.winner]}+{_REASON_LETTERS.get(outcome.termination, '')}"


def read_result(text: str, explanation: str = "") -> Outcome | None:
    """What RE says, or None if it names no result. Its reason may be in the `explanation`."""
    words = text.strip().lower()
    for winner, pattern in _WINS:
        if found := pattern.match(words):
            reasons = (words[found.end() :].strip(), explanation.lower()) if winner else ()
            ends = (end for said in reasons for end, word in _REASON_WORDS if word.search(said))
            return Outcome(winner, next(ends, Termination.RECORDED))
    return None


def add_result(game: Game, stated: Outcome | None, written: str) -> None:
    """End the game where it stands as its file says, if that adds to what its moves show. Only a
    loss on time or by forfeit may go against them."""
    last = game.node
    shown = FOUL if last.foul else game.board.outcome()
    if stated is None:
        return
    if shown is None:
        last.ending = stated
    elif stated.winner == shown.winner:
        if last.foul and stated.termination is not Termination.RECORDED:
            last.ending = stated
    elif stated.termination in (Termination.TIME, Termination.FORFEIT):
        last.ending = stated
    else:
        end = "Black plays a forbidden move" if last.foul else shown
        raise InvalidValueError(
            f"the result is {short_repr(written)}, but under the {game.board.rule} rule the moves"
            f" end otherwise ({end}): mend it, with Black's score first, or give the rule"
        )


# Stones and moves


def with_stones(
    empty: Game,
    black: list[Move],
    white: list[Move],
    blocked: list[Move],
    turn: Color | None,
    advice: str = "",
) -> Game:
    """A game like the `empty` one, from a set-up position. `advice` is how to give the turn."""
    if turn is None and len(black) - len(white) not in (0, 1):
        counts = f"{len(black)} black and {len(white)} white stones"
        raise InvalidValueError(f"{counts} do not say whose move it is: add {advice}")
    game = Game(set_up(empty.board, black, white, turn, blocked))
    game.assumed = empty.assumed
    return game


def add_move(game: Game, above: Node, move: Move | None) -> Node:
    """Add a file's move or pass after `above`, the node that was added last on this line.

    A foul is kept, though the game stays before it; if it continues the line, Black has lost.
    """
    if above.forbidden:
        raise IllegalMoveError(
            f"move {game.ply + 1}: {above.move} is forbidden to Black, yet the game goes on; if it"
            " is not renju, give the rule"
        )
    try:
        return game.cursor.append(move)
    except IllegalMoveError as error:
        if not is_foul(game.board, move):
            raise _refusal(game, move, error) from None
    foul = above.add(move)
    foul.forbidden = True
    if above.main is foul:
        above.ending = above.ending or FOUL
    return foul


def add_moves(game: Game, moves: Iterable[Move | None]) -> Node:
    """Go on with a game of one line, and return the last node."""
    node = game.cursor.node.foul or game.cursor.node
    for move in moves:
        if move is None and game.ply >= _MOST_MOVES:
            raise IllegalMoveError(f"one game has more than {_MOST_MOVES:,} moves and passes")
        node = add_move(game, node, move)
    return node


def played(game: Game) -> list[Node]:
    """The main line, with any foul that ends it."""
    line = game.mainline()
    return [*line, foul] if (foul := (line or [game.root])[-1].foul) else line


def flipped(moves: Iterable[Move | None], board: Board) -> Iterator[Move | None]:
    """The same points, with the rows counted from the other edge. One off the board stays."""
    height = board.height
    for move in moves:
        yield Move(move.x, height - 1 - move.y) if move and 0 <= move.y < height else move


def _refusal(game: Game, move: Move | None, error: IllegalMoveError) -> IllegalMoveError:
    """With the setting that may mend it."""
    board, cause = game.board, f"move {game.ply + 1}: {error}"
    if move and not (0 <= move.x < board.width and 0 <= move.y < board.height):
        cause += "; the file stores no size, so give one" * ("size" in game.assumed)
    elif (outcome := board.outcome()) and (line := sorted(outcome.winning_line)):
        cause += f" ({outcome})"
        ends = {Move(2 * a.x - b.x, 2 * a.y - b.y) for a, b in (line[:2], line[:-3:-1])}
        if board.connect == 5 < len(line):
            cause += "; if only exactly five wins, give the rule standard"
        elif board.connect == 5 and ends.issubset(board.stones(board.turn)):
            cause += "; if a five that is shut in does not win, give the rule caro"
    return IllegalMoveError(cause)
