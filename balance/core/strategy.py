"""Strategies: a function for each of a game's decisions, with named parameters."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from balance.core.cards import CARDS, NO_CARD, CardId
from balance.core.frozen import Declaration, frozen
from balance.core.ids import slug
from balance.errors import InputError, suggestion
from balance.native.records import Record, row
from balance.native.watch import Numbered
from balance.native.words import Word

PLAYERS = "players"
"""The side that `--strategy` chooses for."""
END = -1
"""Fills a parameter that is a list of words, after the last one given."""
STARTS_WITH, TAKES_ONE, NEVER_TAKES = HANDICAPS = ("starts_with", "takes_one", "never_takes")
"""Typed as parameters are, for any strategy. Each names a card, which the seat is given before the
first turn, takes at its first chance, or may not take."""
AT_RANDOM, NEVER_CHOOSES, FIRST_CHOOSES, ALWAYS_CHOOSES = RESTRICTIONS = (
    "at_random",
    "never_chooses",
    "first_chooses",
    "always_chooses",
)
"""Handicaps too, which name a decision or one of its options: see `engine/restrictions`."""
_LARGEST_PARAMETER = 1e15


@dataclass(frozen=True)
class Param:
    """A strategy's parameter: a number or a truth value, of the same type as its default.

    With `words`, it is one of them, and the strategy reads its position. With `length` as well it
    is a list of up to that many, typed as `heal/attack*2`, and read as a row that ends in `END`.
    With `words=CARDS` it is a card's id, and the strategy reads that card.
    """

    default: bool | int | float | str
    description: str = ""
    low: float = -_LARGEST_PARAMETER
    high: float = _LARGEST_PARAMETER
    words: Any = ()
    length: int = 0

    def __post_init__(self) -> None:
        if self.words is not CARDS:
            object.__setattr__(self, "words", tuple(self.words))
        object.__setattr__(self, "default", frozen(self.default))

    @property
    def stored(self) -> Any:
        if self.length:
            return row(np.int8, self.length)
        return Numbered(self.words) if self.words else type(self.default)

    def check(self, value: Any) -> bool | int | float | str:
        """`value`, typed or given from Python, in this parameter's own type."""
        if self.words:
            text = "/".join(value) if isinstance(value, list | tuple) else str(value)
            self.pack(text)
            return text
        if isinstance(self.default, bool):
            if str(value).lower() not in ("true", "false", "yes", "no", "1", "0"):
                raise ValueError(f"must be true or false, not '{value}'")
            return str(value).lower() in ("true", "yes", "1")
        number = _number(value)
        if not self.low <= number <= self.high:
            raise ValueError(f"must be from {self.low:g} to {self.high:g}, not {value}")
        if isinstance(self.default, int) and number != int(number):
            raise ValueError(f"must be a whole number, not {value}")
        return type(self.default)(number)

    def pack(self, value: Any) -> Any:
        """A checked value as the strategy reads it."""
        if not self.words:
            return value
        if not self.length:
            return self._position(value)
        positions: list[int] = []
        for part in filter(None, value.split("/")):
            word, times = re.fullmatch(r"(.*?)(?:\*(\d{1,3}))?", part).groups()  # type: ignore[union-attr]
            positions += [self._position(word)] * int(times or 1)
        if len(positions) > self.length:
            raise ValueError(f"takes at most {self.length} words")
        return positions + [END] * (self.length - len(positions))

    def _position(self, word: str) -> int:
        if word.lower() not in self.words:
            raise ValueError(f"cannot be '{word}'. {suggestion(word, self.words)}")
        return self.words.index(word.lower())


@dataclass(frozen=True, kw_only=True)
class CardParam(Param):
    """One whose `words` were `CARDS`, now that its game is known."""

    names: Word = field(compare=False)

    @property
    def stored(self) -> Any:
        return row(CardId, self.length) if self.length else CardId

    def _position(self, word: str) -> int:
        if word in self.names.known:
            return self.names.position(word)
        return NO_CARD if word.lower() in ("", "none") else self.names.position(slug(word))


def _number(value: Any) -> float:
    text = str(value).strip()
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"must be a number, not '{value}'")
    return number


