"""Between the routes' JSON and the library's objects."""

from __future__ import annotations

from collections.abc import Iterable

import pyengine as pe
from pyengine._util.checks import shown
from pyengine.web import schema

_COLORS = {"black": pe.Color.BLACK, "white": pe.Color.WHITE}
_HEADERS = ("black_name", "white_name", "event", "date")


def to_game(record: schema.Game) -> pe.Game:
    """The game, with every move checked. It stands at its last move."""
    board = pe.Board.setup(
        record.setup.black,
        record.setup.white,
        _COLORS[record.setup.turn],
        size=(record.width, record.height),
        connect=record.connect,
        rule=record.rule,
        moves=record.moves,
    )
    game = pe.Game(board, **{name: getattr(record, name) for name in _HEADERS})
    nodes = {str(ply): node for ply, node in enumerate([game.root, *game.mainline()])}
    for ply, comment in record.comments.items():
        if ply not in nodes:
            raise pe.InvalidValueError(f"there is no move {shown(ply)} to comment on")
        nodes[ply].comment = comment
    if (ending := record.ending) is not None:
        winner = None if ending.winner is None else _COLORS[ending.winner]
        game.finish(winner, pe.Termination(ending.termination))
    return game


def to_searchable_board(record: schema.Game) -> pe.Board:
    """The position of a game that must not be over."""
    game = to_game(record)
    if (outcome := game.outcome()) is not None:
        raise pe.GameOverError(f"the game is over: {outcome}")
    return game.board


def from_game(game: pe.Game) -> schema.ImportedGame:
    """The main line of a game."""
    start, nodes = game.board.root(), [game.root, *game.mainline()]
    # A result that the board shows needs no telling, whatever else the file says of it.
    ended = None if game.board_at(nodes[-1]).is_game_over() else nodes[-1].ending
    record = schema.Game(
        width=start.width,
        height=start.height,
        connect=start.connect,
        rule=str(start.rule),
        setup=schema.Setup(
            black=_names(start.stones(pe.Color.BLACK)),
            white=_names(start.stones(pe.Color.WHITE)),
            turn=_side(start.turn),
        ),
        moves=[str(node.move) for node in nodes[1:]],
        ending=None if ended is None else schema.Ending.model_validate(_result(ended)),
        comments={str(ply): node.comment for ply, node in enumerate(nodes) if node.comment},
        **{name: getattr(game, name) for name in _HEADERS},
    )
    varied = any(len(node.children) > 1 for node in nodes)
    return schema.ImportedGame(game=record, has_variations=varied)


def from_position(game: pe.Game, region: list[pe.Move]) -> schema.Position:
    board, outcome = game.board, None
    if (ended := game.outcome()) is not None:
        line = _names(ended.winning_line)
        outcome = schema.Outcome.model_validate({**_result(ended), "winning_line": line})
    return schema.Position(
        black=_names(board.stones(pe.Color.BLACK)),
        white=_names(board.stones(pe.Color.WHITE)),
        turn=_side(board.turn),
        forbidden=[] if outcome else _names(board.forbidden_moves),
        region=[] if outcome else _names(region),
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


def _line(line: pe.Line | pe.Result) -> schema.Line:
    return schema.Line(
        move=str(line.move),
        score=line.score.value,
        mate_plies=line.score.mate_plies,
        win_probability=line.score.win_probability,
        pv=_names(line.pv),
    )


def _result(outcome: pe.Outcome) -> dict[str, str | None]:
    winner = None if outcome.winner is None else _side(outcome.winner)
    return {"winner": winner, "termination": str(outcome.termination)}


def _side(color: pe.Color) -> schema.Side:
    return "black" if color is pe.Color.BLACK else "white"


def _names(moves: Iterable[pe.Move]) -> list[str]:
    return [str(move) for move in moves]
