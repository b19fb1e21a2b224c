"""All that a program can depend on: names, arguments, flags, attributes, JSON keys and columns.

At a release, `python -m tests.released.surface` records it. Nothing recorded may ever go.
"""

import contextlib
import importlib
import inspect
import json
import shutil
import tempfile
from pathlib import Path

import click

import balance
from balance.cli.commands import commands
from balance.experiments.request import Options

RECORD = Path(__file__).with_name("surface.json")
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
MODULES = ("balance", "balance.kit", "balance.games.zombies", "balance.games.dungeon")
STUDY = 'game = "pig.py"\ngames = 50\n[[run]]\n'


def arguments(name, function):
    """Each argument; its place, if it can be given by position; and its default, if simple."""
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            yield f"{name} takes {each.kind.description}"
            continue
        yield f"{name}({each.name})"
        if each.kind != each.KEYWORD_ONLY:
            yield f"{name}({each.name}) is argument {place + 1}"
        if isinstance(each.default, int | float | str | None):
            yield f"{name}({each.name}={each.default!r})"
        elif each.default is not each.empty:
            yield f"{name}({each.name}) is optional"


def members(name, cls):
    """Those that this package gives a class."""
    for base in cls.__mro__:
        if base.__module__.startswith("balance"):
            for member in (*vars(base), *vars(base).get("__annotations__", ())):
                if not member.startswith(("_", "model_")):
                    yield f"{name}.{member}"
                    if inspect.isfunction(method := vars(base).get(member)):
                        yield from arguments(f"{name}.{member}", method)


def names():
    for module in map(importlib.import_module, MODULES):
        for public in module.__all__:
            name, value = f"{module.__name__}.{public}", getattr(module, public)
            yield name
            if isinstance(value, int):
                yield f"{name} = {value}"
            elif inspect.isfunction(value):
                yield from arguments(name, value)
            elif inspect.isclass(value):
                yield from members(name, value)
                if not issubclass(value, balance.BalanceError | balance.Section):
                    yield from arguments(name, value)
    yield from (f"option {name}" for name in Options.__annotations__)


def flags():
    for name, command in commands.commands.items():
        for each in command.params:
            for flag in each.opts:
                yield f"balance {name} {flag}"
                if isinstance(each, click.Option) and each.is_flag:
                    yield f"balance {name} {flag} takes no value"


def keys(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys(f"{path}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from keys(f"{path}[]", inner)


def results():
    few = {"games": 50}
    Path("study.toml").write_text(STUDY, encoding="utf-8")
    compared = balance.compare("pig.py", "target=30", **few)
    return {
        "simulate zombies": balance.simulate("zombies", **few),
        "simulate dungeon": balance.simulate("dungeon", **few),
        "simulate pig": balance.simulate("pig.py", **few),
        "compare": compared,
        "a variant": compared.variants[1],
        "sweep": balance.sweep("pig.py", "target=20,30", **few),
        "impact": balance.impact("pig.py", **few),
        "ladder": balance.ladder("pig.py", **few),
        "tune": balance.tune("pig.py", "target=10..40", "turns=..5", games=500),
        "solve": balance.solve("dungeon", settings={"last_level": 1}),
        "replay": balance.replay("pig.py"),
        "rules zombies": balance.rules("zombies"),
        "rules dungeon": balance.rules("dungeon"),
        "strategies": balance.strategies("pig.py"),
        "batch": balance.batch("study.toml"),
    }


def answers():
    for name, result in results().items():
        yield from keys(f"{name}: JSON", result.to_dict())
        yield from (f"{name}: column {column}" for column in result.table.columns)
        yield from members(f"{name}: result", type(result))
        yield from (f"{name}: result.{own}" for own in vars(result) if not own.startswith("_"))
    for game in ("zombies", "dungeon"):
        for each in balance.strategies(game).to_dict()["strategies"]:
            for parameter in each["parameters"]:
                yield f"{game}: {each['side']} {each['name']}:{parameter}"


def surface():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copy(EXAMPLES / "pig.py", folder)
        return {*names(), *flags(), *answers()}


def recorded():
    return set(json.loads(RECORD.read_bytes()))


if __name__ == "__main__":
    every = surface() | recorded()
    RECORD.write_text(json.dumps(sorted(every), indent=0) + "\n", encoding="utf-8", newline="\n")
