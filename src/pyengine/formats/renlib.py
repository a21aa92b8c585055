"""RenLib's libraries, each as one game with variations.

After a header of 20 bytes come the nodes, each line to its end before the next variation:

    point  flags  [extension word]  [comment]  [board text]

A point is `16 * row + column + 1`, or 0 for the root or a pass. A text ends with a zero byte, and
with a second one if that makes its length even. There is no count and no end mark.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from pyengine._util.checks import short_repr
from pyengine.board import Move
from pyengine.errors import IllegalMoveError, InvalidValueError
from pyengine.formats.rules import add_move
from pyengine.formats.sgf import point_text, with_line_feeds
from pyengine.formats.source import Source, check_encoding, check_size
from pyengine.game import Game, Node

MAGIC = b"\xffRenLib\xff"
SIDE = 15
_MAX_BYTES = 32 << 20
_HEADER_BYTES = 20
_NEWEST_VERSION = (3, 4)
_CENTRE = 0x78
_MOVES = {16 * y + x + 1: Move(x, y) for y in range(SIDE) for x in range(SIDE)}
_POINTS = {code: point_text(move) for code, move in _MOVES.items()}
_CODES = {name: code for code, name in _POINTS.items()}

_HAS_SIBLING, _IS_LEAF, _HAS_OLD_COMMENT, _IS_MARKED = 0x80, 0x40, 0x20, 0x10
_HAS_COMMENT, _IS_START, _IS_ONLY_TEXT, _HAS_EXTENSION = 0x08, 0x04, 0x02, 0x01
_TITLE_END = "\b"  # divides a comment's one-line title from its long text

# In a tree, board text is the LB of the position where it shows, and a marked move has MA on its
# own point. What SGF has no word for is a value of this property:
_EXTRAS = "PYRENLIB"
_START = "start"
_ENCODING = "encoding="  # at the root: what the library was in, and is written in again
_UNTITLED = "untitled"  # the comment is all long text, where its first line would be the title

# Reading

_OLD_END = re.compile(rb"[\x80-\xff]|\Z")  # the last letter has its top bit set
_OLD_LETTERS = str.maketrans("}{|][\\", "åäöÅÄÖ")
_SAMPLE_BYTES = 1 << 11
_CUT_SHORT = "the RenLib library ends {}: it is cut short"

# Text waits, as bytes, until the whole library can tell its encoding.
_Comments = list[tuple[Node, bytes | str]]
_Labels = list[tuple[list[str], int, bytes]]  # which value of which LB


def read_renlib(source: Source) -> Iterator[Game]:
    data = bytearray()
    for chunk in source.chunks:
        data += chunk
        check_size(source.name, len(data), _MAX_BYTES)
    with source.at(""):
        game = source.game((SIDE, SIDE))
    _add_texts(game.root, *_grow(game, bytes(data), source), source)
    game.goto(game.last)
    yield game


def _first_node(data: bytes, source: Source) -> int:
    if data[:1] == bytes([_CENTRE]):  # the oldest files have no header
        return 0
    if not data.startswith(MAGIC[: len(data)]):
        cause = f"not a RenLib library: it starts with {short_repr(data[:8])}"
        raise source.error("offset 0", cause)
    if len(data) < _HEADER_BYTES:
        raise source.error(f"offset {len(data)}", _CUT_SHORT.format("inside the header"))
    if (version := (data[8], data[9])) > _NEWEST_VERSION:
        cause = "RenLib's format {}.{} is newer than {}.{}, the last that is known"
        raise source.error("offset 8", cause.format(*version, *_NEWEST_VERSION))
    return _HEADER_BYTES


def _nodes(
    data: bytes, at: int, source: Source
) -> Iterator[tuple[int, int, int, bytes | str, bytes]]:
    """Each node's offset, point, flags, comment and board text."""
    size = len(data)
    comment: bytes | str
    while (start := at) < size:
        try:
            point, flags, comment, label = data[at], data[at + 1], b"", b""
            at += 4 if flags & _HAS_EXTENSION else 2
            if flags & _HAS_OLD_COMMENT:  # seven-bit Swedish
                end = next(_OLD_END.finditer(data, at)).start()
                letters = (data[at:end] + bytes([data[end] & 0x7F])).replace(b"\0", b"")
                comment, at = letters.decode().translate(_OLD_LETTERS), (end | 1) + 1
            elif flags & _HAS_COMMENT:
                comment, at = data[at : (end := data.index(0, at))], (end | 1) + 1
            if flags & _HAS_EXTENSION and data[start + 3] & 1:
                label, at = data[at : (end := data.index(0, at))], (end | 1) + 1
        except (IndexError, ValueError):
            at = size + 1
        if at > size:
            cause = _CUT_SHORT.format(f"inside the node at offset {start}")
            raise source.error(f"offset {size}", cause)
        if point and point not in _MOVES:
            cause = f"the byte {point:#04x} is no point: the file is damaged"
            raise source.error(f"offset {start}", cause)
        yield start, point, flags, comment, label


