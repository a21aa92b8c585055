"""Bare moves, as people, spreadsheets and scripts write them: one game, or one game a line.

Where a text could be two things, it is read as the likelier, and the doubt is told.
"""

from __future__ import annotations

import itertools
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyengine._util.checks import short_repr
from pyengine.board import Board, Color, Move, Outcome, Termination
from pyengine.errors import (
    Error,
    FormatError,
    IllegalMoveError,
    InvalidMoveError,
    InvalidValueError,
)
from pyengine.formats.rules import add_moves, add_result, flipped, played, read_result, result_text
from pyengine.formats.sites import LINK, holds_moves, read_link
from pyengine.formats.source import Source
from pyengine.game import Game, moves_and_passes

NOTATIONS = ("moves", "pos", "offsets", "xy")
MAX_JSON_BYTES = 32 << 20

RESULT = re.compile(
    r"(?<![^\s,])[({]?(1\s*[-:]\s*0|0\s*[-:]\s*1|(?:1/2|0\.5)\s*[-:]\s*(?:1/2|0\.5)|1/2|\*|draw"
    r"|[bw]\+\w{0,10}|(?:(?:black|white)\s+)?resign(?:s|ed)?|(?:black|white)\s+(?:wins|won))[)}.]?$",
    re.IGNORECASE,
)
"""How a game may end."""

_LIKE_DATA = re.compile(r"(?<![a-z0-9.])[a-z]{1,2}[0-9]{1,2}(?![0-9.])|[0-9],\s*-?[0-9]", re.I)
_PASS = re.compile(r"(?:[0-9]+\W+)?(?:pass\W*)+", re.I)
_TITLE = re.compile(r"[^\W\d_]{3}|^[-=*_~` ]{3,}$|^d?x\W+d?y$", re.I)
_SPELLINGS = str.maketrans(
    dict.fromkeys(";|\u3001", ",")
    | dict.fromkeys("\"'\u2018\u2019\u201c\u201d\u2192\u200b\u200e\u200f\u2060", " ")
    | dict.fromkeys("\u2010\u2212\u2013\u2014", "-")
    | {"\u2044": "/"}
)
# What a spreadsheet shows for a broken formula, in any language, or for a narrow column.
_ERROR_CELL = re.compile(
    r"#(?:[¡¿]?[^\s#,;!?a-z\u0430-\u044f]{2,15}[!?]|N/[A-Z]|NV|\u041d/\u0414)(?= ?(?:[,;\t\"]|$))"
    r"|#(?:REF!|VALUE!|DIV/0!|NUM!|NAME\?|N/A)|Err:[0-9]{3}|###(?=#*[,;])|(?<=[,;])#{3,}$"
)
# Such as "Black:", "B h8" or "黒1", with its number. The group is Black's.
_COLOUR = re.compile(
    r"(?:(?<![^\s,])[0-9]{1,4}\s*)?(?<![^\W\d_])"
    r"(?:(black|[黑黒흑●]|ч[её]рные|b(?=[\s:]+[a-z]))|white|[白백○]|белые|w(?=[\s:]+[a-z]))"
    r"[方棋]?(?:\s*[0-9]{1,4}(?![0-9])\.?)?[\s:=]*(?=[a-z]{1,2}[0-9]|pass(?:es)?\b)",
    re.IGNORECASE,
)
_WHOLE_FLOAT = re.compile(r"(?<=[0-9])\.0+(?![0-9])")
_NO_NUMBER = re.compile(r"(?<![^\s,])[-+]?(?:nan|inf(?:inity)?|null|none|n/?a)(?![^\s,])", re.I)
_LOOK_ALIKE = re.compile(r"(?<![^\W\d_])[\u0391-\u03c9\u0400-\u04ff][0-9]{1,2}(?![0-9])")
_DIAGRAM_ROW = re.compile(
    r"(?:[0-9]{1,2}|[a-z]\s)?[\s,]*(?=.*[.+·\u2501-\u254b])"
    r"(?:[.+·xo*@_\u2500-\u254b●○◎◯][\s,()\[\]-]*){5,99}[0-9]{0,2}|a[\s,]+b[\s,]+c[\s,]+d[a-z\s,]*",
    re.IGNORECASE,
)
_JSON = re.compile(r"""\{\s*(?:["']|$)|\[[\[(\s]*(?:["'{\]]|$|-?[0-9]+\s*,)""")
_PYTHON_AS_JSON = str.maketrans("()'\u201c\u201d", '[]"""')
_ONE_MOVE = re.compile(r"\s*(?:[a-z]{1,2}[0-9]{1,3}|pass)\s*", re.I)


