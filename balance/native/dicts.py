"""A dict of the settings, held as a row in which each key always has the same position."""

import enum
from collections.abc import Iterator
from typing import Any

from balance.native.cards import card_value
from balance.native.rows import Row, Table
from balance.native.storage import Block, Kind
from balance.native.words import Word, WordValue, word_for

NOT_LOOPED = (
    "a dict of the settings cannot be looped over itself: use .values(), .keys() or .items()"
)
NO_KEYS = "only a dict of numbers or of cards can list its keys: use .values(), or name the words"


class Entries(Table):
    """With `has_gaps`, an element that is None stands for a key that the dict lacks.

    With `lists_keys`, a position is the key itself: a whole number, or a card.
    """

    def __init__(self, element: Kind, keys: Word | None, has_gaps: bool, lists_keys: bool) -> None:
        super().__init__(element, keys)
        self.has_gaps, self.lists_keys = has_gaps, lists_keys
        self.key = f"entries_{has_gaps:d}{lists_keys:d}_{self.key}"

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        return _Dict(self, super().read(block, offset, writable))


class _Dict(Row[Any]):
    __slots__ = ("_kind",)

    def __init__(self, kind: Entries, row: Row[Any]) -> None:
        super().__init__(row._element, row._block, row._offset, len(row), row._writable, row._keys)
        self._kind = kind

    def _position(self, key: Any) -> int:
        if self._keys is None:
            return key
        if isinstance(key, enum.Enum) and not isinstance(key, int):
            key = word_for(key)
        elif isinstance(key, WordValue) and self._keys.overlaps(key.kind):
            key = key.word
        if isinstance(key, str):
            return self._keys.positions.get(key, -1)
        return key

    def __contains__(self, key: Any) -> bool:
        at = self._position(key)
        return 0 <= at < self._length and not (self._kind.has_gaps and self[at] is None)

    def _filled(self) -> list[int]:
        return [at for at in range(self._length) if at in self]

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def values(self) -> list[Any]:
        return [self[at] for at in self._filled()]

    def keys(self) -> list[int]:
        if not self._kind.lists_keys:
            raise TypeError(NO_KEYS)
        return list(map(card_value, self._filled())) if self._keys else self._filled()

    def items(self) -> list[tuple[int, Any]]:
        return [(key, self[key]) for key in self.keys()]

    def __len__(self) -> int:
        return len(self._filled()) if self._kind.has_gaps else self._length

    def __iter__(self) -> Iterator[Any]:
        raise TypeError(NOT_LOOPED)

    def __repr__(self) -> str:
        return f"<dict of {len(self)}>"
