"""The JSON of the routes for study: trees, files, reviews and proofs. See `schema` for the rest."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, with_config
from typing_extensions import TypedDict

from pyengine.web.schema import Ending, Game, Input, Outlook, Seconds, Setup, Side

MAX_NODES = 1_000_000

_Time = Annotated[float, Field(ge=0, allow_inf_nan=False)]


@with_config(ConfigDict(extra="forbid", strict=True))
class Note(TypedDict, total=False):
    """What is said about a node. The fields are those of the library's Node."""

    comment: str
    ending: Ending | None
    reason: str
    closed: Annotated[bool, Field(description="The line stops here: all children are variations.")]
    forbidden: Annotated[bool, Field(description="The move is a renju foul, and ends its line.")]
    time: _Time
    time_left: _Time
    properties: Annotated[dict[str, list[str]], Field(description="Other SGF properties.")]


class Tree(Input):
    """Moves with their variations. Node 0 is the start, and node n has the nth move. A node's
    parent comes before it, and its first child continues its line. A file may have the move
    `pass`: such a line is kept for the file, but cannot be played."""

    moves: list[str] = Field(default=[], max_length=MAX_NODES, fail_fast=True)
    parents: list[int] = Field(
        default=[], max_length=MAX_NODES, fail_fast=True, description="One for each move."
    )
    notes: dict[str, Note] = Field(default={}, description="By the number of the node.")


class Prelude(Input):
    """If a game goes on after a pass, it starts there, from set-up stones. This came before."""

    setup: Setup
    tree: Tree = Field(description="One line, which ends with the pass.")


class WholeGame(Game):
    """A game that may have variations. A `tree` takes the place of moves, comments and ending."""

    tree: Tree | None = None
    prelude: Prelude | None = None


class ImportedGame(BaseModel):
    game: WholeGame = Field(description="The main line, or with `tree` all of it.")
    has_variations: bool = Field(description="Did the file have other lines as well?")
    length: int = Field(description="The moves of the main line.")
    unstated: list[Literal["size", "rule"]] = Field(description="What the file does not say.")
    warnings: list[str] = Field(description="What could not be read, or had to be guessed.")


class Imported(BaseModel):
    games: list[ImportedGame]
    more: bool = Field(description="Does the file go on after these games?")
    skipped: list[str] = Field(description="For each game that could not be read, the cause.")


class ReviewRequest(Input):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"game": {"moves": ["h8", "a1", "i9"]}, "time": 1}]}
    )

    game: WholeGame
    time: Seconds | None = Field(default=None, description="For the whole game; 8 s by default.")


class ReviewedMove(BaseModel):
    move: str
    judgement: str = Field(description="best, good, inaccuracy, mistake, blunder or missed win.")
    in_opening: bool = Field(description="One of Swap2's stones, which are not judged.")
    outlook: Outlook = Field(description="After the move.")
    better: list[str] = Field(description="For an inaccuracy or worse, the line to play instead.")
    better_outlook: Outlook = Field(description="Before the move, with the best play.")


class Accuracy(BaseModel):
    """From 0 to 100. Null for a side that made no move."""

    black: float | None
    white: float | None


class Review(BaseModel):
    """The main line, with every position searched to one depth."""

    depth: int | None
    start: Outlook = Field(description="Before the first move.")
    moves: list[ReviewedMove] = Field(description="A foul that ended the game is the last.")
    accuracy: Accuracy
    turning_point: int | None = Field(description="The number of a move, from 1.")
    summary: list[str] = Field(description="Sentences on the turning point, and on any foul.")


class ReviewProgress(BaseModel):
    progress: float = Field(description="From 0 to 1. Only the last line has 1, and a review.")
    review: Review | None = Field(description="Null unless a deeper one has just been finished.")


class SolveRequest(Input):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"game": {"width": 4, "height": 4, "connect": 3}}]}
    )

    game: Game = Game()
    time: Seconds | None = Field(default=None, description="At most this long; 10 s by default.")


class Defence(BaseModel):
    move: str
    moves: int = Field(description="The most moves that the winner then needs.")


class Solution(BaseModel):
    """What is proved of a position."""

    verdict: str = Field(description="For the side to move: win, loss, draw or unknown.")
    winner: Side | None = None
    moves: int | None = Field(default=None, description="The most moves that the winner needs.")
    move: str | None = Field(description="The proof's move, or for the loser its longest defence.")
    pv: list[str]
    defences: list[Defence] = Field(
        default=[], description="For a loss, the longest first. Any other move loses sooner."
    )
    stopped_by: str | None = Field(default=None, description="Why there is no winner.")
