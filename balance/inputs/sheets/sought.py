"""What is known of a list of cards before its sheet is opened."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from balance.inputs.shapes import Shape


@dataclass(frozen=True)
class ChosenColumns:
    """The columns that the user named, each by its heading or its letter."""

    name: str | None = None
    count: str | None = None


@dataclass(frozen=True)
class Sought:
    chosen: ChosenColumns
    fields: Mapping[str, Shape] = field(default_factory=dict)
    """The figures that a card has, if there is a class of cards yet."""
    known: Callable[[str], frozenset[str]] = lambda name: frozenset()
    """From a name in a sheet to the ids of the game's cards that go by it."""
    has_cards: bool = False
    """False if the sheet is to say what cards there are."""
    unused: frozenset[str] = frozenset()
    """The game's cards of which it has no copies."""
    decks: tuple[str, ...] = ()
    """The names of the game's decks."""
    nouns: tuple[str, ...] = ()
    """In a list of something other than cards, the words that may head its names."""
    has_counts: bool = True
    """False if a row stands for no number of copies."""
