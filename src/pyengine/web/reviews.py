"""The library's review of a game, as a stream of progress."""

from __future__ import annotations

import threading
from collections.abc import AsyncGenerator

import anyio

import pyengine as pe
from pyengine import review as library
from pyengine import tictactoe
from pyengine.web import study_schema as schema
from pyengine.web.searches import Engines
from pyengine.web.translate import names_of, outlook_of

_PROGRESS_SECONDS = 0.1


async def review(
    engines: Engines, game: pe.Game, seconds: float
) -> AsyncGenerator[schema.ReviewProgress]:
    """The share done so far, with each deeper review as it is finished."""
    if not game.mainline():
        raise pe.InvalidValueError("the game has no move to review")
    cancel = threading.Event()
    latest: tuple[float, library.Review | None] = (0.0, None)

    def note(share: float, whole: library.Review | None) -> None:
        nonlocal latest
        latest = (share, whole)

    def work(engine: pe.Engine) -> library.Review:
        return library.review(game, engine, seconds=seconds, progress=note, cancel=cancel)

    async with engines.long_search():
        job = await engines.started(engines.pool.submit(work, cancel.set))
        try:
            sent = None
            while not job.done():
                share, whole = latest
                news = None if whole is None or whole is sent else _from_review(whole, game)
                yield schema.ReviewProgress(progress=min(share, 0.99), review=news)
                sent = whole
                await anyio.sleep(_PROGRESS_SECONDS)
        finally:
            job.cancel()
    yield schema.ReviewProgress(progress=1.0, review=_from_review(job.result(), game))


def _from_review(whole: library.Review, game: pe.Game) -> schema.Review:
    board, point = game.board, whole.turning_point
    is_tictactoe = (board.width, board.height, board.connect) == (3, 3, 3)
    return schema.Review(
        depth=whole.depth,
        start=outlook_of(whole.scores[0]),
        moves=[_from_move(each) for each in whole.played],
        accuracy=schema.Accuracy(
            black=whole.accuracy(pe.Color.BLACK), white=whole.accuracy(pe.Color.WHITE)
        ),
        turning_point=None if point is None else point.number,
        summary=whole.summary(names=tictactoe.MARKS) if is_tictactoe else whole.summary(),
    )


def _from_move(move: library.ReviewedMove) -> schema.ReviewedMove:
    return schema.ReviewedMove(
        move=str(move.move),
        judgement=str(move.judgement),
        in_opening=move.in_opening,
        outlook=outlook_of(move.after),
        better=names_of(move.better),
        better_outlook=outlook_of(move.best.score),
    )
