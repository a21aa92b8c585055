"""Between the routes' JSON and the library's objects."""

from __future__ import annotations

from collections.abc import Iterable

import pyengine as pe
from pyengine._util.checks import shown
from pyengine.review.words import moves_to_win
from pyengine.web import schema

_COLORS = {"black": pe.Color.BLACK, "white": pe.Color.WHITE}
_HEADERS = ("black_name", "white_name", "event", "date")


def to_board(record: schema.Game, setup: schema.Setup, moves: list[str]) -> pe.Board:
    """A board with the game's size and rule."""
    return pe.Board.setup(
        setup.black,
        setup.white,
        _COLORS[setup.turn],
        size=(record.width, record.height),
        connect=record.connect,
        rule=record.rule,
        moves=moves,
    )


def to_game(record: schema.Game) -> pe.Game:
    """The game, with every move checked. It stands at its last move."""
    board = to_board(record, record.setup, record.moves)
    game = pe.Game(board, **{name: getattr(record, name) for name in _HEADERS})
    nodes = {str(ply): node for ply, node in enumerate([game.root, *game.mainline()])}
    for ply, comment in record.comments.items():
        if ply not in nodes:
            raise pe.InvalidValueError(f"there is no move {shown(ply)} to comment on")
        nodes[ply].comment = comment
    if record.ending is not None:
        ended = to_outcome(record.ending)
        game.finish(ended.winner, ended.termination)
    return game


def to_outcome(ending: schema.Ending) -> pe.Outcome:
    if ending.winner is None and ending.termination != "recorded":
        raise pe.InvalidValueError(f"a game that ends by {ending.termination} needs a winner")
    winner = None if ending.winner is None else _COLORS[ending.winner]
    return pe.Outcome(winner, pe.Termination(ending.termination))


def to_searchable_board(record: schema.Game) -> pe.Board:
    """The position of a game that must not be over."""
    game = to_game(record)
    if (outcome := game.outcome()) is not None:
        raise pe.GameOverError(f"the game is over: {outcome}")
    return game.board


def from_start(game: pe.Game) -> schema.Game:
    """A game without its moves."""
    start = game.board.root()
    return schema.Game(
        width=start.width,
        height=start.height,
        connect=start.connect,
        rule=str(start.rule),
        setup=from_setup(start),
        **{name: getattr(game, name) for name in _HEADERS},
    )


def from_setup(board: pe.Board) -> schema.Setup:
    return schema.Setup(
        black=names_of(board.stones(pe.Color.BLACK)),
        white=names_of(board.stones(pe.Color.WHITE)),
        turn=side_of(board.turn),
    )


def from_game(game: pe.Game) -> schema.Game:
    """The main line of a game."""
    record, nodes = from_start(game), [game.root, *game.mainline()]
    record.moves = [str(node.move) for node in nodes[1:]]
    record.comments = {str(ply): node.comment for ply, node in enumerate(nodes) if node.comment}
    # A result that the board shows needs no telling, whatever else the file says of it.
    if nodes[-1].ending is not None and not game.board_at(nodes[-1]).is_game_over():
        record.ending = from_ending(nodes[-1].ending)
    return record


def from_ending(ending: pe.Outcome) -> schema.Ending:
    return schema.Ending.model_validate(_result(ending))


def from_position(game: pe.Game, region: list[pe.Move]) -> schema.Position:
    board, outcome = game.board, None
    if (ended := game.outcome()) is not None:
        line = names_of(ended.winning_line)
        outcome = schema.Outcome.model_validate({**_result(ended), "winning_line": line})
    return schema.Position(
        black=names_of(board.stones(pe.Color.BLACK)),
        white=names_of(board.stones(pe.Color.WHITE)),
        turn=side_of(board.turn),
        forbidden=[] if outcome else names_of(board.forbidden_moves),
        region=[] if outcome else names_of(region),
        outcome=outcome,
    )


def from_result(result: pe.Result) -> schema.Report:
    return schema.Report(
        **dict(_line(result)),
        depth=result.depth,
        nodes=result.nodes,
        time=result.time,
        stopped_by=None if result.stopped_by is None else str(result.stopped_by),
        lines=[_line(line) for line in result.lines[: schema.MAX_LINES]],
    )


def outlook_of(score: pe.Score) -> schema.Outlook:
    black, plies = score.pov(pe.Color.BLACK), score.mate_plies
    return schema.Outlook(
        chance=black.win_probability,
        winner=None if plies is None else "black" if black > 0 else "white",
        moves=None if plies is None else moves_to_win(plies),
    )


def _line(line: pe.Line | pe.Result) -> schema.Line:
    return schema.Line(
        move=str(line.move),
        score=line.score.value,
        mate_plies=line.score.mate_plies,
        win_probability=line.score.win_probability,
        pv=names_of(line.pv),
    )


def _result(outcome: pe.Outcome) -> dict[str, str | None]:
    winner = None if outcome.winner is None else side_of(outcome.winner)
    return {"winner": winner, "termination": str(outcome.termination)}


def side_of(color: pe.Color) -> schema.Side:
    return "black" if color is pe.Color.BLACK else "white"


def names_of(moves: Iterable[pe.Move]) -> list[str]:
    return [str(move) for move in moves]
