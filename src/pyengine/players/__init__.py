"""Players by name, as descriptions that can be saved or sent to a worker."""

from pyengine.players.entrants import BrainEntrant, ClassicEntrant, EngineEntrant, Entrant
from pyengine.players.kinds import KINDS, ON_THE_PAGE, Kind
from pyengine.players.parsing import parse_entrant
from pyengine.players.python import PythonEntrant

__all__ = [
    "KINDS",
    "ON_THE_PAGE",
    "BrainEntrant",
    "ClassicEntrant",
    "EngineEntrant",
    "Entrant",
    "Kind",
    "PythonEntrant",
    "parse_entrant",
]
