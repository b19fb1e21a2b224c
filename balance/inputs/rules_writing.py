"""Writes a scenario's settings as a complete, commented rules file."""

import contextlib
import textwrap
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomlkit
from tomlkit.items import Array, Item

from balance.engine.scenario import Scenario
from balance.errors import printable
from balance.inputs.changes import published, settings_data
from balance.inputs.names import KeyPath, split_key
from balance.inputs.rules_file import stamp
from balance.inputs.shapes import Shape
from balance.inputs.values import NONE, choices, span

_WIDTH = 96
_PLAIN_SIGNS = str.maketrans("×–—‘’“”«»", 'x--\'\'""""')


def commented_toml(scenario: Scenario, ascii_only: bool, leave_out: Sequence[str]) -> str:
    game, data = scenario.game, settings_data(scenario)
    data |= {key: scenario.player(side, 0).label for side, key in game.sides.items()}
    original = settings_data(published(scenario))
    unsaid = [key for key in leave_out if _drop(data, split_key(key))]
    for key in unsaid:
        _drop(original, split_key(key))
    remark = f"It was made for several values of {', '.join(unsaid)}, which it leaves to you."
    lines = [
        *(f"{key} = {_value(value, ascii_only)}" for key, value in stamp(game).items()),
        "",
        *_comment(
            f"{game.full_title}. Change what you like, and give this file with --rules. Whatever "
            "is left out stays as published; to remove an entry from a table, set it to "
            f'"{NONE}" under that table\'s own heading.'
        ),
        *_comment(remark if unsaid else ""),
        "",
        *_table((), Shape(model=game.settings), data, original, True, ascii_only),
    ]
    kept = (line for line, before in zip(lines, ["", *lines], strict=False) if line or before)
    return "\n".join(_escaped(line, ascii_only) for line in kept).strip() + "\n"


def _drop(data: Any, path: KeyPath) -> bool:
    """False if no table has it, as for a strategy or a part of a list."""
    for part in path[:-1]:
        data = data.get(part) if isinstance(data, dict) else None
    if not isinstance(data, dict) or path[-1] not in data:
        return False
    del data[path[-1]]
    return True


def _escaped(line: str, ascii_only: bool) -> str:
    """Outside comments, what is escaped stands in double quotes, where TOML reads it back."""
    if ascii_only and line.startswith("#"):
        line = line.translate(_PLAIN_SIGNS)
    return "".join(_escape(c) if _needs_escape(c, ascii_only) else c for c in line)


def _needs_escape(text: str, ascii_only: bool) -> bool:
    return printable(text) != text or (ascii_only and not text.isascii())


def _escape(letter: str) -> str:
    return f"\\u{ord(letter):04X}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08X}"


def _table(
    path: KeyPath,
    shape: Shape,
    data: Mapping[str, Any],
    original: Any,
    explained: bool,
    ascii_only: bool,
) -> Iterator[str]:
    """A table's own values, then the tables within it. `original` is its published form."""
    original = original if isinstance(original, dict) else {}
    data = {**data, **{key: None for key in original if key not in data}}
    for key, value in data.items():
        if isinstance(value, dict):
            continue
        comment = _comment(_about(shape.child(key))) if explained and shape.model else []
        if value is not None or original.get(key) is not None or _is_filled_in(shape, key):
            yield from (*comment, f"{_key(key)} = {_value(value, ascii_only)}")
        elif comment:
            yield from (*comment, f"# {_key(key)} =")
        if comment and not path:
            yield ""
    for key, value in data.items():
        if isinstance(value, dict):
            inner, own = shape.child(key), explained and shape.model is not None
            yield ""
            if own:
                yield from _comment(inner.description)
            if own and inner.entry:
                yield from _legend(inner.entry)
            yield f"[{'.'.join(map(_key, (*path, key)))}]"
            yield from _table((*path, key), inner, value, original.get(key), own, ascii_only)


def _is_filled_in(shape: Shape, key: str) -> bool:
    """Whether a setting left out of a new section would be anything but empty."""
    fields = shape.model.model_fields.items() if shape.model else ()
    return any((each.alias or name) == key and each.default is not None for name, each in fields)


def _legend(entry: Shape) -> Iterator[str]:
    """What every entry of a table may have, said once."""
    for name, shape in entry.fields.items():
        yield from _comment(f"  {name}: {_about(shape)}", "      ")


def _about(shape: Shape) -> str:
    words = [
        str(word) if word == name else f"{word} ({name})"
        for word, name in zip(shape.words, choices(shape), strict=True)
    ]
    if words and not all(word in shape.description for word in words):
        return f"{shape.description} One of: {', '.join(words)}.".strip()
    return (
        f"{shape.description} ({span(shape).strip()})".strip() if span(shape) else shape.description
    )


def _comment(text: str, indent: str = "") -> list[str]:
    lines = textwrap.wrap(text, _WIDTH, subsequent_indent=indent, break_on_hyphens=False)
    return [f"# {line}" for line in lines]


def _key(key: str) -> str:
    return tomlkit.key(key).as_string()


def _value(value: Any, ascii_only: bool) -> str:
    """A drawing goes over several lines, and so does a long list."""
    if isinstance(value, str) and "\n" in value and not _needs_escape(value, ascii_only):
        drawing = f"'''\n{value}'''"  # tomlkit would begin its first row beside the quotes.
        with contextlib.suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(f"value = {drawing}") == {"value": value}:
                return drawing
    item = _item(value)
    if isinstance(item, Array):
        item.multiline(len(item.as_string()) > _WIDTH - 20)
    return item.as_string()


def _item(value: Any) -> Item:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    return tomlkit.item(NONE if value is None else value)
