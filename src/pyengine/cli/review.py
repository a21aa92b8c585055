"""The command `review`, and a review as text, which the game in the terminal shows too."""

# ruff: noqa: B008 (an option is declared as its parameter's default)
from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pyengine as pe
from pyengine import jsonable
from pyengine import review as reviews
from pyengine._util.checks import import_extra, short_repr
from pyengine.board import move_text
from pyengine.cli import files, note, options, print_json, printable, say
from pyengine.cli.options import argument, group, option
from pyengine.jsonable import reworded
from pyengine.review import SECONDS, Judgement, Names, Review, ReviewedMove, score_words

_FAULTS = {
    Judgement.INACCURACY: "inaccuracies",
    Judgement.MISTAKE: "mistakes",
    Judgement.BLUNDER: "blunders",
    Judgement.MISSED_WIN: "missed wins",
}
_LINE_PLIES = 6  # what fits in 80 columns


def review(
    position: tuple[str, ...] = argument(
        "FILE... | MOVES", "Game files, or moves such as 'h8 i9'."
    ),
    side: str = option("--side SIDE", "Whose chances to show: black or white.", "black"),
    opening: int | None = option(
        "--opening N", "Do not judge the first N moves: an agreed opening.", min=0
    ),
    out: Path | None = option("--out FILE", "Write the annotated games: .sgf or .lib."),
    plot: Path | None = option("--plot FILE", "Draw Black's chances over the game."),
    reader: files.Reader = group(files.Reader),
    total_time: float | None = options.limit_option(
        "--total-time SECONDS", f"For each whole game; {SECONDS:g} by default."
    ),
    limit: pe.Limit | None = group(options.limit),
    make_engine: Callable[..., pe.Engine] = group(options.engine_maker),
    json: bool = options.JSON,
) -> None:
    """Judge each move of a game, and find the one that lost it."""
    if (color := options.SIDES.get(side.lower())) is None:
        raise pe.InvalidValueError(f"--side must be black or white, not {short_repr(side)}")
    if total_time is not None and limit is not None:
        raise pe.InvalidValueError("--total-time does not go with --time, --depth or --nodes")
    if total_time is not None and not total_time > 0:
        raise pe.InvalidValueError(f"--total-time must be above zero, not {total_time:g}")
    games = [(word,) for word in position] if all(map(files.game_file, position)) else [position]
    sources = [reader.read(words) for words in games]
    table = functools.partial(_show_table, side=color, headed=len(sources) > 1)
    settings = {"limit": limit, "seconds": total_time or SECONDS, "opening": opening}
    with make_engine() as engine:
        review_games(sources, engine, show_json if json else table, out, plot, **settings)


def review_games(
    sources: Sequence[files.Source],
    engine: pe.Engine,
    show: Callable[[files.Source, Review], None],
    out: Path | None,
    plot: Path | None,
    **settings: Any,
) -> None:
    """Review, save and show each game, but first refuse what would fail only after the wait."""
    for source in sources:
        if not source.game.mainline():
            place = f" in {source.path}" if source.path else ""
            raise pe.InvalidValueError(f"there are no moves to review{place}")
    if plot is not None:
        _check_plot(plot, sources, out)
    file = None if out is None else _notes_file(out, sources)
    for source in sources:
        source.announce()
        engine.new_game()  # so that a review does not depend on the files before it
        done = reviews.review(game := source.named(), engine, **settings)
        try:
            show(source, done)
        finally:  # even if nobody reads the output any more
            if file is not None:
                notes = reviews.annotated(game, done)
                file.put(file.place_of(source), files.turned(notes) if source.flip else notes)
                for text in file.write(is_last=source is sources[-1]):
                    note(text)
            if plot is not None:
                reviews.plot(done, plot)


def _check_plot(plot: Path, sources: Sequence[files.Source], out: Path | None) -> None:
    if len(sources) > 1:
        raise pe.InvalidValueError("--plot draws one game, and several were given")
    canvas = import_extra("matplotlib.backend_bases", "plot").FigureCanvasBase
    suffixes = [f".{name}" for name in canvas.get_supported_filetypes()]
    if plot.suffix and plot.suffix.lower() not in suffixes:
        raise pe.InvalidValueError(f"cannot write {plot}: a plot is a .png, .svg or .pdf file")
    files.check_output(plot, suffixes, reads=[sources[0].path, out])


def _notes_file(out: Path, sources: Sequence[files.Source]) -> files.GameFile:
    """Only SGF and RenLib hold comments and variations."""
    files.check_output(out, [".sgf"] if len(sources) > 1 else [".sgf", ".lib"])
    file = files.GameFile(out, sources, overwrite=True)
    for text in file.check(sources[0].game):
        note(text)
    return file


def show_json(source: files.Source, done: Review) -> None:
    print_json({"file": source.path, **jsonable.review(done)})


def show_comments(_: files.Source, done: Review) -> None:
    """The plain line for each move that `analyse --review` prints."""
    for each in done:
        print(f"{each.number:3}. {each.move or 'pass'!s:4} {each.comment()}")


def _show_table(source: files.Source, done: Review, side: pe.Color, headed: bool) -> None:
    game, names = source.game, jsonable.names_on(source.game.board)
    if headed:
        print(f"\n== {printable(str(source.path))} ==")
    players = zip(pe.Color, (game.black_name, game.white_name), strict=True)
    if title := "   ".join(f"{names[color]}: {printable(name)}" for color, name in players if name):
        say(title)
    depth = f" Reviewed at depth {done.depth}." if done.depth else ""
    print_review(done, side, names, ending(done.outcome, names) + depth)


def print_review(done: Review, side: pe.Color, names: Names, *result: str) -> None:
    """A row for each move, the reason for each better one, any `result`, and the verdict."""
    print(*_rows(done, side, names), "", sep="\n")
    for each in done.played:
        if each.reason:
            say(f"Instead of {each}, {each.best.move} {reworded(each.reason, names)}.")
    say("\n".join([*result, *verdict(done, side, names)]))


def _rows(done: Review, side: pe.Color, names: Names) -> list[str]:
    """A heading, and a row for each move. Every percentage is for `side`."""

    def chances(score: pe.Score) -> str:
        words = score_words(score, side, names)
        return words.split()[-1].rjust(3) if score.mate_plies is None else words

    cells = [("  Move", "By", f"{names[side]}'s chances", "Judgement", "Better")]
    for each in done.played:
        cells.append(
            (
                f"{each.number:3}. {each.move or 'pass'}{each.judgement.mark}",
                names[each.color],
                chances(each.after),
                judgement(done, each),
                move_text(each.better[:_LINE_PLIES]),
            )
        )
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def judgement(done: Review, move: ReviewedMove) -> str:
    if move.in_opening:
        return "opening"
    return "foul" if move is done.foul else str(move.judgement)


def verdict(done: Review, side: pe.Color, names: Names) -> list[str]:
    """Sentences: each side's accuracy and errors, the turning point, and any foul."""
    sides = []
    for color in pe.Color:
        if (accuracy := done.accuracy(color)) is not None:
            counts = done.judgements(color)
            faults = [
                f", {counts[fault]} {fault if counts[fault] == 1 else plural}"
                for fault, plural in _FAULTS.items()
                if counts[fault]
            ]
            sides.append(f"{names[color]}: accuracy {accuracy:.0f}%{''.join(faults)}.")
    return [*sides, *done.summary(side, names)]


def ending(outcome: pe.Outcome | None, names: Names) -> str:
    """The result, as a sentence."""
    return reworded(f"{outcome}.", names) if outcome else "The game is unfinished."
