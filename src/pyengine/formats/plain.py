"""Plain text, as people, spreadsheets and scripts write it: bare moves, as one game or one game a
line; and the diagram of the board that pyengine prints.

Moves are read in three steps: find the lines that hold them, tell their notation, and play them.
Where a text could be two things, it is read as the likelier, and the doubt is told.
"""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyengine._util.checks import short_repr
from pyengine.board import MAX_SIDE, Board, Color, Move, Outcome, Termination, column_name
from pyengine.errors import Error, FormatError, IllegalMoveError, InvalidValueError
from pyengine.formats import rules
from pyengine.formats.sites import LINK, holds_moves, read_link
from pyengine.formats.source import Source
from pyengine.game import Game, moves_and_passes

NOTATIONS = ("moves", "pos", "offsets", "xy")

_MOVE = re.compile("[a-z]{1,2}[0-9]+|pass", re.I)
_MOVE_NUMBER = re.compile(r"(?<!\w)([0-9]{1,4})(?:\.+|[):])(?![0-9])")
_RESULT = re.compile(
    r"(?<![^\s,])[({]?(1\s*[-:]\s*0|0\s*[-:]\s*1|(?:1/2|0\.5)\s*[-:]\s*(?:1/2|0\.5)|1/2|\*|draw"
    r"|[bw]\+\w{0,10}|(?:(?:black|white)\s+)?resign(?:s|ed)?|(?:black|white)\s+(?:wins|won))[)}.]?$",
    re.I,
)
# Such as "Black:", "B h8" or "黒1", with its number. The group is Black's.
_COLOUR = re.compile(
    r"(?:(?<![^\s,])[0-9]{1,4}\s*)?(?<![^\W\d_])"
    r"(?:(black|[黑黒흑●]|ч[её]рные|b(?=[\s:]+[a-z]))|white|[白백○]|белые|w(?=[\s:]+[a-z]))"
    r"[方棋]?(?:\s*[0-9]{1,4}(?![0-9])\.?)?[\s:=]*(?=[a-z]{1,2}[0-9]|pass(?:es)?\b)",
    re.I,
)

# Finding the lines

_LIKE_DATA = re.compile(r"(?<![a-z0-9.])[a-z]{1,2}[0-9]{1,2}(?![0-9.])|[0-9],\s*-?[0-9]", re.I)
_PASSES = re.compile(r"(?:[0-9]+\W+)?(?:pass\W*)+", re.I)
_TITLE = re.compile(r"[^\W\d_]{3}|^[-=*_~` ]{3,}$|^d?x\W+d?y$", re.I)
_SPELLINGS = str.maketrans(
    dict.fromkeys(";|\u3001", ",")
    | dict.fromkeys("\"'\u2018\u2019\u201c\u201d\u2192\u200b\u200e\u200f\u2060", " ")
    | dict.fromkeys("\u2010\u2212\u2013\u2014", "-")
    | {"\u2044": "/"}
)
_WHOLE_FLOAT = re.compile(r"(?<=[0-9])\.0+(?![0-9])")
_JSON = re.compile(r"""\{\s*(?:["']|$)|\[\s*(?:$|[\[{]|["'](?![a-zA-Z]{1,2}[0-9]+["']))""")
# What a spreadsheet shows for a broken formula, in any language, for a narrow column or for a gap.
_BAD_CELL = re.compile(
    r"#(?:[^\s#,;!?a-z\u0430-\u044f]{2,15}[!?]|N/[A-Z]|NV|\u041d/\u0414)(?= ?(?:[,;\t\"]|$))"
    r"|#(?:REF!|VALUE!|DIV/0!|NUM!|NAME\?|N/A)|Err:[0-9]{3}|###(?=#*[,;])|(?<=[,;])#{3,}$"
    r"|(?:^|(?<=[0-9,])\s?)(?i:-?(?:nan|inf(?:inity)?|null|none|n/?a))(?=\s?(?:[-0-9,]|$))"
)
_LOOK_ALIKE = re.compile(r"(?<![^\W\d_])[\u0391-\u03c9\u0400-\u04ff][0-9]{1,2}(?![0-9])")
_DIAGRAM_ROW = re.compile(
    r"(?:[0-9]{1,2}|[a-z]\s)?[\s,]*(?=.*[.+·\u2501-\u254b])"
    r"(?:[.+·xo*@_\u2500-\u254b●○◎◯][\s,()\[\]-]*){5,99}[0-9]{0,2}|a[\s,]+b[\s,]+c[\s,]+d[a-z\s,]*",
    re.I,
)


