# BRIDGE: use pyengine.formats
from pyengine.formats.files import _contents as game_bytes
from pyengine.formats.files import format_for

__all__ = ["format_for", "game_bytes"]