class Line(NamedTuple):
    place: str
    text: str
    is_item: bool = False
    """It is a whole entry of a JSON list."""
    is_link: bool = False


def _move_lines(source: Source) -> Iterator[Line]:
    """Without comments, a title, or text at the end."""
    began, aside, empty_link, lines = False, None, None, source.lines()
    for number, raw in lines:
        if not began and _JSON.match(raw):
            yield from _json_lines(source, itertools.chain([(number, raw)], lines))
            return
        for line in _parts_of(f"line {number}", raw, source):
            is_result = began and not aside and RESULT.fullmatch(line.text)
            if line.is_link and not holds_moves(line.text):
                empty_link = empty_link or line
            elif not (line.is_link or is_result or _is_data(line.text)):
                source.unread.add("text outside the games")
                aside = aside or line
            elif began and aside and not line.is_link:
                raise source.error(aside.place, f"expected moves, not {short_repr(aside.text)}")
            else:
                began, aside = True, None
                yield line
    if empty_link:
        cause = (
            f"the link {short_repr(empty_link.text, 80)} holds no moves: only links to a position"
            " on gomocalc, RenjuPortal and PlayOK do"
        )
        if not began:
            raise source.error(empty_link.place, cause)
        source.warn(empty_link.place, cause)
    if aside and not began:
        cause = f"expected SGF, psq, rec, moves or openings, not {short_repr(aside.text)}"
        raise source.error(aside.place, cause)


def _is_data(text: str) -> bool:
    """It may be moves, or what is left of them; or else it is a title or a remark."""
    if _LIKE_DATA.search(text) or _PASS.fullmatch(text) or _COLOUR.search(text):
        return True
    return not _TITLE.search(text) or bool(_fault_in(text))


def _cleaned(text: str) -> str:
    text = text if text.isascii() else unicodedata.normalize("NFKC", text)
    return _WHOLE_FLOAT.sub("", text.translate(_SPELLINGS)).strip(", \t")


def _parts_of(place: str, raw: str, source: Source) -> Iterator[Line]:
    """A line's links, and the rest of it without its comment."""
    links = list(LINK.finditer(raw)) if "." in raw else []
    if links and "#" not in raw[: links[0].start()]:
        source.unread.add("links")
        for link in links:
            yield Line(place, link[0], is_link=True)
        if not _LIKE_DATA.search(raw := MOVE_NUMBER.sub(" ", LINK.sub(" ", raw))):
            return
    if (comment := raw.find("#")) >= 0 and not _ERROR_CELL.match(raw, comment):
        source.unread.add("text outside the games")
        raw = raw[:comment]
    if text := _cleaned(raw):
        yield Line(place, text)


def _fault_in(text: str) -> str:
    """Why a line that may look like moves is none, if that has a name."""
    if cell := _ERROR_CELL.search(text):
        return f"{cell[0]} is a spreadsheet's error in place of a move: mend that cell"
    gap = _NO_NUMBER.search(text)
    if gap and gap[0] != text and _NUMBERS.fullmatch(_NO_NUMBER.sub("0", text)):
        return f"{gap[0]} stands in place of a number: mend that cell"
    if len(text) < 200 and _DIAGRAM_ROW.fullmatch(text):
        return (
            "this is a board diagram. Programs disagree on which mark is Black, so only the"
            " diagram that pyengine prints is read: give the moves, or SGF"
        )
    found = _LOOK_ALIKE.search(text)
    if found and (_LIKE_DATA.search(text) or not _TITLE.search(_LOOK_ALIKE.sub("", text))):
        alphabet = unicodedata.name(found[0][0], "other").split()[0].title()
        return f"the letter of {short_repr(found[0])} is {alphabet}: type it in the Latin alphabet"
    return ""


