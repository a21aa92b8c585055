"""Reads the games in an uploaded file."""

from __future__ import annotations

import dataclasses
import io

import pyengine as pe
from pyengine.notation.reading import read_as
from pyengine.notation.variant import Options
from pyengine.web import translate, trees
from pyengine.web.study_schema import MAX_NODES, Imported, ImportedGame, WholeGame

MAX_GAMES = 500
_MAX_WARNINGS = 20


class _TooManyBadGamesError(Exception):
    pass


def read(content: bytes, name: str, options: Options, as_trees: bool) -> Imported:
    """The first games that can be read. Only a file with none is refused."""
    found = Imported(games=[], more=False, skipped=[])
    warnings: list[str] = []

    def warn(warning: Warning) -> None:
        if len(warnings) < _MAX_WARNINGS:
            warnings.append(str(warning))

    def skip(error: pe.FormatError) -> None:
        if len(found.skipped) == MAX_GAMES:
            raise _TooManyBadGamesError
        found.skipped.append(str(error))
        warnings.clear()

    options = dataclasses.replace(options, on_error=skip, on_warning=warn)
    try:
        for record in read_as(io.BytesIO(content), None, options, name=name):
            if len(found.games) == MAX_GAMES:
                found.more = True
                break
            found.games.append(_imported(pe.Game._of(record), as_trees, warnings.copy()))
            warnings.clear()
    except _TooManyBadGamesError:
        found.more = True
    except pe.FormatError as error:  # the rest of the file cannot be read
        found.skipped.append(str(error))
    if not found.games:
        raise pe.FormatError(found.skipped[0] if found.skipped else f"{name} has no game")
    found.games[-1].warnings += warnings * (not found.more)
    return found


def _imported(game: pe.Game, as_tree: bool, warnings: list[str]) -> ImportedGame:
    line = [game.root, *game.mainline()]
    if as_tree:
        whole = trees.from_game(game)
        if whole.tree and len(whole.tree.moves) > MAX_NODES:
            raise pe.FormatError(f"a game may have at most {MAX_NODES:,} moves here")
    else:
        whole = WholeGame(**dict(translate.from_game(game)))
    return ImportedGame(
        game=whole,
        has_variations=any(len(node.children) > 1 for node in line),
        length=len(line) - 1,
        unstated=[fact for fact in ("size", "rule") if fact in game.assumed],
        warnings=warnings,
    )