class _Line(NamedTuple):
    place: str
    text: str
    is_link: bool = False


def _move_lines(source: Source) -> Iterator[_Line]:
    """Without a title, or text at the end. A result on its own line joins the moves before it."""
    last = aside = empty_link = None
    for line in _parts(source):
        if line.is_link and not holds_moves(line.text):
            empty_link = empty_link or line
        elif last and not aside and _RESULT.fullmatch(line.text) and _MOVE.search(last.text):
            if not (last.is_link or _RESULT.search(last.text)):
                last = last._replace(text=f"{last.text} {line.text}")
        elif not (line.is_link or _is_data(line.text)):
            source.unread.add("text outside the games")
            aside = aside or line
        elif last and aside and not line.is_link:
            raise source.error(aside.place, f"expected moves, not {short_repr(aside.text)}")
        else:
            yield from [last] if last else []
            last, aside = line, None
    if empty_link:
        cause = (
            f"the link {short_repr(empty_link.text, 80)} holds no moves: only links to a position"
            " on gomocalc, RenjuPortal and PlayOK do"
        )
        if not last:
            raise source.error(empty_link.place, cause)
        source.warn(empty_link.place, cause)
    if last:
        yield last
    elif aside:
        cause = f"expected SGF, psq, rec, moves or openings, not {short_repr(aside.text)}"
        raise source.error(aside.place, cause)


def _parts(source: Source) -> Iterator[_Line]:
    """Each line's links, and the rest of it in plain spelling and without its comment."""
    for number, text in source.lines():
        place, links = f"line {number}", list(LINK.finditer(text)) if "." in text else []
        if links and "#" not in text[: links[0].start()]:
            source.unread.add("links")
            yield from (_Line(place, link[0], is_link=True) for link in links)
            if not _LIKE_DATA.search(text := _MOVE_NUMBER.sub(" ", LINK.sub(" ", text))):
                continue
        if _JSON.match(text):
            raise source.error(place, "JSON is not read: give the bare moves, one game to a line")
        if (comment := text.find("#")) >= 0 and not _BAD_CELL.match(text, comment):
            source.unread.add("text outside the games")
            text = text[:comment]
        text = unicodedata.normalize("NFKC", text).translate(_SPELLINGS)
        if text := _WHOLE_FLOAT.sub("", text).strip(", \t"):
            yield _Line(place, text)


def _is_data(text: str) -> bool:
    """It may be moves, or what is left of them; or else it is a title or a remark."""
    if _LIKE_DATA.search(text) or _PASSES.fullmatch(text) or _COLOUR.search(text):
        return True
    return not _TITLE.search(text) or bool(_fault_in(text))


def _fault_in(text: str) -> str:
    """Why a line that may look like moves is none, if that has a name."""
    if cell := _BAD_CELL.search(text):
        return f"{cell[0].strip()} stands in place of a move: mend that cell of the spreadsheet"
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


# Telling the notation

_NUMBERS = re.compile(r"[-+0-9\s,()\[\]]+")
_INTEGER = re.compile(r"[-+]?[0-9]{1,6}")
_BRACKETS = re.compile(r"[()\[\]]")
_WRAPPED_WIDTH = 60  # a line this long was probably broken for its length
_XY = "x,y from 0 at the top left"


