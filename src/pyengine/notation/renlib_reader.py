"""Reads a RenLib library as one game with variations, and checks every move."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pyengine._util.checks import shown
from pyengine.board import Move
from pyengine.errors import FormatError, IllegalMoveError, InvalidValueError
from pyengine.game import Game, Node, Replay
from pyengine.notation import renlib_format as lib
from pyengine.notation.sgf_values import point_text, with_line_feeds
from pyengine.notation.source import Source, check_size
from pyengine.notation.variant import Options, end_by_foul, why_refused

MAX_BYTES = 32 << 20

_MOVES = {
    lib.point_code(move): move
    for move in (Move(x, y) for y in range(lib.SIDE) for x in range(lib.SIDE))
}
_POINTS = {code: point_text(move) for code, move in _MOVES.items()}
_NOTES = lib.HAS_OLD_COMMENT | lib.IS_MARKED | lib.HAS_COMMENT | lib.IS_START
_OLD_END = re.compile(rb"[\x80-\xff]")
_OLD_LETTERS = str.maketrans("}{|][\\", "åäöÅÄÖ")

# Where the next node goes: its parent, the moves so far, and its elder siblings by point.
# A parent of None is a branch that is left out.
_Place = tuple[Node | None, int, dict[int, Node]]


def read_renlib(source: Source, options: Options) -> Iterator[Game]:
    data = bytearray()
    for chunk in source.chunks:
        data += chunk
        check_size(source.name, len(data), MAX_BYTES)
    try:
        game = Game(options.board((lib.SIDE, lib.SIDE)))
    except InvalidValueError as error:
        raise source.error("", error) from None
    game.assumed = options.assumed(has_size=True, has_rule=False)
    _Reader(bytes(data), source).fill(game)
    yield game


class _Reader:
    def __init__(self, data: bytes, source: Source) -> None:
        self._data, self._source = data, source
        self._fouls: list[Node] = []
        self._left_out: list[tuple[int, str]] = []
        # Text waits, as bytes, until the whole library can tell its encoding.
        self._comments: list[tuple[Node, bytes | str]] = []
        self._labels: list[tuple[list[str], int, bytes]] = []  # which entry of which LB

    def fill(self, game: Game) -> None:
        self._grow(game.root, Replay(game.board), self._first_node())
        self._decode(game.root)
        for foul in self._fouls:
            end_by_foul(foul)
        game.goto(game.last)
        if self._left_out:
            offset, cause = self._left_out[0]
            more = len(self._left_out) - 1
            others = f", as are {more:,} more such branches" * bool(more)
            self._source.warn(f"offset {offset}", f"{cause}; its branch is left out{others}")

    def _fault(self, offset: int, cause: str) -> FormatError:
        return self._source.error(f"offset {offset}", cause)

    def _cut_short(self, where: str) -> FormatError:
        return self._fault(len(self._data), f"the RenLib library ends {where}: it is cut short")

    def _first_node(self) -> int:
        data = self._data
        if data[:1] == bytes([lib.CENTRE]):  # the oldest files have no header
            return 0
        if not data.startswith(lib.MAGIC[: len(data)]):
            raise self._fault(0, f"not a RenLib library: it starts with {shown(data[:8])}")
        if len(data) < lib.HEADER_BYTES:
            raise self._cut_short("inside the header")
        if (version := (data[8], data[9])) > lib.NEWEST_VERSION:
            cause = "RenLib's format {}.{} is newer than {}.{}, the last that is known"
            raise self._fault(8, cause.format(*version, *lib.NEWEST_VERSION))
        return lib.HEADER_BYTES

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
            at += 4 if flags & lib.HAS_EXTENSION else 2
            if at > size:
                raise self._cut_short("inside a node")
            if flags & lib.HAS_OLD_COMMENT:
                comment, at = self._old_text(at)
            elif flags & lib.HAS_COMMENT:
                comment, at = self._text(at)
            if flags & lib.HAS_EXTENSION and data[start + 3] & 1:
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

    def _grow(self, root: Node, replay: Replay, first: int) -> None:
        forks: list[tuple[int, _Place]] = []
        above: Node | None = root
        flags = first_leaf = last_fork = 0
        whole = False
        known: dict[tuple[int, bytes], str] = {}  # most libraries have just a few labels
        siblings: dict[int, Node] = {}
        for offset, point, flags, comment, label in self._nodes(first):
            if whole:
                raise self._fault(offset, "more follows the end of the tree: the file is damaged")
            if flags & lib.HAS_SIBLING:
                forks.append((offset, (above, len(replay.steps), siblings)))
            node = None
            if above is None:
                pass
            elif not point and offset == first:
                node = root
            elif flags & lib.IS_NO_MOVE:
                if comment or not flags & lib.IS_LEAF:
                    self._left_out.append((offset, "a comment or a move hangs on board text"))
            else:
                node = self._play(above, replay, point, siblings, offset)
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
            if not flags & lib.IS_LEAF:
                above, siblings = node, {}
                if node and node.children:  # RenLib merges siblings on one point
                    siblings = {lib.point_code(c.move): c for c in node.children}
            elif forks:
                first_leaf = first_leaf or offset
                last_fork, (above, depth, siblings) = forks.pop()
                while len(replay.steps) > depth:
                    replay.pop()
            else:
                whole = True
        if not flags & lib.IS_LEAF:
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

    def _play(
        self, above: Node, replay: Replay, point: int, siblings: dict[int, Node], offset: int
    ) -> Node | None:
        """The move's node, or None if no game could have it. RenLib itself checks nothing."""
        move = _MOVES.get(point)
        if above.forbidden:
            cause = f"{move or 'a pass'} follows {above.move}, which is forbidden to Black in renju"
            self._left_out.append((offset, cause))
            return None
        is_foul = False
        try:
            replay.push(move)
        except IllegalMoveError as error:
            if not (is_foul := replay.is_foul(move)):
                self._left_out.append((offset, why_refused(replay, move, error, False)))
                return None
        if (node := siblings.get(point)) is None:
            node = siblings[point] = above.add(move)
        if is_foul:
            node.forbidden = True
            self._fouls.append(node)
        return node

    def _annotate(self, node: Node, point: int, flags: int, comment: bytes | str) -> None:
        if comment:
            self._comments.append((node, comment))
        if flags & lib.IS_MARKED and point:
            node.properties["MA"] = [_POINTS[point]]
        if flags & lib.IS_START:
            node.properties[lib.EXTRAS] = [lib.START]

    def _decode(self, root: Node) -> None:
        divider = lib.TITLE_END.encode()
        coded = (raw for _, raw in self._comments if isinstance(raw, bytes))
        pieces = [piece for raw in coded for piece in raw.split(divider)]
        codec, texts = self._source.texts("", pieces + [raw for _, _, raw in self._labels])
        if codec not in ("utf_8", "utf-8") and not all(map(bytes.isascii, texts)):
            root.properties.setdefault(lib.EXTRAS, []).append(lib.ENCODING + codec)

        def decoded(comment: bytes) -> str:
            return lib.TITLE_END.join(texts[piece] for piece in comment.split(divider))

        for node, raw in self._comments:
            text = raw if isinstance(raw, str) else decoded(raw)
            title, _, body = with_line_feeds(text).partition(lib.TITLE_END)
            if body and not title and not node.comment:
                node.properties.setdefault(lib.EXTRAS, []).append(lib.UNTITLED)
            node.comment = "\n".join(filter(None, (node.comment, title, body)))
        for values, index, raw in self._labels:
            values[index] += with_line_feeds(texts[raw])
