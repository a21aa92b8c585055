"""How a command declares its options, and those that several commands share.

An option is the default of a parameter, as in `threads: int = THREADS`. A `group` stands for
several, and gives the command what they add up to.
"""

# ruff: noqa: B008 (an option is declared as its parameter's default)
from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

import click

import pyengine as pe
from pyengine._util.checks import short_repr
from pyengine.board import as_rule, sides

_T = TypeVar("_T")

SIDES = {"black": pe.Color.BLACK, "white": pe.Color.WHITE, "x": pe.Color.BLACK, "o": pe.Color.WHITE}
_SIZE = re.compile(r"\s*([0-9]{1,9})\s*(?:[xX\u00d7]\s*([0-9]{1,9})\s*)?")


@dataclass(frozen=True)
class _Declared:
    """An option or an argument, but for the name and the type that its parameter gives it."""

    usage: str
    help: str
    default: Any
    panel: str
    min: int | None = None
    max: int | None = None

    def for_click(self, name: str, annotation: Any) -> click.Parameter:
        kind, *rest = get_args(annotation) or [annotation]  # T, T | None or tuple[T, ...]
        kind = kind if self.min is None else click.IntRange(self.min, self.max)
        how = {"required": True} if self.default is ... else {"default": self.default}
        if not self.usage.startswith("--"):
            nargs = -1 if ... in rest else 1
            return click.Argument([name], metavar=self.usage, type=kind, nargs=nargs, **how)
        names = [self.usage.split()[0], name]
        return click.Option(names, type=kind, is_flag=kind is bool, multiple=... in rest, **how)

    def help_row(self) -> tuple[str, str]:
        if self.default is ...:
            return self.usage, f"{self.help} Required."
        is_plain = self.default is None or isinstance(self.default, bool)
        return self.usage, self.help if is_plain else f"{self.help} [default: {self.default}]"


def option(usage: str, help: str, default: Any = None, panel: str = "Options", **span: int) -> Any:
    """`usage` is like "--out FILE". The help lists it under the heading `panel`. A `default` of
    `...` makes it required. A whole number may have a `min` and a `max`."""
    return _Declared(usage, help, default, panel, **span)


def flag(name: str, help: str, panel: str = "Options") -> Any:
    """An option that takes no value, and is off unless it is given."""
    return option(name, help, False, panel)


def argument(usage: str, help: str, default: Any = ..., **span: int) -> Any:
    """A word that is known by its place. Without a `default` it is required."""
    return option(usage, help, default, "Arguments", **span)


def group(make: Callable[..., _T]) -> _T:
    """All the options of `make`. The parameter is given what `make` returns for them."""
    return cast(_T, make)


class Command(click.Command):
    """A function as a command, with the options of each group in the group's place."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._flat = list(_options_of(function))
        super().__init__(
            function.__name__,
            callback=lambda **given: _call(function, given),
            params=[each.default.for_click(each.name, each.annotation) for each in self._flat],
            help=function.__doc__,
            short_help=(function.__doc__ or "").partition("\n")[0],
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        panels: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for each in self._flat:
            panels.setdefault(each.default.panel, []).append(each.default.help_row())
        for panel in filter(panels.get, panels):
            with formatter.section(panel):
                formatter.write_dl(panels[panel])


def _options_of(function: Callable[..., Any]) -> Iterator[inspect.Parameter]:
    for each in inspect.signature(function, eval_str=True).parameters.values():
        yield from _options_of(each.default) if callable(each.default) else [each]


def _call(function: Callable[..., Any], given: dict[str, Any]) -> Any:
    arguments = {
        name: _call(each.default, given) if callable(each.default) else given[name]
        for name, each in inspect.signature(function).parameters.items()
    }
    return function(**arguments)


board_option = functools.partial(option, panel="Board")
SIZE = board_option("--size N|WxH", "The sides, 3 to 32; by default 18, or 15 in renju.")
CONNECT = board_option("--connect N", "How many in a row win, 3 to 6; 5 by default.")
RULE = board_option("--rule RULE", "freestyle (the default), standard, renju, caro or caro6.")
BLOCKED = board_option("--blocked POINTS", "Such as 'h8 j10'. They count as the edge.")
FLIP = flag("--flip", "Row 1 is at the bottom, as on renju sites.", "Board")

limit_option = functools.partial(option, panel="Limits")
TIME = limit_option("--time SECONDS", "Time for each search.")
DEPTH = limit_option("--depth PLIES", "Depth of each search.")
NODES = limit_option("--nodes N", "Nodes for each search.")
CLOCK = limit_option("--clock SECONDS", "Each side's time for the game.")
INCREMENT = limit_option("--increment SECONDS", "Added to the clock after each move.", 0.0)

engine_option = functools.partial(option, panel="Engine")
hash_option = functools.partial(engine_option, "--hash MB", "The size of the hash table.")
THREADS = engine_option("--threads N", "Search threads.", 1)
PARAMS = engine_option("--params FILE", "A TOML parameter file.")
WEIGHTS = engine_option("--weights FILE", "Weights in place of the shipped ones.")

JSON = flag("--json", "Print JSON, for programs.")


def parse_size(text: str | None) -> tuple[int, int]:
    """The width and height that `--size` names."""
    if text is None:
        return pe.Board().size
    if not (found := _SIZE.fullmatch(text)):
        raise pe.InvalidValueError(f"--size must be like 15 or 7x6, not {short_repr(text)}")
    return sides((int(found[1]), int(found[2] or found[1])))


def variant(
    size: str | None = SIZE, connect: int | None = CONNECT, rule: str | None = RULE
) -> dict[str, Any]:
    """Those of `--size`, `--connect` and `--rule` that were given, as keywords for `Board`."""
    given = {
        "size": None if size is None else parse_size(size),
        "connect": connect,
        "rule": None if rule is None else as_rule(rule),
    }
    return {name: value for name, value in given.items() if value is not None}


def setup(board: dict[str, Any] = group(variant), blocked: str | None = BLOCKED) -> dict[str, Any]:
    """The same with `--blocked`, as keywords for `Board.setup`."""
    return board | ({"blocked": blocked} if blocked else {})


def limit(
    time: float | None = TIME, depth: int | None = DEPTH, nodes: int | None = NODES
) -> pe.Limit | None:
    """None if no option gives one."""
    given = pe.Limit(time=time, depth=depth, nodes=nodes)
    return None if given.is_empty else given


def load_params(params: Path | None = PARAMS) -> pe.Params:
    """The parameters in the file, or the defaults."""
    return pe.Params() if params is None else pe.Params.load(params)


def engine_maker(
    threads: int = THREADS,
    hash_mb: int = hash_option(64),
    params: pe.Params = group(load_params),
    weights: Path | None = WEIGHTS,
) -> Callable[..., pe.Engine]:
    """It takes an Engine's other keywords."""
    return functools.partial(pe.Engine, threads, hash_mb, params, weights=weights)
