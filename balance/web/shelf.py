"""The reports and files that have been made for the browser, which asks for them by number."""

import itertools
from pathlib import Path

_MOST_KEPT = 20


class Shelf:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        """A folder in which to make them."""
        self._files: dict[int, tuple[str, bytes]] = {}
        self._numbers = itertools.count(1)

    def put(self, name: str, content: bytes) -> str:
        """Returns its address, from the page's."""
        number = next(self._numbers)
        self._files[number] = name, content
        self._files.pop(number - _MOST_KEPT, None)
        return f"files/{number}"

    def get(self, number: int) -> tuple[str, bytes] | None:
        return self._files.get(number)