def _notation_of(head: list[_Line], source: Source) -> tuple[str, str]:
    """The notation of a text that starts so, and any doubt."""
    plain = [line for line in head if not line.is_link and not _fault_in(line.text)]
    lines = [_COLOUR.sub(" ", line.text).lower().strip() for line in plain]
    if lines and _NUMBERS.fullmatch(lines[0]):
        if _BRACKETS.search(lines[0]):
            raise source.error(
                plain[0].place,
                "pairs of numbers in brackets could be (x, y) or (row, column), from 0, from 1 or"
                f" from the centre: give the format xy for {_XY}, or offsets",
            )
        return _notation_of_numbers(lines, source.game().start, source.wants_list)
    if len(lines) < 2:
        return "pos" if source.wants_list or len(lines) < len(head) else "moves", ""
    games = [_MOVE.findall(line) for line in lines]
    is_one = all(len(moves) <= 1 for moves in games) or _is_score_sheet(lines)
    if source.wants_list:
        doubt = "each line was read as an opening: if they are one game, give the format moves"
        return "pos", doubt * is_one
    if not is_one and _is_list(lines, games):
        return "pos", ""
    if is_one or any(_COLOUR.search(line.text) for line in plain):
        return "moves", ""
    if any(line.is_link for line in head):
        return "pos", ""
    is_wrapped = all(len(line) >= _WRAPPED_WIDTH for line in lines[:-1])
    doubt = "the lines were read as one game: give the format moves, or pos if each is a game"
    return "moves", doubt * (not is_wrapped)


def _is_score_sheet(lines: list[str]) -> bool:
    """The moves have numbers, which rise from line to line."""
    parts = _MOVE_NUMBER.split(" ".join(lines))
    numbers, between = [int(number) for number in parts[1::2]], parts[::2]
    is_rising = numbers == sorted(numbers) and len(set(numbers)) > 1
    return is_rising and all(len(_MOVE.findall(text)) <= 2 for text in between)


def _is_list(lines: list[str], games: list[list[str]]) -> bool:
    """A list starts every line with the same move, gives results, or runs its moves together."""
    if all(moves[:1] == games[0][:1] and len(moves) > 1 for moves in games):
        return True
    if any(_RESULT.search(line) for line in lines[:-1]):
        return True
    is_spaced = any(re.search(r"[\s,]", _MOVE_NUMBER.sub("", line).strip()) for line in lines)
    return not is_spaced and any(len(moves) > 2 for moves in games)


def _notation_of_numbers(lines: list[str], empty: Board, wants_list: bool) -> tuple[str, str]:
    """Offsets lie around 0,0; points counted from the corner lie around the centre."""
    rows = [[int(number) for number in _INTEGER.findall(line)] for line in lines]
    numbers = [number for row in rows for number in row] or [0]
    is_unsigned = min(numbers) >= 0
    like_points = is_unsigned and 4 * sum(numbers) > len(numbers) * min(empty.size)
    is_column = len(rows) > 1 and all(len(row) == 2 for row in rows)
    if is_column and like_points and not wants_list:
        return "xy", f"read as one game of {_XY}: give the format xy, or offsets if they are those"
    doubt = f"each line was read as a game of offsets: give the format offsets, or xy for {_XY}"
    return "offsets", doubt * (like_points or (is_column and (is_unsigned or not wants_list)))


# Playing the moves

_ORNAMENTS = re.compile(r"(?<=[0-9])[!?]{1,2}(?!\S)|->|[\[\]]")
_MOST_NUMBERS = 2 * 32 * 32 + 2


