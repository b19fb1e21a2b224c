"""A strategy together with its bases: who makes each decision, and what each one is shown.

A strategy's parameters and memory begin with its base's, so a base's compiled functions serve every
strategy built on it, unchanged.
"""

from __future__ import annotations

import functools
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from balance.core import authored
from balance.core.cards import CARDS
from balance.core.game import RANDOM, Game
from balance.core.match import Empty
from balance.core.strategy import (
    HANDICAPS,
    MISTAKES,
    PLAYERS,
    RESTRICTIONS,
    CardParam,
    Param,
    Player,
    Strategy,
    takes_arguments,
)
from balance.errors import InputError, suggestion
from balance.native.cards import NO_NAMES
from balance.native.records import Record, laid_over, link, record_class


@dataclass(frozen=True, eq=False)
class Lineage:
    strategy: Strategy
    base: Lineage | None
    params: Mapping[str, Param]
    """Its own and its bases', `mistakes` among them."""
    params_class: type[Record]
    memory_class: type[Record]
    cache_owner: Strategy | None
    tables_owner: Strategy | None
    view_class: type[Record]

    @property
    def strategies(self) -> list[Strategy]:
        """This one, then its bases."""
        return [self.strategy, *(self.base.strategies if self.base else ())]

    def maker(self, decision: str) -> Lineage:
        """The nearest of this strategy and its bases that makes `decision`."""
        if decision in self.strategy.decisions or self.base is None:
            return self
        return self.base.maker(decision)


@functools.lru_cache(maxsize=256)
def lineage(game: Game, strategy: Strategy) -> Lineage:
    base_strategy = _base(game, strategy)
    base = lineage(game, base_strategy) if base_strategy else None
    params = _params(game, strategy, base.params if base else {"mistakes": MISTAKES})
    for warning in (*game._check_reads(strategy), *_shared_memory(game, strategy, base)):
        _warn_once(game, warning)
    params_class = record_class("Params", {name: each.stored for name, each in params.items()})
    memory_class = _memory(strategy, base.memory_class if base else Empty)
    cache_owner = strategy if strategy.cache else base.cache_owner if base else None
    tables_owner = strategy if strategy.tables else base.tables_owner if base else None
    links = {
        "params": link(params_class, "constant"),
        "memory": link(memory_class),
        "cache": link((cache_owner and cache_owner.cache) or Empty),
        "tables": link((tables_owner and tables_owner.tables) or Empty, "constant"),
    }
    view = record_class("View", links, game.view_class)
    return Lineage(
        strategy, base, params, params_class, memory_class, cache_owner, tables_owner, view
    )


@functools.lru_cache(maxsize=256)
def _warn_once(game: Game, warning: str) -> None:
    logging.getLogger("balance").warning("%s", warning)


def forget() -> None:
    """Let go of the games seen so far, and give any warning again, as a new process would."""
    lineage.cache_clear()
    _warn_once.cache_clear()


def _base(game: Game, strategy: Strategy) -> Strategy | None:
    needed = [each.name for each in game.decisions if each.side == strategy.side]
    for name, function in strategy.decisions.items():
        if name not in needed:
            raise InputError(
                f"strategy '{strategy.name}': {game.name} has no decision '{name}'. "
                + suggestion(name, needed)
            )
        if not takes_arguments(function, 1):
            raise InputError(f"strategy '{strategy.name}': '{name}' must be a function of one view")
    if isinstance(strategy.base, str):
        return game.strategy(strategy.base, strategy.side)
    if strategy.base or set(needed) <= set(strategy.decisions):
        return strategy.base
    if strategy.name == RANDOM and strategy in game.strategies:
        return game.plain_random(strategy.side)
    default = game.default(strategy.side)
    return game.strategy(RANDOM, strategy.side) if strategy is default else default


def _params(game: Game, strategy: Strategy, inherited: Mapping[str, Param]) -> dict[str, Param]:
    params = dict(inherited)
    for name, given in strategy.params.items():
        try:
            _check_name(strategy, name, inherited.get(name))
            if name in inherited:
                default = given.default if isinstance(given, Param) else given
                params[name] = replace(inherited[name], default=inherited[name].check(default))
            else:
                params[name] = _declared(game, given)
                params[name].check(params[name].default)
        except ValueError as error:
            raise InputError(f"strategy '{strategy.name}': parameter '{name}' {error}") from None
    return params


