"""The engine, its limits and parameters, and its results.

The modules that are not imported here are loaded on first use, to keep `import pyengine` quick.
"""

from pyengine.engine.engine import MAX_LEVEL as MAX_LEVEL
from pyengine.engine.engine import MAX_THREADS as MAX_THREADS
from pyengine.engine.engine import Engine as Engine
from pyengine.engine.engine import evaluate_many as evaluate_many
from pyengine.engine.params import Params as Params
from pyengine.engine.params import Tunable as Tunable
from pyengine.engine.params import native_settings as native_settings
from pyengine.engine.params import tunables as tunables
from pyengine.engine.search import MATE as MATE
from pyengine.engine.search import POINTS_PER_LOGIT as POINTS_PER_LOGIT
from pyengine.engine.search import Limit as Limit
from pyengine.engine.search import Line as Line
from pyengine.engine.search import Player as Player
from pyengine.engine.search import Progress as Progress
from pyengine.engine.search import Result as Result
from pyengine.engine.search import Score as Score
from pyengine.engine.search import StoppedBy as StoppedBy
from pyengine.engine.search import StopToken as StopToken
from pyengine.engine.search import require_limit as require_limit
from pyengine.engine.search import seconds_for as seconds_for
from pyengine.engine.search import wait_for_task as wait_for_task
