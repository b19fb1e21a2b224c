"""Writes a scenario's settings as a complete, commented rules file."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from balance.core.scenario import Scenario
from balance.inputs.changes import published, settings_data
from balance.inputs.names import KeyPath
from balance.inputs.rules_file import stamp
from balance.inputs.shapes import Shape
from balance.inputs.values import NONE, span

_WIDTH = 96


def rules_text(scenario: Scenario) -> str:
    """TOML that, read as a rules file, gives exactly these settings."""
    game, data = scenario.game, settings_data(scenario)
    data |= {key: scenario.player(side, 0).label for side, key in game.sides.items()}
    lines = [
        *(f"{key} = {_value(value)}" for key, value in stamp(game).items()),
        "",
        *_comment(
            f"{game.full_title}. Change what you like, and give this file with --rules. Whatever "
            "is left out stays as published; to remove an entry from a table, set it to "
            f'"{NONE}" under that table\'s own heading.'
        ),
        "",
        *_table((), Shape(model=game.settings), data, settings_data(published(scenario)), True),
    ]
    return "\n".join(lines).strip() + "\n"


def _table(
    path: KeyPath, shape: Shape, data: Mapping[str, Any], original: Any, explained: bool
) -> Iterator[str]:
    """A table's own values, then the tables within it. `original` is its published form."""
    original = original if isinstance(original, dict) else {}
    data = {**data, **{key: None for key in original if key not in data}}
    for key, value in data.items():
        if isinstance(value, dict):
            continue
        comment = _comment(_about(shape.child(key))) if explained and shape.model else []
        if value is not None or original.get(key) is not None or _is_filled_in(shape, key):
            yield from (*comment, f"{_key(key)} = {_block(value)}")
        elif comment:
            yield from (*comment, f"# {_key(key)} =")
        yield from [""] * bool(comment and not path)
    for key, value in data.items():
        if isinstance(value, dict):
            inner, own = shape.child(key), explained and shape.model is not None
            yield from ("", *(_comment(inner.description) if own else ()))
            yield from _legend(inner.entry) if own and inner.entry else ()
            yield f"[{'.'.join(map(_key, (*path, key)))}]"
            yield from _table((*path, key), inner, value, original.get(key), own)


def _is_filled_in(shape: Shape, key: str) -> bool:
    """Whether a setting left out of a new section would be anything but empty."""
    fields = shape.model.model_fields.items() if shape.model else ()
    return any((each.alias or name) == key and each.default is not None for name, each in fields)


def _legend(entry: Shape) -> Iterator[str]:
    """What every entry of a table may have, said once."""
    for name, shape in entry.fields.items():
        yield from _comment(f"  {name}: {_about(shape)}", "      ")


def _about(shape: Shape) -> str:
    words = [str(word) for word in shape.words]
    if words and not all(word in shape.description for word in words):
        return f"{shape.description} One of: {', '.join(words)}.".strip()
    return (
        f"{shape.description} ({span(shape).strip()})".strip() if span(shape) else shape.description
    )


def _comment(text: str, indent: str = "") -> list[str]:
    lines = textwrap.wrap(text, _WIDTH, subsequent_indent=indent, break_on_hyphens=False)
    return [f"# {line}" for line in lines]


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _block(value: Any) -> str:
    """A value that may run over several lines."""
    if (
        isinstance(value, str)
        and "\n" in value
        and not re.search(r"'''|'\Z|[\0-\x08\x0b-\x1f\x7f]", value)
    ):
        return f"'''\n{value}'''"
    if isinstance(value, list) and len(_value(value)) > _WIDTH - 20:
        return "".join(["[\n", *(f"    {_value(item)},\n" for item in value), "]"])
    return _value(value)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(key)} = {_value(each)}' for key, each in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    # JSON's numbers, truth values and strings are TOML's too, but for one control character.
    text = json.dumps(NONE if value is None else value, ensure_ascii=False)
    return text.replace("\x7f", "\\u007f")
