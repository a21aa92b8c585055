"""BRIDGE: use pyengine.engine.params."""

from pyengine.engine.params import native_settings

__all__ = ["native_settings"]