def _grow(game: Game, data: bytes, source: Source) -> tuple[_Comments, _Labels]:
    """Build the tree, and return the texts that wait."""
    above: Node | None = game.root  # None is a branch that is left out
    forks: list[tuple[int, Node | None, Node]] = []  # the offset, `above` and the cursor's place
    comments, labels, left_out = _Comments(), _Labels(), list[tuple[int, str]]()
    cursor, first, is_whole = game.cursor, _first_node(data, source), False
    flags = first_leaf = last_fork = 0
    for offset, point, flags, comment, label in _nodes(data, first, source):
        if is_whole:
            cause = "more follows the end of the tree: the file is damaged"
            raise source.error(f"offset {offset}", cause)
        if flags & _HAS_SIBLING:
            forks.append((offset, above, cursor.node))
        node = None
        if above is None or (offset == first and not point):
            node = above
        elif not flags & _IS_ONLY_TEXT:
            try:
                node = add_move(game, above, _MOVES.get(point))
            except IllegalMoveError as error:  # RenLib itself checks nothing
                left_out.append((offset, str(error)))
        elif comment or not flags & _IS_LEAF:
            left_out.append((offset, "a comment or a move hangs on board text"))
        if label and point and above:
            values = above.properties.setdefault("LB", [])
            if not label.isascii():
                labels.append((values, len(values), label))
            values.append(_label(point, label))
        if comment and node:
            comments.append((node, comment))
        if flags & _IS_MARKED and node and point:
            node.properties["MA"] = [_POINTS[point]]
        if flags & _IS_START and node:
            node.properties[_EXTRAS] = [_START]
        if not flags & _IS_LEAF:
            above = node
        elif forks:
            first_leaf = first_leaf or offset
            last_fork, above, place = forks.pop()
            cursor.rewind(place)
        else:
            is_whole = True
    # When RenLib saves one branch, the moves that lead to it still announce their siblings.
    if not flags & _IS_LEAF or (not is_whole and last_fork > first_leaf):
        raise source.error(f"offset {len(data)}", _CUT_SHORT.format("where a move should follow"))
    if not is_whole:
        source.warn(
            f"offset {len(data)}",
            "the file ends where more variations should follow: it is cut short, unless it is"
            " one branch that was saved from a larger library",
        )
    if left_out:
        source.unread.add("illegal branches")
        offset, cause = left_out[0]
        others = f", as are {len(left_out) - 1:,} more such branches" if left_out[1:] else ""
        source.warn(f"offset {offset}", f"{cause}; its branch is left out{others}")
    return comments, labels


@functools.lru_cache(maxsize=4096)  # most libraries have just a few texts, on nearly every node
def _label(point: int, text: bytes) -> str:
    """The value of LB, without a text that has to wait."""
    return f"{_POINTS[point]}:{with_line_feeds(text.decode()) if text.isascii() else ''}"


def _add_texts(root: Node, comments: _Comments, labels: _Labels, source: Source) -> None:
    pieces = dict.fromkeys([raw for _, raw in comments] + [raw for _, _, raw in labels])
    foreign = [raw for raw in pieces if isinstance(raw, bytes) and not raw.isascii()]
    # The longest texts decide, since one damaged label would rule out the right encoding.
    foreign.sort(key=len, reverse=True)
    sample = b"\n".join(foreign).replace(_TITLE_END.encode(), b" ")
    codec = source.encoding or source.encoding_of(sample, enough=_SAMPLE_BYTES)
    if foreign and codec != "utf-8":
        root.properties.setdefault(_EXTRAS, []).append(_ENCODING + codec)
    if any(raw.decode(codec, "replace") != raw.decode(codec, "ignore") for raw in foreign):
        source.warn_of_damage(codec)
    texts = {
        raw: with_line_feeds(raw if isinstance(raw, str) else raw.decode(codec, "replace"))
        for raw in pieces
    }
    for node, raw in comments:
        title, _, body = texts[raw].partition(_TITLE_END)
        if body and not title:
            node.properties.setdefault(_EXTRAS, []).append(_UNTITLED)
        node.comment = "\n".join(filter(None, (title, body)))
    for values, index, raw in labels:
        values[index] += texts[raw]