def _declared(game: Game, given: Any) -> Param:
    if not isinstance(given, Param):
        return Param(given)
    if given.words is not CARDS:
        return given
    if not game._naming.ids:
        raise ValueError(f"is a card, but {NO_NAMES}")
    return CardParam(
        given.default,
        given.description,
        words=game._naming.ids,
        length=given.length,
        names=game._naming.names,
    )


def _check_name(strategy: Strategy, name: str, inherited: Param | None) -> None:
    """Refuses a parameter that is meant as a new one, and would be taken for another."""
    given = strategy.params[name]
    if name == "view" or name in vars(Record):
        raise ValueError("has a name that compiled code keeps for itself: choose another")
    if name == "mistakes":
        is_read = name in authored.names_in(authored.functions_from(strategy.decisions.values()))
        is_count = isinstance(given, Param) and (given.words or 1 < given.high < Param.high)
        if is_read or is_count:
            raise ValueError(
                "is one that every strategy has: the share of its decisions that balance makes at "
                "random. Give yours another name"
            )
    elif inherited and isinstance(given, Param) and given.words is not CARDS and given.words:
        if (given.words, given.length) != (inherited.words, inherited.length):
            raise ValueError("is its base's too, where it takes other values: choose another name")


def _shared_memory(game: Game, strategy: Strategy, base: Lineage | None) -> Iterator[str]:
    """A field that it declares for itself, and that a base which plays beside it has too."""
    needed = {each.name for each in game.decisions if each.side == strategy.side}
    if not (base and strategy.memory) or needed <= strategy.decisions.keys():
        return
    for owner in base.strategies:
        if owner.memory and not issubclass(strategy.memory, owner.memory):
            for name in strategy.memory._layout.fields.keys() & owner.memory._layout.fields:
                yield (
                    f"The strategy '{strategy.name}' shares the memory field '{name}' with its "
                    f"base, '{owner.name}'. If it is meant to be its own, give it another name."
                )


def _memory(strategy: Strategy, inherited: type[Record]) -> type[Record]:
    if strategy.memory is None:
        return inherited
    taken = inherited._layout.fields
    own = {name: field.kind for name, field in strategy.memory._layout.fields.items()}
    if strategy.memory._layout.has_pointers:
        raise InputError(f"strategy '{strategy.name}': memory cannot have tables or links")
    for name, kind in own.items():
        if name in taken and taken[name].kind.key != kind.key:
            raise InputError(f"strategy '{strategy.name}': its base has a memory field '{name}'")
    return laid_over(inherited, strategy.memory)


def choose(game: Game, strategy: Strategy, values: Mapping[str, Any], path: str = "") -> Player:
    """A strategy with some of its parameters set, each checked."""
    params, checked = lineage(game, strategy).params, {}
    handicaps = handicaps_of(game, Player(strategy, values))
    for name, value in values.items():
        if name in handicaps:  # checked once the settings are known
            continue
        if name not in params:
            raise InputError(
                f"strategy '{path or strategy.name}' has no parameter '{name}'. "
                + suggestion(name, params)
            )
        try:
            checked[name] = params[name].check(value)
        except ValueError as error:
            raise InputError(f"strategy '{path or strategy.name}': '{name}' {error}") from None
    changed = {name: value for name, value in checked.items() if value != params[name].default}
    return Player(strategy, changed | handicaps, path)


def handicaps_of(game: Game, player: Player) -> dict[str, str]:
    """A parameter of the strategy's own, under one of their names, is no handicap."""
    known = (*HANDICAPS, *RESTRICTIONS) if player.strategy.side == PLAYERS else RESTRICTIONS
    names = [name for name in known if name in player.values]
    if not names:
        return {}
    own = lineage(game, player.strategy).params
    return {name: str(player.values[name]) for name in names if name not in own}


def packed_params(game: Game, player: Player) -> Any:
    """The record that the player's functions read as `view.params`."""
    found = lineage(game, player.strategy)
    values = {name: player.values.get(name, each.default) for name, each in found.params.items()}
    record = found.params_class()
    for name, value in values.items():
        setattr(record, name, found.params[name].pack(value))
    return record
