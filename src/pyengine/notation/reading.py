# BRIDGE: use pyengine.formats
from pyengine.formats.files import _as_format as as_format
from pyengine.formats.files import _read as read_as

__all__ = ["as_format", "read_as"]
