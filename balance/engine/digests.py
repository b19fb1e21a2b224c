"""Digests that change whenever a game's or a strategy's code does, or the data that it makes.

Only users' code counts. The package's own goes by its versions, so that a run outlives a release
which changes no game.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

from balance.core.game import Game
from balance.core.memo import Memo
from balance.core.settings import Settings
from balance.core.strategy import Player, Strategy
from balance.engine.bases import Lineage, lineage, packed_params
from balance.errors import BalanceError
from balance.native import is_users
from balance.native.fingerprint import fingerprint, plain_function, reach
from balance.native.records import Link, Record
from balance.native.rows import Row

_PACKAGE = Path(__file__).parent.parent


def digest(data: Any) -> str:
    """Of plain JSON, in which the order of keys counts."""
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:32]


@functools.cache
def package_digest(folder: str) -> str:
    """Of the source in one of this package's folders, whatever its line endings."""
    files = {
        file.relative_to(_PACKAGE).as_posix(): file for file in (_PACKAGE / folder).rglob("*.py")
    }
    if not files:
        raise FileNotFoundError(f"{_PACKAGE / folder} holds no source")
    return digest([(name, files[name].read_text(encoding="utf-8")) for name in sorted(files)])


def game_digest(game: Game) -> str:
    settings = [cls for cls in game.settings.__mro__ if not cls.__module__.startswith("pydantic")]
    methods = [_function_of(each) for cls in settings for each in vars(cls).values()]
    code = [_fingerprints([game.play, game.prepare, game.give, *methods]), _decisions(game)]
    code += [_code_of(game, strategy) for strategy in game.strategies]
    code.append(_layouts(game.state, game.hidden, game.private, game.cache, game.rules))
    return digest(code)


def strategy_digest(game: Game, strategy: Strategy) -> str:
    return digest(_code_of(game, strategy))


def kernels_digest(game: Game, strategies: Iterable[Strategy]) -> str:
    """Of all that users' compiled functions reach, such as a constant read from a data file."""
    functions: list[Any] = [game.play, game.give, *game._features, *_methods(game.match_class)]
    for strategy in strategies:
        for each in ancestry(game, strategy):
            functions += [*each.strategy.decisions.values(), *_methods(each.view_class)]
    return digest([_fingerprints(functions), _decisions(game)])


def tables_digests(game: Game, settings: Settings, players: Sequence[Player]) -> list[str]:
    """Of what users' `prepare` and `make_tables` return, which may come from any file at all."""
    rules = functools.cache(lambda: game.make_rules(settings))
    made: list[Record] = []
    with contextlib.suppress(BalanceError):  # if it matters, the run will say so
        if _users([game.prepare]):
            made.append(rules())
        for player in {(each.strategy, each.label): each for each in players}.values():
            for make in _users(s.make_tables for s in lineage(game, player.strategy).strategies):
                made.append(make(settings, rules(), packed_params(game, player)))
    return list(map(record_digest, made))


def record_digest(record: Record) -> str:
    return hashlib.sha256(b"".join(_contents(record))).hexdigest()[:32]


def _contents(value: Any) -> Iterator[bytes]:
    """All that a record holds, with no addresses."""
    if isinstance(value, Memo):  # what it has learnt so far changes no game
        yield b"memo"
    elif isinstance(value, Record) and value._layout.has_pointers:
        for name, field in value._layout.fields.items():
            is_unset = isinstance(field.kind, Link) and (
                value._offset + field.offset not in value._block.targets
            )
            yield from _contents(None if is_unset else getattr(value, name))
    elif isinstance(value, tuple) or (isinstance(value, Row) and value._element.has_pointers):
        yield b"[%d]" % len(value)
        for each in Row.__iter__(value) if isinstance(value, Row) else value:  # a dict's too
            yield from _contents(each)
    elif isinstance(value, Record | Row):
        yield from (b"[%d]" % len(value._bytes), bytes(value._bytes))
    else:
        yield f"{value!r},".encode()


def ancestry(game: Game, strategy: Strategy) -> Iterator[Lineage]:
    """A strategy, then its base, and so on."""
    found: Lineage | None = lineage(game, strategy)
    while found:
        yield found
        found = found.base


def _code_of(game: Game, strategy: Strategy) -> list[Any]:
    """Its functions and its bases', and the fields of their memory."""
    code: list[Any] = []
    for each in ancestry(game, strategy):
        own = each.strategy
        if functions := _fingerprints([*own.decisions.values(), own.make_tables]):
            code.append(
                [list(own.decisions), functions, _layouts(own.memory, own.cache, own.tables)]
            )
    return code


def _methods(cls: type[Record]) -> list[Any]:
    """Those of the records that can be reached through one of this class."""
    return reach(None, [cls._layout]).functions


def _decisions(game: Game) -> list[Any]:
    """What each allows, if a user wrote the game."""
    if not _fingerprints([game.play]):
        return []
    return [
        [
            each.name,
            each.choices.start,
            each.choices.stop,
            _fingerprints([each.legal]),
            *each._offer.names,
        ]
        for each in game.decisions
    ]


def _layouts(*classes: type[Record] | None) -> list[str]:
    return [each._layout.key for each in classes if each]


def _function_of(member: Any) -> Any:
    """The function behind a method or a property."""
    holders = {property: "fget", functools.cached_property: "func"}
    holders |= dict.fromkeys((classmethod, staticmethod), "__func__")
    found = getattr(member, holders[type(member)]) if type(member) in holders else member
    return found if isinstance(found, FunctionType) else None


def _fingerprints(candidates: Iterable[Any]) -> list[str]:
    return [fingerprint(each, own_code_only=True) for each in _users(candidates)]


def _users(candidates: Iterable[Any]) -> list[FunctionType]:
    return [each for each in map(plain_function, candidates) if each and _is_users(each)]


def _is_users(function: Any) -> bool:
    return is_users(function.__code__) and not function.__module__.startswith("pydantic")