def _with_results(lines: Iterable[Line]) -> Iterator[Line]:
    """A result on a line of its own joins the moves before it."""
    last: Line | None = None
    for line in lines:
        if last and RESULT.fullmatch(line.text) and _MOVE.search(last.text.lower()):
            if not (last.is_link or RESULT.search(last.text)):
                last = last._replace(text=f"{last.text} {line.text}")
            continue
        if last:
            yield last
        last = line
    if last:
        yield last


def _json_lines(source: Source, lines: Iterator[tuple[int, str]]) -> Iterator[Line]:
    """One or more lists, in JSON or as Python prints them."""
    pieces, size, last = [], 0, 1
    for number, raw in lines:
        pieces.append("\n" * (number - last) + raw * (not raw.startswith(("#", "//", "```"))))
        size, last = size + len(pieces[-1]), number
        if size > MAX_JSON_BYTES:
            raise source.error("", f"JSON is larger than the limit of {MAX_JSON_BYTES >> 20} MB")
    text = re.sub(r",(\s*\])", r" \1", "".join(pieces).translate(_PYTHON_AS_JSON))
    at, count, gap = 0, itertools.count(1), re.compile(r"[^\s,]")
    while start := gap.search(text, at):
        try:
            if start[0] == "{":
                raise ValueError("it holds objects")
            value, at = json.JSONDecoder().raw_decode(text, start.start())
            for moves in _games_in(value):
                is_link = holds_moves(moves)
                item = moves.strip() if is_link else _cleaned(moves)
                yield Line(f"entry {next(count)}", item, is_item=True, is_link=is_link)
        except (ValueError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            raise source.error(
                "", f'cannot read this JSON as a list such as ["h8i9j10", "h8h9"]: {cause[:99]}'
            ) from None


def _games_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield from [value] * bool(value.strip())
    elif not isinstance(value, list):
        raise ValueError("it holds objects" if isinstance(value, dict) else f"it holds {value}")
    elif value and all(_is_step(item) for item in value):
        yield " ".join(map(str, value)) if isinstance(value[0], str) else str(value)
    else:
        for item in value:
            yield from _games_in(item)


def _is_step(item: object) -> bool:
    """A part of one game: a move, a coordinate, a pair of them, or the result."""
    if isinstance(item, str):
        return bool(_ONE_MOVE.fullmatch(item) or RESULT.fullmatch(item))
    pair = isinstance(item, list) and len(item) == 2 and all(type(n) is int for n in item)
    return pair or type(item) is int


# Telling the notation

MOVE_NUMBER = re.compile(r"(?<!\w)([0-9]{1,4})(?:\.+|[):])(?![0-9])")

_NUMBERS = re.compile(r"[-+0-9\s,()\[\]]+")
_MOVE = re.compile("[a-z]{1,2}[0-9]+|pass")
_WRAPPED_WIDTH = 60  # a line this long was probably broken for its length
_XY = "x,y from 0 at the top left"


def _choose(head: list[Line], empty: Board, wants_list: bool, has_links: bool) -> tuple[str, str]:
    """The notation, and any doubt."""
    texts = [line.text for line in head if not _fault_in(line.text)]
    lines = [_COLOUR.sub(" ", text).lower().strip() for text in texts]
    if lines and _NUMBERS.fullmatch(lines[0]):
        return _of_numbers(lines, empty, wants_list)
    if len(lines) < 2:
        return "pos" if wants_list or has_links or len(lines) < len(head) else "moves", ""
    if head[0].is_item:
        return "pos", ""
    games = [_MOVE.findall(line) for line in lines]
    is_column = all(len(moves) <= 1 for moves in games)
    is_one = is_column or _is_score_sheet(lines)
    if wants_list:
        doubt = "each line was read as an opening: if they are one game, give the format moves"
        return "pos", doubt * is_one
    if is_one:
        return "moves", ""
    if any(map(_COLOUR.search, texts)) and not _is_list(lines, games):
        return "moves", ""
    if has_links or _is_list(lines, games):
        return "pos", ""
    is_wrapped = all(len(line) >= _WRAPPED_WIDTH for line in lines[:-1])
    doubt = "the lines were read as one game: give the format moves, or pos if each is a game"
    return "moves", doubt * (not is_wrapped)


def _is_score_sheet(lines: list[str]) -> bool:
    """The moves have numbers, which rise from line to line."""
    parts = MOVE_NUMBER.split(" ".join(lines))
    numbers, between = [int(number) for number in parts[1::2]], parts[::2]
    rising = len(numbers) > 1 and numbers == sorted(numbers) and numbers[0] != numbers[-1]
    return rising and all(len(_MOVE.findall(text)) <= 2 for text in between)


def _is_list(lines: list[str], games: list[list[str]]) -> bool:
    """A list starts every line with the same move, gives results, or runs its moves together."""
    if all(moves[:1] == games[0][:1] and len(moves) > 1 for moves in games):
        return True
    if any(RESULT.search(line) for line in lines[:-1]):
        return True
    run_together = not any(re.search(r"[\s,]", MOVE_NUMBER.sub("", line).strip()) for line in lines)
    return run_together and any(len(moves) > 2 for moves in games)


def _of_numbers(lines: list[str], empty: Board, wants_list: bool) -> tuple[str, str]:
    """Offsets lie around 0,0; points counted from the corner lie around the centre."""
    rows = [[int(number) for number in re.findall("-?[0-9]{1,6}", line)] for line in lines]
    numbers = [number for row in rows for number in row] or [0]
    unsigned = min(numbers) >= 0
    like_points = unsigned and 4 * sum(numbers) > len(numbers) * min(empty.size)
    is_column = len(rows) > 1 and all(len(row) == 2 for row in rows)
    if is_column and like_points and not wants_list:
        return "xy", f"read as one game of {_XY}: give the format xy, or offsets if they are those"
    if like_points or (is_column and (unsigned or not wants_list)):
        return "offsets", (
            "each line was read as a game of offsets from the centre: give the format offsets,"
            f" or xy if the numbers are {_XY}"
        )
    return "offsets", ""


# Playing the moves

_INTEGER = re.compile(r"[-+]?[0-9]{1,6}")
_BRACKETS = re.compile(r"[()\[\]]")
_ORNAMENTS = re.compile(r"(?<=[0-9])[!?]{1,2}(?!\S)|->|[\[\]]")
_MOST_NUMBERS = 2 * 32 * 32 + 2
_HINTS = {
    "moves": "; if each line is a game, give the format pos",
    "offsets": "; if the numbers are x,y from 0 at the top left, give the format xy",
}


def read_list(source: Source, format: str | None = None) -> Iterator[Game]:
    """A link is a game of its own."""
    lines = _with_results(_move_lines(source))
    head = list(itertools.islice(lines, 50))
    plain, doubt, hint = [line for line in head if not line.is_link], "", ""
    if format is None:
        has_links = len(plain) < len(head)
        format, doubt = _choose(plain, source.game().board, source.wants_list, has_links)
        if format in ("offsets", "xy") and _BRACKETS.search(plain[0].text):
            raise source.error(
                plain[0].place,
                "pairs of numbers in brackets could be (x, y) or (row, column), from 0, from 1 or"
                " from the centre: give the format xy for (x, y) from 0 at the top left,"
                " or offsets",
            )
        if doubt or (format == "moves" and len(plain) > 1):
            hint = _HINTS.get(format, "")
    is_column = format == "xy" and all(len(_INTEGER.findall(line.text)) <= 2 for line in plain)
    for is_link, run in itertools.groupby(itertools.chain(head, lines), lambda line: line.is_link):
        is_one = not is_link and (format == "moves" or is_column)
        for game_lines in [run] if is_one else zip(run):
            try:
                game = _game_of(game_lines, source, format, hint)
            except FormatError as error:
                source.refuse(error)
                continue
            if doubt:
                source.warn("", doubt)
                doubt = ""
            yield game


def _game_of(lines: Iterable[Line], source: Source, format: str, hint: str) -> Game:
    game, has_result = source.game(), False
    game.source_format = format
    for line in lines:
        try:
            if line.is_link:
                return read_link(line.text, source)
            if has_result:
                raise InvalidMoveError(
                    f"{short_repr(line.text)} comes after the game's result{hint}"
                )
            has_result = _play_line(game, line.text, source.flip)
        except Error as error:
            has_advice = line.is_link or (";" in str(error) and format == "moves")
            helps = isinstance(error, IllegalMoveError) and not has_advice
            raise source.error(
                line.place, _fault_in(line.text) or f"{error}{hint * helps}"
            ) from None
    return game


def _play_line(game: Game, text: str, flip: bool) -> bool:
    """Returns whether the line ends with a result."""
    board, result = game.board, None
    if game.source_format in ("offsets", "xy"):
        moves: Iterable[Move | None] = _numbered_moves(text, _origin(board, game.source_format))
    else:
        result = RESULT.search(text, max(0, len(text) - 40))
        moves = _named_moves(text[: result.start()] if result else text, game)
    add_moves(game, flipped(moves, board) if flip else moves)
    if result is None:
        return False
    words, stated = result[1].lower(), read_result(result[1])
    if "resign" in words and "+" not in words:
        loser = next((color for color in Color if words.startswith(str(color))), game.turn)
        stated = Outcome(loser.opponent, Termination.RESIGNATION)
    add_result(game, stated, result[1])
    return True


def _origin(board: Board, format: str) -> Move:
    return Move(0, 0) if format == "xy" else Move(board.width // 2, board.height // 2)


def _named_moves(text: str, game: Game) -> Iterator[Move | None]:
    """A colour's name is true of every move up to the next one, and is checked against the game
    as it grows: lists of each side's stones are not moves in playing order."""
    text = _ORNAMENTS.sub(" ", MOVE_NUMBER.sub(" ", text))
    parts = _COLOUR.split(text)
    yield from moves_and_passes(parts[0])
    for black, part in zip(parts[1::2], parts[2::2], strict=True):
        for move in moves_and_passes(part):
            if (color := Color.BLACK if black else Color.WHITE) is not game.turn:
                raise InvalidMoveError(
                    f"move {game.ply + 1}: {move or 'a pass'} is marked as {color.name.title()}'s,"
                    f" but it is {game.turn.name.title()}'s turn: give the moves in playing order"
                )
            yield move


def _numbered_moves(text: str, origin: Move) -> Iterator[Move]:
    words = _BRACKETS.sub(" ", text).replace(",", " ").split(None, _MOST_NUMBERS)[:_MOST_NUMBERS]
    for word in words:
        if not _INTEGER.fullmatch(word):
            raise InvalidMoveError(f"cannot read {short_repr(word)}: expected a whole number")
    if len(words) % 2:
        raise InvalidMoveError(f"the numbers come in pairs, but there are {len(words)}")
    for dx, dy in zip(words[::2], words[1::2], strict=True):
        yield Move(int(dx) + origin.x, int(dy) + origin.y)


def list_text(game: Game, format: str, flip: bool = False) -> str:
    """The main line as one line of text; in xy, a move to a line. Other programs take bare moves,
    so a result is written only if it came from such a text."""
    board = game.board
    moves = [node.move for node in played(game)]
    moves = list(flipped(moves, board)) if flip else moves
    if not moves:
        raise InvalidValueError(f"the format {format} cannot hold a game without moves")
    if format in ("offsets", "xy"):
        origin = _origin(board, format)
        pairs = (f"{move.x - origin.x},{move.y - origin.y}" for move in moves if move)
        return ("\n" if format == "xy" else ", ").join(pairs) + "\n"
    text = (" " if format == "moves" else "").join(str(move or "pass") for move in moves)
    if game.source_format in NOTATIONS and (ending := game.last.ending) and not game.last.foul:
        text += " " + (result_text(ending) if ending.winner else "draw")
    return text + "\n"
