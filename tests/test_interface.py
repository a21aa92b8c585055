"""Released names keep working. Run this file to add a new release's to the list; remove none."""

import importlib
import inspect

import typer
from support import FIXTURES

from pyengine.cli import COMMANDS

RELEASED = FIXTURES / "interface.txt"
MODULES = ("", ".classic", ".formats", ".gomocup", ".review", ".tictactoe")
INTERNAL = ("Search.__init__", "Analysis.__init__", "Proof.__init__", "Evaluation.on_grid")


def arguments(function):
    """Each name, with its place if it can be given by place, and `=` if it can be left out."""
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name not in ("self", "cls"):
            text = each.name if each.kind is each.KEYWORD_ONLY else f"{place}:{each.name}"
            yield from [text] if each.default is each.empty else [f"{text}=", text]


def entries(name, value):
    if not name.endswith(INTERNAL):
        yield name, set(arguments(value)) if hasattr(value, "__code__") else set()
    if not inspect.isclass(value):
        return
    for kind in value.__mro__:
        if kind.__module__.startswith("pyengine"):
            for member in {*vars(kind), *inspect.get_annotations(kind)}:
                found = getattr(value, member, None)
                if not member.startswith("_"):
                    yield from entries(f"{name}.{member}", getattr(found, "__func__", found))
    if getattr(value.__init__, "__module__", "").startswith("pyengine"):
        yield from entries(f"{name}.__init__", value.__init__)


def interface():
    found = {}
    for module in (importlib.import_module(f"pyengine{part}") for part in MODULES):
        own = [
            name
            for name, value in vars(module).items()
            if getattr(value, "__module__", "") == module.__name__ and not name.startswith("_")
        ]
        for name in getattr(module, "__all__", own):
            found.update(entries(f"{module.__name__}.{name}", getattr(module, name)))
    for name in COMMANDS:
        app = typer.Typer(add_completion=False)
        app.command()(importlib.import_module(f"pyengine.cli.{name}").command)
        options = typer.main.get_command(app).params
        words = {word for each in options for word in (*each.opts, *each.secondary_opts)}
        found[f"command:{name}"] = {word for word in words if word.startswith("-")}
    return found


def released():
    rows = (line.split() for line in RELEASED.read_text().splitlines())
    return {name: set(words) for name, *words in rows}


def test_every_released_name_argument_and_flag_is_still_there():
    now, then = interface(), released()
    assert sorted(then.keys() - now.keys()) == []
    assert {name: lost for name, words in then.items() if (lost := words - now[name])} == {}


if __name__ == "__main__":
    whole = released()
    for name, words in interface().items():
        words |= whole.get(name, set())
        whole[name] = {word for word in words if f"{word}=" not in words}
    lines = (" ".join([name, *sorted(whole[name])]) + "\n" for name in sorted(whole))
    RELEASED.write_text("".join(lines), newline="\n")
