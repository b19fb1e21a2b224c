"""Writes the manual's reference pages from the code. A test checks that they are up to date."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

import click
from pydantic import BaseModel

import balance
from balance import games, inputs
from balance.cli.commands import commands
from balance.core import seats
from balance.core.dice import DiceToRoll
from balance.errors import parameters_of
from balance.experiments.commandline import typed

DOCS = Path(__file__).parent.parent / "docs"
NOTE = "<!-- Written by scripts/write_reference.py: edit the code, not this page. -->"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return (
            "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"
        )

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def commands_page() -> Iterator[str]:
    yield from ("# Commands and options", NOTE)
    yield "`GAME` is `zombies`, `dungeon`, or the path of your own game's `.py` file."
    rows, takers = [], dict[tuple[str, str], list[str]]()
    for name, command in commands.commands.items():
        arguments = [
            each.human_readable_name for each in command.params if type(each) is click.Argument
        ]
        rows.append([f"`balance {name} {' '.join(arguments)}`", command.help or ""])
        for option in (each for each in command.params if isinstance(each, click.Option)):
            names = ", ".join([*option.opts, *option.secondary_opts])
            flag = f"{names} {option.metavar or ''}".strip()
            takers.setdefault((flag, option.help or ""), []).append(name)
    yield table(["Command", "What it does"], rows)
    rows = [[f"`{flag}`", text, ", ".join(names)] for (flag, text), names in takers.items()]
    yield table(["Option", "Meaning", "Commands"], rows)


def setting_rows(model: type[BaseModel], values: Any, prefix: str = "") -> Iterator[list[str]]:
    for name, field in model.model_fields.items():
        key = field.alias or name
        value = values.get(key) if values else None
        inner = [*get_args(field.annotation), field.annotation]
        section = next((x for x in inner if isinstance(x, type) and issubclass(x, BaseModel)), None)
        is_simple = isinstance(value, int | float | str) and "\n" not in str(value)
        shown = f"`{typed(value)}`" if is_simple and value != "" else ""
        limits = [
            getattr(each, end)
            for each in field.metadata
            for end in ("ge", "le")
            if hasattr(each, end)
        ]
        limit = f"{limits[0]:,} to {limits[1]:,}" if len(limits) == 2 else ""
        yield [f"`{prefix}{key}`", shown, limit, field.description or ""]
        if section is field.annotation:
            yield from setting_rows(section, value, f"{prefix}{key}.")
        elif section:
            yield from setting_rows(section, None, f"{prefix}{key}.*.")


def measure_rows(name: str) -> Iterator[list[str]]:
    statistics = inputs.read_baseline(name).scenario.schema.statistics
    for family in dict.fromkeys(each.family for each in statistics):
        members = [each for each in statistics if each.family == family]
        parts = [f"`{each.name}`" for each in members if each.name != family]
        kind = "rate" if members[0].is_rate else "mean"
        yield [
            f"`{family}`",
            members[0].title,
            kind,
            ", ".join(parts if len(parts) <= 2 else [*parts[:2], "…"]),
        ]


def parameter_rows(listed: list[dict[str, Any]]) -> Iterator[list[str]]:
    defaults: dict[tuple[str, str], dict[str, list[str]]] = {}
    for strategy in listed:
        for name, param in strategy["parameters"].items():
            having = defaults.setdefault((name, param["description"]), {})
            having.setdefault(typed(param["default"]), []).append(strategy["name"])
    for (name, meaning), having in defaults.items():
        shown = [
            f"`{value or 'none'}` ({', '.join(dict.fromkeys(who))})"
            for value, who in having.items()
        ]
        yield [f"`{name}`", "; ".join(shown), re.sub(r"(?<!`)\*", r"\\*", meaning)]


def settings_page() -> Iterator[str]:
    yield from ("# Settings, strategies and measures", NOTE)
    yield "`*` in a key stands for an id or a number. `balance rules GAME` prints every value."
    for name in games.names():
        game, listed = games.built_in(name), balance.strategies(name).to_dict()["strategies"]
        yield from (f"## {game.title}", f"### Settings of `{name}`")
        rows = setting_rows(game.settings, balance.rules(name).settings)
        yield table(["Key", "Published", "Range", "Meaning"], rows)
        yield f"### Strategies of `{name}`"
        yield table(
            ["Strategy", "Side", "How it plays"],
            (
                [
                    f"`{each['name']}`" + (" (default)" if each["default"] else ""),
                    each["side"],
                    each["description"],
                ]
                for each in listed
            ),
        )
        yield table(["Parameter", "Default", "Meaning"], parameter_rows(listed))
        yield f"### Measures of `{name}`"
        yield table(["Name", "What", "Kind", "One of them"], measure_rows(name))


def _call(name: str, function: Any, skipped: int = 0) -> str:
    return f"`{name}{parameters_of(function, skipped)}`"


def member_rows(cls: Any, shown: str, inherited: Iterable[str] = ()) -> Iterator[list[str]]:
    for name, member in inspect.getmembers(cls):
        if name.startswith("_") or name in (*inherited, *cls._layout.fields):
            continue
        if inspect.isfunction(member):
            yield [_call(f"{shown}.{name}", member, 1), inspect.getdoc(member) or ""]
        elif isinstance(member, property):
            yield [f"`{shown}.{name}`", inspect.getdoc(member) or ""]


def kit_page() -> Iterator[str]:
    yield from ("# The card kit: reference", NOTE)
    yield "These are names in `balance`. [Card games](cards.md) shows them in use."
    for name in ("CARDS", "SEATS", "CardId", "Dice", "Decision"):
        declared = getattr(balance, name)
        yield from (f"## {name}", inspect.getdoc(declared) or "")
        if name == "Dice":
            yield table(["In play", "Meaning"], member_rows(DiceToRoll, "dice"))
        if name == "Decision":
            yield re.sub("<function.*?>", "None", _call(name, declared))
    for cls in (balance.Pile, balance.Market, balance.Hand, balance.Pool):
        yield from (f"## {cls.__name__}", inspect.getdoc(cls) or "")
        inherited = dir(balance.Pile) if cls is balance.Market else ()
        yield table(["Use", "Meaning"], member_rows(cls, cls.__name__.lower(), inherited))
    yield from ("## Seats", inspect.getdoc(seats) or "")
    functions = [
        seats.seats_left,
        seats.rivals,
        seats.seat_after,
        seats.eliminate,
        seats.reverse_order,
    ]
    rows = [[_call(each.__name__, each), inspect.getdoc(each) or ""] for each in functions]
    yield table(["Use", "Meaning"], rows)


def pages() -> dict[Path, str]:
    made = {"commands.md": commands_page(), "settings.md": settings_page(), "kit.md": kit_page()}
    return {DOCS / name: "\n\n".join(parts) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