# Writing

_Entry = tuple[Node | None, int, str]
"""A node, or None for bare board text; its point; and its board text."""


def renlib_bytes(game: Game, encoding: str | None = None) -> bytes:
    """The text is in `encoding`, or else in that of the library that was read, or in UTF-8."""
    root, extras = game.root, game.root.properties.get(_EXTRAS, [])
    kept = (each.removeprefix(_ENCODING) for each in extras if each.startswith(_ENCODING))
    check_encoding(encoding := encoding or next(kept, "utf-8"))
    # As RenLib does, leave out a root that says nothing and only leads to the centre. But not
    # before a pass: RenLib takes the first node without a point for the root, wherever it is.
    first, is_silent = _entries(root), not root.comment and _START not in extras
    is_bare = is_silent and [point for _, point, _ in first] == [_CENTRE]
    is_bare = is_bare and not any(node.is_pass for node in root.walk())
    levels: list[list[_Entry]] = [first if is_bare else [(root, 0, "")]]
    body, version = bytearray(), (3, 0)
    while levels:
        node, point, label = levels[-1].pop()
        flags = _HAS_SIBLING if levels[-1] else 0
        if not flags:
            levels.pop()
        if following := node and _entries(node):
            levels.append(following)
        if node is None or not point:
            version = _NEWEST_VERSION
        body += _node_bytes(node, point, label, flags | _IS_LEAF * (not following), encoding)
    return (MAGIC + bytes(version)).ljust(_HEADER_BYTES, b"\xff") + body


def _entries(node: Node) -> list[_Entry]:
    """What follows a node, last first: its children, and board text on the other points."""
    labels: dict[int, str] = {}
    for value in node.properties.get("LB", ()):
        name, _, text = value.partition(":")
        if text and (code := _CODES.get(name.strip().lower())):
            labels.setdefault(code, text)
    entries: list[_Entry] = []
    for child in node.children:
        code = 16 * child.move.y + child.move.x + 1 if child.move else 0
        entries.append((child, code, labels.pop(code, "")))
    return [*entries, *((None, code, text) for code, text in labels.items())][::-1]


def _node_bytes(node: Node | None, point: int, label: str, flags: int, encoding: str) -> bytes:
    texts = b""
    if node is None:
        flags |= _IS_ONLY_TEXT
    elif node.comment or node.properties:
        extras = node.properties.get(_EXTRAS, ())
        flags |= _IS_START * (_START in extras) | _HAS_COMMENT * bool(node.comment)
        flags |= _IS_MARKED * (_POINTS.get(point) in node.properties.get("MA", ()))
        texts = _encoded(_comment(node.comment, _UNTITLED in extras), encoding)
    if label:
        return bytes([point, flags | _HAS_EXTENSION, 0, 1]) + texts + _encoded(label, encoding)
    return bytes([point, flags]) + texts


def _comment(text: str, is_untitled: bool) -> str:
    text = text.replace(_TITLE_END, " ").replace("\r\n", "\n")
    title, _, body = text.partition("\n")
    if is_untitled or not title or text == title + "\n":
        title, body = "", text
    return title + (_TITLE_END + body.replace("\n", "\r\n")) * bool(body)


def _encoded(text: str, encoding: str) -> bytes:
    try:
        # U+FFFD stands for a byte that could not be read: write such a byte again.
        damage = "\ufffd".encode(encoding, "ignore") or b"\xff"
        data = damage.join(
            part.encode(encoding) for part in text.replace("\0", " ").split("\ufffd")
        )
    except UnicodeEncodeError as error:
        letter = short_repr(error.object[error.start])
        raise InvalidValueError(
            f"{encoding} has no {letter}, as in {short_repr(text)}: name another encoding"
        ) from None
    if 0 in data:
        raise InvalidValueError(f"a RenLib library cannot hold text in {encoding}")
    return data and data + bytes(2 - len(data) % 2)
