"""The words of a `Literal`: each is held as its position, and stands for the word as well."""

from __future__ import annotations

import enum
from contextvars import ContextVar
from typing import Any

from balance.errors import suggestion
from balance.native.storage import Block, Scalar, digest_of

Aliases = tuple[tuple[str, int], ...]
"""Other texts for some of a list's words, each with that word's position."""

TEXT_KEYS: ContextVar[frozenset[str]] = ContextVar("text_keys", default=frozenset())
"""The text keys of the dicts and sets that the code being run can reach.

A value has one hash, so a word can find either the key "red" or the key 0, and not both.
"""


class Word(Scalar):
    """One of a few words. It can be compared with, and set to, a word or a position."""

    def __init__(self, words: tuple[str, ...], aliases: Aliases = ()) -> None:
        super().__init__(int)
        self.words, self.aliases = words, aliases
        self.positions = {word: at for at, word in enumerate(words)} | dict(aliases)
        self.known = frozenset(self.positions)
        self.key = f"word_{digest_of((*words, *aliases))}"
        self.is_number, self.takes = False, None
        self.values = tuple(WordValue(position) for position in range(len(words)))
        for value, word in zip(self.values, words, strict=True):
            value.kind, value.word = self, word

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.words, self.aliases)

    def truth(self, position: int) -> bool:
        return bool(self.words[position])

    def position(self, word: str) -> int:
        if word not in self.known:
            raise ValueError(f"this is never '{word}'. {suggestion(word, self.positions)}")
        return self.positions[word]

    def spellings(self, position: int) -> list[str]:
        """The word at a position, and its aliases."""
        return [self.words[position], *(text for text, at in self.aliases if at == position)]

    def overlaps(self, other: Word) -> bool:
        """Words of two lists that have any in common are matched by their text."""
        return not self.known.isdisjoint(other.known)

    def position_of(self, value: Any) -> Any:
        """What `value` stands for here. A number stands for itself."""
        if type(value) is int:
            return value
        if isinstance(value, enum.Enum) and not isinstance(value, int):
            return self.position(word_for(value))
        if isinstance(value, WordValue) and self.overlaps(value.kind):
            return self.position(value.word)
        return self.position(value) if isinstance(value, str) else value

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        return self.values[super().read(block, offset, writable)]

    def write(self, block: Block, offset: int, value: Any) -> None:
        position = self.position_of(value)
        if not 0 <= position < len(self.words):
            raise ValueError(f"{position} is not the position of any of {', '.join(self.words)}")
        super().write(block, offset, position)


def word_for(member: enum.Enum) -> str:
    """A member as a table's key: its value if that is text, or else its name."""
    return member.value if isinstance(member.value, str) else member.name


class WordValue(int):
    """What plain Python reads from a `Word`."""

    kind: Word
    word: str

    def __eq__(self, other: object) -> bool:
        if type(other) is str and other in self.kind.known:
            return self.word == other
        if isinstance(other, WordValue) and self.kind.overlaps(other.kind):
            return self.word == other.word
        if isinstance(other, str):
            return self.word == other if other in TEXT_KEYS.get() else self._is(other)
        if hasattr(other, "is_card"):
            return NotImplemented
        return int(self) == other

    def _is(self, word: str) -> bool:
        return int(self) == self.kind.position(word)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        return self.kind.truth(int(self))

    def __hash__(self) -> int:
        return hash(self.word) if self.word in TEXT_KEYS.get() else int(self)

    def __format__(self, spec: str) -> str:
        return format(int(self), spec) if spec.endswith("d") else format(self.word, spec)
