"""RenLib's libraries, each as one game with variations.

After a header of 20 bytes come the nodes, each line to its end before the next variation:

    point  flags  [extension word]  [comment]  [board text]

A point is `16 * row + column + 1`, or 0 for the root or a pass. A text ends with a zero byte, and
with a second one if that makes its length even. There is no count and no end mark.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from pyengine._util.checks import short_repr
from pyengine.board import Move
from pyengine.errors import FormatError, IllegalMoveError, InvalidValueError
from pyengine.formats.rules import add_move
from pyengine.formats.sgf_syntax import point_text, with_line_feeds
from pyengine.formats.source import Source, check_encoding, check_size
from pyengine.game import Game, Node

MAGIC = b"\xffRenLib\xff"
HEADER_BYTES = 20
NEWEST_VERSION = (3, 4)
SIDE = 15
CENTRE = 0x78

HAS_SIBLING = 0x80
IS_LEAF = 0x40
HAS_OLD_COMMENT = 0x20
IS_MARKED = 0x10
HAS_COMMENT = 0x08
IS_START = 0x04
IS_NO_MOVE = 0x02
"""The node only holds board text."""
HAS_EXTENSION = 0x01

TITLE_END = "\b"
"""Divides a comment's one-line title from its long text."""

# In a tree, board text is the LB of the position where it shows, and a marked move has MA on its
# own point. What SGF has no word for is a value of this property:
EXTRAS = "PYRENLIB"
START = "start"
ENCODING = "encoding="
"""Starts a value of the root's: what the library was in, and is written in again."""
UNTITLED = "untitled"
"""The comment is all long text. Otherwise its first line is the title."""


def point_code(move: Move | None) -> int:
    return 0 if move is None else 16 * move.y + move.x + 1


# Reading

MAX_BYTES = 32 << 20

_MOVES = {point_code(move): move for move in (Move(x, y) for y in range(SIDE) for x in range(SIDE))}
_POINTS = {code: point_text(move) for code, move in _MOVES.items()}
_NOTES = HAS_OLD_COMMENT | IS_MARKED | HAS_COMMENT | IS_START
_OLD_END = re.compile(rb"[\x80-\xff]")
_OLD_LETTERS = str.maketrans("}{|][\\", "åäöÅÄÖ")
_SAMPLE_BYTES = 1 << 11


def read_renlib(source: Source) -> Iterator[Game]:
    data = bytearray()
    for chunk in source.chunks:
        data += chunk
        check_size(source.name, len(data), MAX_BYTES)
    with source.at(""):
        game = source.game((SIDE, SIDE))
    _Reader(bytes(data), source).fill(game)
    yield game