def read_list(source: Source, format: str | None = None) -> Iterator[Game]:
    """A link is a game of its own."""
    lines = _move_lines(source)
    head = list(itertools.islice(lines, 50))
    format, doubt = (format, "") if format else _notation_of(head, source)
    counts = (len(_INTEGER.findall(line.text)) for line in head if not line.is_link)
    is_one = format == "moves" or (format == "xy" and max(counts, default=0) <= 2)
    is_told = not doubt
    for is_link, run in itertools.groupby(itertools.chain(head, lines), lambda line: line.is_link):
        for game_lines in [run] if is_one and not is_link else zip(run):
            try:
                game = _game_of(game_lines, source, format, doubt)
            except FormatError as error:
                source.refuse(error)
                continue
            if not is_told:
                source.warn("", doubt)
                is_told = True
            yield game


def _game_of(lines: Iterable[_Line], source: Source, format: str, doubt: str) -> Game:
    game, has_result = source.game(), False
    game.source_format = format
    for line in lines:
        try:
            if line.is_link:
                return read_link(line.text, source)
            if has_result:
                raise IllegalMoveError(f"{short_repr(line.text)} comes after the game's result")
            has_result = _play_line(game, line.text, source.flip)
        except Error as error:
            cause = f"{error}; {doubt}" if doubt and isinstance(error, IllegalMoveError) else error
            raise source.error(line.place, _fault_in(line.text) or cause) from None
    return game


def _play_line(game: Game, text: str, flip: bool) -> bool:
    """Returns whether the line ends with a result."""
    board, result = game.cursor.board, None
    if game.source_format in ("offsets", "xy"):
        moves: Iterable[Move | None] = _numbered_moves(text, _origin(board, game.source_format))
    else:
        result = _RESULT.search(text, max(0, len(text) - 40))
        moves = _named_moves(text[: result.start()] if result else text, game)
    rules.add_moves(game, rules.flipped(moves, board) if flip else moves)
    if result is None:
        return False
    words, stated = result[1].lower(), rules.read_result(result[1])
    if "resign" in words and "+" not in words:
        loser = next((color for color in Color if words.startswith(str(color))), game.turn)
        stated = Outcome(loser.opponent, Termination.RESIGNATION)
    rules.add_result(game, stated, result[1])
    return True


