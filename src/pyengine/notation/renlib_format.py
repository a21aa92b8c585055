"""RenLib's libraries: the layout of a .lib file, and where a game's tree keeps what it says.

After a header of 20 bytes come the nodes, each line to its end before the next variation:

    point  flags  [extension word]  [comment]  [board text]

A point is `16 * row + column + 1`, or 0 for the root or a pass. A text ends with a zero byte, and
with a second one if that makes its length even. There is no count and no end mark.
"""

from __future__ import annotations

from pyengine.board import Move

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