class _Reader:
    def __init__(self, data: bytes, source: Source) -> None:
        self._data, self._source = data, source
        self._left_out: list[tuple[int, str]] = []
        # Text waits, as bytes, until the whole library can tell its encoding.
        self._comments: list[tuple[Node, bytes | str]] = []
        self._labels: list[tuple[list[str], int, bytes]] = []  # which entry of which LB

    def fill(self, game: Game) -> None:
        self._grow(game, self._first_node())
        self._decode(game.root)
        game.goto(game.last)
        if self._left_out:
            offset, cause = self._left_out[0]
            self._source.unread.add("illegal branches")
            more = len(self._left_out) - 1
            others = f", as are {more:,} more such branches" * bool(more)
            self._source.warn(f"offset {offset}", f"{cause}; its branch is left out{others}")

    def _fault(self, offset: int, cause: str) -> FormatError:
        return self._source.error(f"offset {offset}", cause)

    def _cut_short(self, where: str) -> FormatError:
        return self._fault(len(self._data), f"the RenLib library ends {where}: it is cut short")

    def _first_node(self) -> int:
        data = self._data
        if data[:1] == bytes([CENTRE]):  # the oldest files have no header
            return 0
        if not data.startswith(MAGIC[: len(data)]):
            raise self._fault(0, f"not a RenLib library: it starts with {short_repr(data[:8])}")
        if len(data) < HEADER_BYTES:
            raise self._cut_short("inside the header")
        if (version := (data[8], data[9])) > NEWEST_VERSION:
            cause = "RenLib's format {}.{} is newer than {}.{}, the last that is known"
            raise self._fault(8, cause.format(*version, *NEWEST_VERSION))
        return HEADER_BYTES

    def _nodes(self, at: int) -> Iterator[tuple[int, int, int, bytes | str, bytes]]:
        """Each node's offset, point, flags, comment and board text."""
        data, size = self._data, len(self._data)
        comment: bytes | str
        while (start := at) < size:
            if size - at < 2:
                raise self._cut_short("inside a node")
            point, flags, comment, label = data[at], data[at + 1], b"", b""
            if point and point not in _MOVES:
                raise self._fault(at, f"the byte {point:#04x} is no point: the file is damaged")
            at += 4 if flags & HAS_EXTENSION else 2
            if at > size:
                raise self._cut_short("inside a node")
            if flags & HAS_OLD_COMMENT:
                comment, at = self._old_text(at)
            elif flags & HAS_COMMENT:
                comment, at = self._text(at)
            if flags & HAS_EXTENSION and data[start + 3] & 1:
                if at + 1 < size and data[at] and not data[at + 1]:  # the usual single letter
                    label, at = data[at : at + 1], at + 2
                else:
                    label, at = self._text(at)
            yield start, point, flags, comment, label

    def _text(self, at: int) -> tuple[bytes, int]:
        """A text, and the offset after it."""
        end = self._data.find(0, at)
        if end < 0 or end | 1 >= len(self._data):
            raise self._cut_short(f"inside the text that starts at offset {at}")
        return self._data[at:end], (end | 1) + 1

    def _old_text(self, at: int) -> tuple[str, int]:
        """Seven-bit Swedish, whose last letter has its top bit set."""
        last = _OLD_END.search(self._data, at)
        if last is None or last.start() | 1 >= len(self._data):
            raise self._cut_short(f"inside the text that starts at offset {at}")
        letters = self._data[at : last.start()] + bytes([last[0][0] & 0x7F])
        return letters.replace(b"\0", b"").decode().translate(_OLD_LETTERS), (last.start() | 1) + 1

    def _grow(self, game: Game, first: int) -> None:
        above: Node | None = game.root  # None is a branch that is left out
        forks: list[tuple[int, Node | None, Node]] = []  # the offset, `above` and the game's place
        flags = first_leaf = last_fork = 0
        whole = False
        known: dict[tuple[int, bytes], str] = {}  # most libraries have just a few labels
        for offset, point, flags, comment, label in self._nodes(first):
            if whole:
                raise self._fault(offset, "more follows the end of the tree: the file is damaged")
            if flags & HAS_SIBLING:
                forks.append((offset, above, game.node))
            node = None
            if above is None:
                pass
            elif not point and offset == first:
                node = above
            elif flags & IS_NO_MOVE:
                if comment or not flags & IS_LEAF:
                    self._left_out.append((offset, "a comment or a move hangs on board text"))
            else:
                try:
                    node = add_move(game, above, _MOVES.get(point))
                except IllegalMoveError as error:  # RenLib itself checks nothing
                    self._left_out.append((offset, str(error)))
            if label and point and above:
                values = above.properties.setdefault("LB", [])
                if (value := known.get((point, label))) is None:
                    value = _POINTS[point] + ":"
                    if label.isascii():
                        value = known[point, label] = value + with_line_feeds(label.decode())
                    else:
                        self._labels.append((values, len(values), label))
                values.append(value)
            if flags & _NOTES and node:
                self._annotate(node, point, flags, comment)
            if not flags & IS_LEAF:
                above = node
            elif forks:
                first_leaf = first_leaf or offset
                last_fork, above, place = forks.pop()
                game.rewind(place)
            else:
                whole = True
        if not flags & IS_LEAF:
            raise self._cut_short("where a move should follow")
        # When RenLib saves one branch, the moves that lead to it still announce their siblings.
        if not whole and last_fork > first_leaf:
            raise self._cut_short("where another variation should follow")
        if not whole:
            self._source.warn(
                f"offset {len(self._data)}",
                "the file ends where more variations should follow: it is cut short, unless it is"
                " one branch that was saved from a larger library",
            )

    def _annotate(self, node: Node, point: int, flags: int, comment: bytes | str) -> None:
        if comment:
            self._comments.append((node, comment))
        if flags & IS_MARKED and point:
            node.properties["MA"] = [_POINTS[point]]
        if flags & IS_START:
            node.properties[EXTRAS] = [START]

    def _decode(self, root: Node) -> None:
        coded = [raw for _, raw in self._comments if isinstance(raw, bytes)]
        pieces = dict.fromkeys(coded + [raw for _, _, raw in self._labels])
        foreign = sorted((raw for raw in pieces if not raw.isascii()), key=len, reverse=True)
        codec = self._source.encoding or "utf-8"
        if foreign and not self._source.encoding:
            # The longest texts decide, since one damaged label would rule out the right encoding.
            sample = b"\n".join(foreign).replace(TITLE_END.encode(), b" ")
            codec = self._source.encoding_of(sample[:_SAMPLE_BYTES])
        if foreign and codec != "utf-8":
            root.properties.setdefault(EXTRAS, []).append(ENCODING + codec)
        texts = {raw: raw.decode(codec, "replace") for raw in pieces}
        if any(texts[raw] != raw.decode(codec, "ignore") for raw in foreign):
            self._source.warn_of_damage(codec)
        for node, raw in self._comments:
            text = raw if isinstance(raw, str) else texts[raw]
            title, _, body = with_line_feeds(text).partition(TITLE_END)
            if body and not title:
                node.properties.setdefault(EXTRAS, []).append(UNTITLED)
            node.comment = "\n".join(filter(None, (title, body)))
        for values, index, raw in self._labels:
            values[index] += with_line_feeds(texts[raw])