def _origin(board: Board, format: str) -> Move:
    return Move(0, 0) if format == "xy" else Move(board.width // 2, board.height // 2)


def _named_moves(text: str, game: Game) -> Iterator[Move | None]:
    """A colour's name is true of every move up to the next one, and is checked against the game
    as it grows: lists of each side's stones are not moves in playing order."""
    parts = _COLOUR.split(_ORNAMENTS.sub(" ", _MOVE_NUMBER.sub(" ", text)))
    yield from moves_and_passes(parts[0])
    for black, part in zip(parts[1::2], parts[2::2], strict=True):
        for move in moves_and_passes(part):
            if (color := Color.BLACK if black else Color.WHITE) is not game.turn:
                raise InvalidValueError(
                    f"move {game.ply + 1}: {move or 'a pass'} is marked as {color.name.title()}'s,"
                    f" but it is {game.turn.name.title()}'s turn: give the moves in playing order"
                )
            yield move


def _numbered_moves(text: str, origin: Move) -> Iterator[Move]:
    words = _BRACKETS.sub(" ", text).replace(",", " ").split(None, _MOST_NUMBERS)[:_MOST_NUMBERS]
    for word in itertools.filterfalse(_INTEGER.fullmatch, words):
        raise InvalidValueError(f"cannot read {short_repr(word)}: expected a whole number")
    if len(words) % 2:
        raise InvalidValueError(f"the numbers come in pairs, but there are {len(words)}")
    for dx, dy in zip(words[::2], words[1::2], strict=True):
        yield Move(int(dx) + origin.x, int(dy) + origin.y)


def list_text(game: Game, format: str, flip: bool = False) -> str:
    """The main line as one line of text; in xy, a move to a line. Other programs take bare moves,
    so a result is written only if it came from such a text."""
    board, moves = game.start, [node.move for node in rules.played(game)]
    if not (moves := list(rules.flipped(moves, board)) if flip else moves):
        raise InvalidValueError(f"the format {format} cannot hold a game without moves")
    if format in ("offsets", "xy"):
        origin = _origin(board, format)
        pairs = (f"{move.x - origin.x},{move.y - origin.y}" for move in moves if move)
        return ("\n" if format == "xy" else ", ").join(pairs) + "\n"
    text = (" " if format == "moves" else "").join(str(move or "pass") for move in moves)
    if game.source_format in NOTATIONS and (ending := game.last.ending) and not game.last.foul:
        text += " " + (rules.result_text(ending) if ending.winner else "draw")
    return text + "\n"


# Diagrams

DIAGRAM_START = re.compile(
    r"(?<![^\s>])a\s+b\s+c(?:\s+[a-z]{1,2}){0,29}\s+[0-9]{1,2}[\s(\[<]+[.XO#][\s)\]>(\[<]"
)

_USUAL_SIDE = 15  # boards this wide are seldom oblong
_COLUMNS = re.compile(r"a +b +c(?: +[a-z]{1,2}){0,29}")
_ROW = re.compile(r"([0-9]{1,2})([ (\[<]+[.XO#][.XO# ()\[\]<>]*)")
_TURN = re.compile(r"\b(black|white)(?: \([XO]\))? to (?:move|play)\b", re.IGNORECASE)
_LIKE_MOVES = re.compile(r"(?:\W*[a-z]{1,2}[0-9]{1,2})+\W*", re.IGNORECASE)


def read_diagrams(source: Source) -> Iterator[Game]:
    """A diagram shows no order of moves, so it is a set-up position. A line below it may say whose
    move it is; so may one above the first."""
    first, width, rows, turn = 0, 0, list[tuple[int, str]](), None
    for number, line in source.lines():
        text = line.replace("\xa0", " ")  # as a web page spaces it
        if _COLUMNS.fullmatch(text):
            if rows:
                yield from _position(source, first, width, rows, turn)
                rows, turn = [], None
            first, width = number, len(text.split())
        elif width and (row := _ROW.fullmatch(text)) and len(rows) <= MAX_SIDE:
            rows.append((int(row[1]) - 1, re.sub("[^.XO#]", "", row[2])))
        elif said := _TURN.search(text):
            turn = Color[said[1].upper()]
        elif width and re.match(r"[0-9]{1,2}[ (\[<]+\S[ )\]>]", text):
            raise source.error(f"line {number}", "a diagram's rows hold only X, O, # and dots")
        elif _LIKE_MOVES.fullmatch(text[:99]):
            raise source.error(f"line {number}", "give a diagram or moves, but not both")
        else:
            source.unread.add("text outside the games")
    if rows:
        yield from _position(source, first, width, rows, turn)


def _position(
    source: Source, line: int, width: int, rows: list[tuple[int, str]], turn: Color | None
) -> Iterator[Game]:
    """The diagram as a game, or nothing if it is refused and the caller goes on."""
    with source.at(f"line {line}", may_skip=True):
        if sorted(y for y, _ in rows) != list(range(len(rows))):
            raise InvalidValueError("a row of the diagram is missing, or is there twice")
        for y, marks in rows:
            if len(marks) != width:
                last = column_name(width - 1)
                raise InvalidValueError(f"row {y + 1} of the diagram does not run from a to {last}")
        black, white, blocked = (
            [Move(x, y) for y, marks in rows for x, mark in enumerate(marks) if mark == wanted]
            for wanted in "XO#"
        )
        game = source.game((width, len(rows)))
        if len(rows) < width >= _USUAL_SIDE and source.size is None:
            source.warn(f"line {line}", f"the diagram is {width}x{len(rows)}: is it cut short?")
        yield rules.with_stones(
            game, black, white, blocked, turn, "'Black to move' or 'White to move'"
        )
