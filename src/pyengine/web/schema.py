"""The JSON of the routes. Its names are a promise to users: add to them, but never change them.

First come games, then requests, then answers. `pyengine.jsonable` writes those answers that the
commands give too.
"""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator, with_config
from typing_extensions import TypedDict

from pyengine._util.checks import short_repr
from pyengine.board import MAX_SIDE, MIN_SIDE, default_size
from pyengine.errors import InvalidValueError
from pyengine.review import Judgement

MAX_LINES = 20
MAX_NODES = 1_000_000
MIN_CONNECT, MAX_CONNECT = 3, 6
_MAX_PLIES = 2 * MAX_SIDE * MAX_SIDE  # with a pass after every stone

Side = Literal["black", "white"]
Length = Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]
Points = Annotated[list[str], Field(max_length=_MAX_PLIES)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Time = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_Point = Annotated[str, Field(pattern="^[a-z]{1,2}[0-9]{1,2}$")]


def _example(**fields: Any) -> ConfigDict:
    """The request that /docs offers to send."""
    return ConfigDict(json_schema_extra={"examples": [fields]})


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
                raise ValueError(f"unknown field {short_repr(name)}: choose from {known}")
        return given


class Setup(Input):
    """The stones on the board before the first move, and who makes that move."""

    black: Points = []
    white: Points = []
    blocked: Points = Field(default=[], description="Points that count as the edge.")
    turn: Side = "black"


class Ending(Input):
    """An end that the board does not show. No winner is a draw."""

    winner: Side | None
    termination: Literal["resignation", "time", "forfeit", "recorded"]


class Outlook(BaseModel):
    """A score as people read it."""

    chance: float = Field(ge=0, le=1, description="Black's. A draw counts as half a win.")
    winner: Side | None = Field(description="The side with a forced win, if any.")
    moves: int | None = Field(description="The most moves of its own that the winner needs.")
    text: str = Field(description='Such as "White 37%", or "Black wins within 5 moves".')


class Summary(BaseModel):
    """What a review's moves add up to."""

    accuracy: dict[Side, float | None] = Field(description="0 to 100; null if it made no move.")
    turning_point: int | None = Field(description="The number of a move, from 1.")
    summary: list[str] = Field(description="Sentences on the turning point, and on any foul.")


class Verdict(BaseModel):
    """What a review says of a move."""

    outlook: Outlook = Field(description="After the move.")
    judgement: Judgement | None = None
    in_opening: bool = Field(default=False, description="Swap2's stones are not judged.")
    advice: str = Field(default="", description="For an inaccuracy or worse, what was wrong.")
    better: list[_Point] = Field(default=[], description="And the line to play instead.")
    better_outlook: Outlook | None = Field(default=None, description="With the best play.")


class NodeReview(Verdict):
    """The root has only an outlook, and the last move that was reviewed has the summary."""

    depth: int | None = None
    summary: Summary | None = None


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
    parent comes before it, and its first child continues its line."""

    moves: list[str] = Field(default=[], max_length=MAX_NODES, fail_fast=True)
    parents: list[int] = Field(
        default=[], max_length=MAX_NODES, fail_fast=True, description="One for each move."
    )
    notes: dict[str, Note] = Field(default={}, description="By the number of the node.")
    reviews: dict[str, NodeReview] = Field(default={}, description="By the number of the node.")


class Game(Input):
    """A game. The position meant is the one after the last move of its main line. `a1` is at the
    top left, and a move may be `pass`."""

    model_config = _example(moves=["h8", "i9"])

    width: Length | None = Field(default=None, description="18 by default, and 15 in renju.")
    height: Length | None = Field(default=None, description="The same.")
    connect: int = Field(
        default=5, ge=MIN_CONNECT, le=MAX_CONNECT, description="How many in a row win."
    )
    rule: str = Field(default="freestyle", description="One of the rules in /api/info.")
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
    tree: Tree | None = Field(
        default=None, description="For variations. It replaces moves, comments and ending."
    )

    @field_validator("comments", mode="before")
    @classmethod
    def _stop_at_too_many(cls, given: Any) -> Any:
        if isinstance(given, dict) and len(given) > _MAX_PLIES + 1:
            raise ValueError("there are more comments than a game can have moves")
        return given

    @property
    def size(self) -> tuple[int, int]:
        usual = default_size(self.rule)
        return self.width or usual, self.height or usual

    def as_tree(self) -> Tree:
        """`moves` and `comments` are a short way to write a tree with one line."""
        if self.tree is None:
            notes = {ply: Note(comment=text) for ply, text in self.comments.items()}
            parents = list(range(len(self.moves)))
            return Tree.model_construct(moves=self.moves, parents=parents, notes=notes, reviews={})
        if self.moves or self.comments or self.ending:
            raise InvalidValueError("a game with a tree has its moves, comments and ending in that")
        return self.tree


class SearchRequest(Input):
    model_config = _example(game={"moves": ["h8", "i9", "h10"]}, time=1)

    game: Game = Game()
    time: Seconds | None = Field(default=None, description="At most this long, in seconds.")


class PlayRequest(SearchRequest):
    player: str = Field(default="engine", description="One of the players in /api/info.")
    level: int | None = Field(
        default=None, description="From 1 to the player's `levels`, the default."
    )
    depth: int | None = Field(default=None, ge=1, description="Search at most this many plies.")
    nodes: int | None = Field(default=None, ge=1, description="Search at most this many nodes.")
    seed: int | None = Field(
        default=None, description="The same seed gives the same move, unless time ends the search."
    )
    pondered: bool = Field(default=False, description="Build on what /api/ponder found.")


class PonderRequest(SearchRequest):
    expected: str | None = Field(default=None, description="The likely move; by default, any.")


class AnalyseRequest(SearchRequest):
    lines: int = Field(default=1, ge=1, le=MAX_LINES, description="How many moves to score.")
    depth: int | None = Field(default=None, ge=1, description="Stop at this many plies.")


class PuzzleRequest(SearchRequest):
    model_config = _example(game={"width": 15, "height": 15}, moves=3)

    moves: int = Field(default=3, ge=1, le=5, description="The winner's, the last one included.")
    seed: int | None = Field(default=None, description="The same seed gives the same puzzle.")


class AttemptRequest(SearchRequest):
    model_config = _example(
        game={"moves": ["h8", "a1", "i8", "a3", "j8", "a5"]}, move="k8", moves=2
    )

    move: str
    moves: int = Field(ge=1, le=5, description="Those that are left for the win, with this one.")


class Outcome(BaseModel):
    winner: Side | None
    termination: str
    winning_line: list[str]


class Position(BaseModel):
    """What is on the board, and what the rules make of it."""

    black: list[str]
    white: list[str]
    blocked: list[str]
    turn: Side
    forbidden: list[str] = Field(description="What renju forbids to the side to move.")
    refusals: dict[str, str] = Field(description="For those and the blocked points, the reason.")
    region: list[str] = Field(description="The moves that the crop leaves to the search.")
    outcome: Outcome | None


class Scored(BaseModel):
    move: str
    score: int
    mate_plies: int | None = Field(description="3: wins with its second move. -2: loses at once.")
    win_probability: float = Field(description="A draw counts as half a win.")


class Line(Scored):
    """A move, and its score for the side to move."""

    pv: list[str]
    outlook: Outlook = Field(description="Its text gives the chance of the side to move.")


class Report(Line):
    """The best move, and the search behind it."""

    depth: int
    nodes: int
    time: float
    stopped_by: str | None = Field(description="Null while an analysis goes on.")
    lines: list[Line] = Field(description="Best first.")


class ReviewedMove(Verdict, Scored):
    """The score is for the side that made the move."""

    number: int
    color: Side
    best: Line = Field(description="The engine's choice in its place.")
    reason: str = Field(description="For an inaccuracy or worse, what that choice does.")


class Review(Summary):
    """The main line, with every position searched to one depth."""

    depth: int | None
    start: Outlook = Field(description="Before the first move.")
    moves: list[ReviewedMove] = Field(description="A foul that ended the game is the last.")
    foul: ReviewedMove | None


class ReviewProgress(BaseModel):
    progress: float = Field(description="From 0 to 1. Only the last line has 1, and a review.")
    review: Review | None = Field(description="Null unless a deeper one has just been finished.")


class Defence(BaseModel):
    move: str
    moves: int = Field(description="The most moves that the winner then needs.")


class Solution(BaseModel):
    """What is proved of a position."""

    verdict: str = Field(description="For the side to move: win, loss, draw or unknown.")
    winner: Side | None
    moves: int | None = Field(description="The most moves that the winner needs.")
    plies: int | None = Field(description="The same, counting both sides' moves.")
    text: str = Field(description='Such as "Black wins within 5 moves"; empty with no winner.')
    move: str | None = Field(description="The proof's move, or for the loser its longest defence.")
    pv: list[str]
    defences: list[Defence] = Field(description="For a loss, the longest first.")
    nodes: int
    time: float
    stopped_by: str | None


class ImportedGame(BaseModel):
    game: Game = Field(description="The main line, or with `tree` all of it.")
    has_variations: bool = Field(description="Did the file have other lines as well?")
    length: int = Field(description="The moves of the main line.")
    unstated: list[Literal["size", "rule"]] = Field(description="What the file does not say.")
    assumed: str = Field(description="What was assumed in its place, in words.")
    warnings: list[str] = Field(description="What could not be read, or had to be guessed.")


class Imported(BaseModel):
    games: list[ImportedGame]
    more: bool = Field(description="Does the file go on after these games?")
    skipped: list[str] = Field(description="For each game that could not be read, the cause.")


class Swap2Choice(BaseModel):
    moves: list[str] = Field(description="The stones that it sets, or its first move as White.")
    side: Side | None = Field(description="The colour that it takes. Null leaves the choice.")


class Threat(BaseModel):
    kind: str = Field(description="open four, four or open three.")
    stones: list[str]


class Hint(BaseModel):
    move: str
    reason: str = Field(description='What it does, such as "blocks an open three".')
    threats: list[Threat] = Field(description="Those that it answers, the gravest first.")


class Puzzle(BaseModel):
    moves: list[str] = Field(description="Those that lead to it, from the game of the request.")
    solution: list[str] = Field(description="Against the longest defence.")


class Attempt(BaseModel):
    is_right: bool = Field(description="Does the move win in time?")
    reason: str = Field(description="What it does.")
    solution: list[str] = Field(description="If it is right: the longest defence, and the rest.")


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
    sizes: dict[str, int] = Field(description="Each rule's usual board.")
    players: list[Player]
    swap2: list[dict[str, Any]] = Field(description="What can be done, by the number of stones.")
    backups: bool = Field(description="Does it keep copies of the page's games?")
    limits: Limits


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str