# Writing

_CODES = {name: code for code, name in _POINTS.items()}

# A node, or None for bare board text; its point; its board text; and HAS_SIBLING or 0.
_Entry = tuple[Node | None, int, str, int]


def renlib_bytes(game: Game, encoding: str | None = None) -> bytes:
    """The text is in `encoding`, or else in that of the library that was read, or in UTF-8."""
    extras = game.root.properties.get(EXTRAS, [])
    kept = (each.removeprefix(ENCODING) for each in extras if each.startswith(ENCODING))
    check_encoding(encoding := encoding or next(kept, "utf-8"))
    first = _entries(game.root)
    # As RenLib does, leave out a root that says nothing and only leads to the centre. But not
    # before a pass: RenLib takes the first node without a point for the root, wherever it is.
    silent = not game.root.comment and START not in extras
    bare = silent and [entry[1] for entry in first] == [CENTRE]
    bare = bare and not any(node.is_pass for node in game.root.walk())
    pending: list[_Entry] = first if bare else [(game.root, 0, "", 0)]
    body, version = bytearray(), (3, 0) if bare else NEWEST_VERSION
    while pending:
        node, point, label, flags = pending.pop()
        following = _entries(node) if node else []
        pending += following
        if node is None or not point:
            version = NEWEST_VERSION
        body += _node_bytes(node, point, label, flags | IS_LEAF * (not following), encoding)
    return (MAGIC + bytes(version)).ljust(HEADER_BYTES, b"\xff") + body


def _entries(node: Node) -> list[_Entry]:
    """What follows a node, last first: its children, and board text on the other points."""
    labels: dict[int, str] = {}
    for value in node.properties.get("LB", ()):
        name, _, text = value.partition(":")
        if text and (code := _CODES.get(name.strip().lower())):
            labels.setdefault(code, text)
    entries: list[_Entry] = []
    for child in node.children:
        code = point_code(child.move)
        entries.append((child, code, labels.pop(code, ""), HAS_SIBLING))
    entries += [(None, code, text, HAS_SIBLING) for code, text in labels.items()]
    if entries:
        entries[-1] = (*entries[-1][:3], 0)
    return entries[::-1]


def _node_bytes(node: Node | None, point: int, label: str, flags: int, encoding: str) -> bytes:
    texts = []
    if node is None:
        flags |= IS_NO_MOVE
    elif node.comment or node.properties:
        extras = node.properties.get(EXTRAS, ())
        flags |= IS_START * (START in extras)
        flags |= IS_MARKED * (_POINTS.get(point) in node.properties.get("MA", ()))
        if node.comment:
            flags |= HAS_COMMENT
            texts.append(_comment(node.comment, UNTITLED in extras))
    if label:
        return bytes([point, flags | HAS_EXTENSION, 0, 1, *_encoded([*texts, label], encoding)])
    return bytes([point, flags, *_encoded(texts, encoding)])


def _comment(text: str, untitled: bool) -> str:
    text = text.replace(TITLE_END, " ").replace("\r\n", "\n")
    title, _, body = text.partition("\n")
    if untitled or not title or text == title + "\n":
        title, body = "", text
    return title + (TITLE_END + body.replace("\n", "\r\n")) * bool(body)


def _encoded(texts: list[str], encoding: str) -> Iterator[int]:
    for text in texts:
        try:
            # U+FFFD stands for a byte that could not be read: write such a byte again.
            damage = "\ufffd".encode(encoding, "ignore") or b"\xff"
            parts = text.replace("\0", " ").split("\ufffd")
            data = damage.join([part.encode(encoding) for part in parts])
        except UnicodeEncodeError as error:
            letter = short_repr(error.object[error.start])
            raise InvalidValueError(
                f"{encoding} has no {letter}, as in {short_repr(text)}: name another encoding"
            ) from None
        if 0 in data:
            raise InvalidValueError(f"a RenLib library cannot hold text in {encoding}")
        yield from data + bytes(2 - len(data) % 2)
