"""Writes a game's tree as a RenLib library."""

from __future__ import annotations

from collections.abc import Iterator

from pyengine._util.checks import shown
from pyengine.board import Move
from pyengine.errors import InvalidValueError
from pyengine.game import Game, Node
from pyengine.notation import renlib_format as lib
from pyengine.notation.sgf_values import point_text
from pyengine.notation.source import check_encoding

_POINTS = [Move(x, y) for y in range(lib.SIDE) for x in range(lib.SIDE)]
_CODES = {point_text(move): lib.point_code(move) for move in _POINTS}
_NAMES = {code: name for name, code in _CODES.items()}

# A node, or None for bare board text; its point; its board text; and HAS_SIBLING or 0.
_Entry = tuple[Node | None, int, str, int]


def renlib_bytes(game: Game, encoding: str | None = None) -> bytes:
    """The text is in `encoding`, or else in that of the library that was read, or in UTF-8."""
    extras = game.root.properties.get(lib.EXTRAS, [])
    kept = (each.removeprefix(lib.ENCODING) for each in extras if each.startswith(lib.ENCODING))
    check_encoding(encoding := encoding or next(kept, "utf-8"))
    first = _entries(game.root)
    # As RenLib does, leave out a root that says nothing and only leads to the centre. But not
    # before a pass: RenLib takes the first node without a point for the root, wherever it is.
    silent = not game.root.comment and lib.START not in extras
    bare = silent and [entry[1] for entry in first] == [lib.CENTRE]
    bare = bare and not any(node.is_pass for node in game.root.walk())
    pending: list[_Entry] = first if bare else [(game.root, 0, "", 0)]
    body, version = bytearray(), (3, 0) if bare else lib.NEWEST_VERSION
    while pending:
        node, point, label, flags = pending.pop()
        following = _entries(node) if node else []
        pending += following
        if node is None or not point:
            version = lib.NEWEST_VERSION
        body += _node_bytes(node, point, label, flags | lib.IS_LEAF * (not following), encoding)
    return (lib.MAGIC + bytes(version)).ljust(lib.HEADER_BYTES, b"\xff") + body


def _entries(node: Node) -> list[_Entry]:
    """What follows a node, last first: its children, and board text on the other points."""
    labels: dict[int, str] = {}
    for value in node.properties.get("LB", ()):
        name, _, text = value.partition(":")
        if text and (code := _CODES.get(name.strip().lower())):
            labels.setdefault(code, text)
    entries: list[_Entry] = []
    for child in node.children:
        code = lib.point_code(child.move)
        entries.append((child, code, labels.pop(code, ""), lib.HAS_SIBLING))
    entries += [(None, code, text, lib.HAS_SIBLING) for code, text in labels.items()]
    if entries:
        entries[-1] = (*entries[-1][:3], 0)
    return entries[::-1]


def _node_bytes(node: Node | None, point: int, label: str, flags: int, encoding: str) -> bytes:
    texts = []
    if node is None:
        flags |= lib.IS_NO_MOVE
    elif node.comment or node.properties:
        extras = node.properties.get(lib.EXTRAS, ())
        flags |= lib.IS_START * (lib.START in extras)
        flags |= lib.IS_MARKED * (_NAMES.get(point) in node.properties.get("MA", ()))
        if node.comment:
            flags |= lib.HAS_COMMENT
            texts.append(_comment(node.comment, lib.UNTITLED in extras))
    if label:
        return bytes([point, flags | lib.HAS_EXTENSION, 0, 1, *_encoded([*texts, label], encoding)])
    return bytes([point, flags, *_encoded(texts, encoding)])


def _comment(text: str, untitled: bool) -> str:
    text = text.replace(lib.TITLE_END, " ").replace("\r\n", "\n")
    title, _, body = text.partition("\n")
    if untitled or not title or text == title + "\n":
        title, body = "", text
    return title + (lib.TITLE_END + body.replace("\n", "\r\n")) * bool(body)


def _encoded(texts: list[str], encoding: str) -> Iterator[int]:
    for text in texts:
        try:
            # U+FFFD stands for a byte that could not be read: write such a byte again.
            damage = "\ufffd".encode(encoding, "ignore") or b"\xff"
            parts = text.replace("\0", " ").split("\ufffd")
            data = damage.join([part.encode(encoding) for part in parts])
        except UnicodeEncodeError as error:
            letter = shown(error.object[error.start])
            raise InvalidValueError(
                f"{encoding} has no {letter}, as in {shown(text)}: name another encoding"
            ) from None
        if 0 in data:
            raise InvalidValueError(f"a RenLib library cannot hold text in {encoding}")
        yield from data + bytes(2 - len(data) % 2)
