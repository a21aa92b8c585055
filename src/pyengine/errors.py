"""The errors that pyengine raises."""


class Error(Exception):
    """The base of every pyengine error."""


class InvalidValueError(Error, ValueError):
    """A value is out of range, or is not one of the choices."""


class InvalidMoveError(Error, ValueError):
    """Something that should be a move cannot be read as one."""


class IllegalMoveError(Error, ValueError):
    """A move is occupied, off the board, forbidden, or comes after the end of the game."""


class NoMoveError(Error, IndexError):
    """There is no move to look at or take back."""


class GameOverError(Error, ValueError):
    """A finished game was searched or continued."""


class FormatError(Error, ValueError):
    """A file or text is not in the format that it should be in."""


class ProofError(FormatError):
    """A certificate is damaged, or does not prove what it claims."""


class EngineBusyError(Error, RuntimeError):
    """The engine is still searching."""


class EngineClosedError(Error, RuntimeError):
    """The engine was closed, or its search was left behind in the parent of a forked process."""


class MissingExtraError(Error, ImportError):
    """A feature needs an optional package that is not installed."""


class PlayerError(Error, RuntimeError):
    """A player written in Python could not be loaded, raised, or answered with no move."""
