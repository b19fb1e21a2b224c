"""What a page carries compressed, for its scripts: the charts' specs, and long runs of markup."""

import base64
import json
import math
import zlib
from collections.abc import Mapping
from typing import Any

from balance.errors import printable

_ROOM = {"cautions": 600_000, "text": 300_000, "boards": 200_000, "values": 150_000}
"""In bytes, for the markup of each kind that stands in the page itself, and needs no script."""


class Pack:
    def __init__(self) -> None:
        self._items: list[Any] = []
        self._room = dict(_ROOM)

    def add(self, item: Any) -> int:
        """Returns the number by which a script finds it."""
        self._items.append(_plain(item))
        return len(self._items) - 1

    def has_room(self, kind: str, markup: str) -> bool:
        """Whether this can stand in the page. If so, it takes its room."""
        size = len(encoded(markup))
        if size > self._room[kind]:
            return False
        self._room[kind] -= size
        return True

    def as_text(self) -> str:
        data = json.dumps(self._items, separators=(",", ":"), ensure_ascii=False)
        return base64.b64encode(zlib.compress(encoded(data))).decode()


def encoded(text: str) -> bytes:
    """A file's name may hold bytes that are no text."""
    return text.encode(errors="replace")


def _plain(value: Any) -> Any:
    """As JSON has it, with no more digits than can be drawn."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, float):
        return float(f"{value:.7g}") if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    return value.item() if hasattr(value, "item") else value