MISTAKES = Param(0.0, "The share of decisions made at random.", 0, 1)


class Strategy(Declaration):
    """A way of playing. Give each decision by its name: `Strategy("bold", move=my_move)`.

    A decision is a function of one `view`, and returns a whole number or a truth value. It may have
    any name: `decisions={"side": my_side}` gives one whose name is needed as a keyword too.

    - `base`, a strategy or a built-in one's name, makes the decisions left out and lends its
      parameters, memory and tables. By default it is the game's default strategy.
    - `params` are read as `view.params.<name>`. A bare value is a default; for a parameter of the
      base, a new default.
    - `memory` is a record class: `view.memory` is one seat's scratch, new for each game.
    - `cache` is a record class: `view.cache` is shared by the seats and lasts for many games. It is
      for remembering pure calculations; no choice may depend on what it happens to hold.
    - `tables` is a record class, and `make_tables(settings, rules, params)` returns one, once for
      each scenario: `view.tables`, read-only. It may raise `InputError` to refuse the settings.
    - `version` moves whenever the strategy's choices do, and is recorded with results.
    """

    _trainings = 1
    """How many players, trained alike, take turns as this strategy."""

    def __init__(
        self,
        name: str = "",
        description: str = "",
        /,
        *,
        base: Strategy | str | None = None,
        params: Mapping[str, Param | bool | float | str] | None = None,
        memory: type[Record] | None = None,
        cache: type[Record] | None = None,
        tables: type[Record] | None = None,
        make_tables: Callable[[Any, Any, Any], Record] | None = None,
        side: str = PLAYERS,
        version: int = 1,
        **decisions: Any,
    ) -> None:
        if not name and not _is_function(decisions.get("name")):
            name = decisions.pop("name", "")
        if not description and not _is_function(decisions.get("description")):
            description = decisions.pop("description", "")
        if not (name and isinstance(name, str)):
            raise InputError('a strategy needs a name first, as in Strategy("bold", move=my_move)')
        if isinstance(decisions.get("decisions"), Mapping):
            decisions.update(decisions.pop("decisions"))

        def own(keyword: str, given: Any, default: Any = None) -> Any:
            """A function given under one of these keywords makes the decision of that name."""
            if not _is_function(given):
                return given
            decisions[keyword] = given
            return default

        self.name, self.description = name, description
        self.side: str = own("side", side, PLAYERS)
        self.version: int = own("version", version, 1)
        self.base: Strategy | str | None = own("base", base)
        self.params: Mapping[str, Any] = frozen(dict(own("params", params) or {}))
        self.memory: type[Record] | None = own("memory", memory)
        self.cache: type[Record] | None = own("cache", cache)
        self.tables: type[Record] | None = own("tables", tables)
        if self.tables is None and takes_arguments(make_tables, 1):
            make_tables = own("make_tables", make_tables)
        if (self.tables is None) != (make_tables is None):
            raise InputError(f"strategy '{name}': give `tables` and `make_tables` together")
        self.make_tables = make_tables
        self.decisions: Mapping[str, Callable[[Any], int]] = frozen(decisions)

    def __repr__(self) -> str:
        return f"<strategy {self.name}>"


def _is_function(given: Any) -> bool:
    return callable(given) and not isinstance(given, type)


def takes_arguments(function: Any, count: int) -> bool:
    code = getattr(getattr(function, "py_func", function), "__code__", None)
    return code is not None and code.co_argcount == count


@dataclass(frozen=True)
class Player:
    """A strategy as chosen for a seat: with the parameters that differ, and any handicaps."""

    strategy: Strategy
    values: Mapping[str, Any] = field(default_factory=dict)
    path: str = ""
    """The user's file that it came from, as they typed it."""

    @property
    def label(self) -> str:
        """As `--strategy` takes it."""
        return with_parameters(self.path or self.strategy.name, self.values)


def with_parameters(name: str, values: Mapping[str, Any]) -> str:
    """`expert:caution=2,mistakes=0.1`."""
    typed = ",".join(f"{key}={value}" for key, value in values.items())
    return f"{name}:{typed}" if typed else name
