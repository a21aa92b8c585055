"""The JSON of the routes. Its names are a promise to users: add to them, but never change them."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from pyengine._util.checks import shown
from pyengine.board import MAX_SIDE, MIN_SIDE

MAX_LINES = 20
MIN_CONNECT, MAX_CONNECT = 3, 6
_MAX_POINTS = MAX_SIDE * MAX_SIDE

Side = Literal["black", "white"]
Length = Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]
Points = Annotated[list[str], Field(max_length=_MAX_POINTS)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Input(BaseModel):
    """Refuses what it does not know, so that a misspelt field is never silently ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _stop_at_unknown_field(cls, given: Any) -> Any:
        # Left to itself, pydantic builds an error for each, and a request has room for 400,000.
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                known = ", ".join(cls.model_fields)
                raise ValueError(f"unknown field {shown(name)}: choose from {known}")
        return given


class Setup(Input):
    """The stones on the board before the first move, and who makes that move."""

    black: Points = []
    white: Points = []
    turn: Side = "black"


class Ending(Input):
    """An end that the board does not show. No winner is a draw."""

    winner: Side | None
    termination: Literal["resignation", "time", "forfeit", "recorded"]


class Game(Input):
    """A game. The position meant is the one after its last move. `a1` is at the top left."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"moves": ["h8", "i9"]}]})

    width: Length = 18
    height: Length = 18
    connect: int = Field(
        default=5, ge=MIN_CONNECT, le=MAX_CONNECT, description="How many in a row win."
    )
    rule: str = Field(default="freestyle", description="freestyle, standard or renju.")
    setup: Setup = Setup()
    moves: Points = []
    ending: Ending | None = None
    black_name: str = ""
    white_name: str = ""
    event: str = ""
    date: str = ""
    comments: dict[str, str] = Field(
        default={}, description='By move number; "0" is about the game.'
    )

    @field_validator("comments", mode="before")
    @classmethod
    def _stop_at_too_many(cls, given: Any) -> Any:
        if isinstance(given, dict) and len(given) > _MAX_POINTS + 1:
            raise ValueError("there are more comments than a game can have moves")
        return given


class PlayRequest(Input):
    game: Game = Game()
    player: str = Field(default="engine", description="One of the players in /api/info.")
    level: int | None = Field(
        default=None, description="From 1 to the player's `levels`, the default."
    )
    time: Seconds | None = Field(
        default=None,
        description="At most this long: 1 s by default, but with depth or nodes the longest.",
    )
    depth: int | None = Field(default=None, ge=1, description="Search at most this many plies.")
    nodes: int | None = Field(default=None, ge=1, description="Search at most this many nodes.")
    seed: int | None = Field(
        default=None, description="The same seed gives the same move, unless time ends the search."
    )


class Swap2Request(Input):
    game: Game = Field(default=Game(), description="With 0, 3 or 5 moves.")
    time: Seconds | None = Field(default=None, description="At most this long; 1 s by default.")


class AnalyseRequest(Input):
    model_config = ConfigDict(json_schema_extra={"examples": [{"game": {}, "depth": 4}]})

    game: Game = Game()
    lines: int = Field(
        default=1, ge=1, le=MAX_LINES, description="How many of the best moves to score."
    )
    time: Seconds | None = Field(
        default=None, description="By default, the longest that is allowed."
    )
    depth: int | None = Field(default=None, ge=1, description="Stop at this many plies.")


class Outcome(BaseModel):
    winner: Side | None
    termination: str
    winning_line: list[str]


class Position(BaseModel):
    """What is on the board, and what the rules make of it."""

    black: list[str]
    white: list[str]
    turn: Side
    forbidden: list[str] = Field(description="What renju forbids to the side to move.")
    region: list[str] = Field(description="The moves that the crop leaves to the search.")
    outcome: Outcome | None


class Line(BaseModel):
    """A move, and its score for the side to move."""

    move: str
    score: int
    mate_plies: int | None = Field(description="3: wins with its second move. -2: loses at once.")
    win_probability: float = Field(description="A draw counts as half a win.")
    pv: list[str]


class Report(Line):
    """The best move, and the search behind it."""

    depth: int
    nodes: int
    time: float
    stopped_by: str | None = Field(description="Null while an analysis goes on.")
    lines: list[Line] = Field(description="Best first.")


class Outlook(BaseModel):
    """A score, always from Black's side."""

    chance: float = Field(description="Black's win probability. A draw counts as half a win.")
    winner: Side | None = Field(description="The side with a forced win, if any.")
    moves: int | None = Field(description="How many moves of its own the winner needs.")


class Swap2Choice(BaseModel):
    moves: list[str] = Field(description="The stones that it sets, or its first move as White.")
    side: Side | None = Field(description="The colour that it takes. Null leaves the choice.")


class Player(BaseModel):
    name: str
    title: str
    description: str
    levels: int | None = Field(default=None, description="Its highest level, if it has levels.")
    tictactoe_only: bool = False


class Limits(BaseModel):
    side: tuple[int, int] = (MIN_SIDE, MAX_SIDE)
    connect: tuple[int, int] = (MIN_CONNECT, MAX_CONNECT)
    lines: int = MAX_LINES
    time: float
    searches: int
    threads: int
    hash_mb: int
    request_bytes: int
    file_bytes: int = Field(description="The largest file that /api/import takes.")


class Info(BaseModel):
    version: str
    rules: list[str]
    players: list[Player]
    limits: Limits


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str
