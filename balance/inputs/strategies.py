"""Who plays: `--strategy` text, strategy objects and bare functions, as players."""

import functools
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance.core.game import Game
from balance.core.strategy import PLAYERS, Player, Strategy
from balance.engine.bases import choose, lineage
from balance.engine.guides import Guided
from balance.engine.scenario import Scenario
from balance.errors import InputError, plural, suggestion
from balance.inputs.code import load_file
from balance.inputs.declared import strategy_from
from balance.inputs.names import same_name
from balance.inputs.player_files import SUFFIX, is_player_file, open_player
from balance.inputs.text_files import is_file, read_bytes
from balance.inputs.typed import unquoted
from balance.inputs.values import plain
from balance.learning.adaptive import LEARNED, Adaptive, adaptive, correcting

STRATEGY = "strategy"

_CORRECTS = "corrects"
_FILE_END = re.compile(r"\.(?:py|player)(?=\s*(?:$|[:,]))", re.I)
_NAME = re.compile(r"(?:[A-Za-z]:[\\/])?[^:,]*")
_PARAMETER = re.compile(r"\s*[:,]\s*([\w-]+)\s*=([^,]*)")


Opener = Callable[[str, Game, str], Strategy]
"""From a file's path, the game and the side to the strategy in that file."""


def run_file(path: str, game: Game, side: str) -> Strategy:
    if not is_player_file(path):
        return strategy_from(load_file(path), game, side)
    if side != PLAYERS:
        raise InputError(f"{path} is a learned player, and cannot play the {side}")
    return open_player(path, game)


class _Unopened(Strategy):
    """Stands for a file that was not run: it can be named in settings, but must not be played."""


def leave_file(path: str, game: Game, side: str) -> Strategy:
    read_bytes(path)
    return _unopened(path, side)


@functools.lru_cache(maxsize=64)
def _unopened(path: str, side: str) -> Strategy:
    """The same object each time, so that two readings of one rules file do not differ."""
    return _Unopened(path, side=side)


class Label(str):
    """Players as `--strategy` takes them. It remembers them, as no text can name an object."""

    players: tuple[Player, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def label_of(players: tuple[Player, ...]) -> str:
    label = Label(",".join(player.label for player in players))
    label.players = players
    return label


def players_of(scenario: Scenario, side: str) -> tuple[Player, ...]:
    return scenario.players if side == PLAYERS else (scenario.player(side, 0),)


def names_seat(word: str) -> bool:
    """Whether this part of a key, after `strategy`, is meant as a seat and not as a parameter."""
    return bool(re.fullmatch(r"-?[0-9]+", word))


def seat_named(word: str, seats: int) -> int:
    """From 0."""
    if not 1 <= int(word) <= seats:
        raise InputError(
            f"{STRATEGY}.{word}: there is no seat {word}. The game has {plural(seats, 'seat')}, "
            "numbered from 1."
        )
    return int(word) - 1


def in_each_seat(players: tuple[Player, ...], seats: int) -> tuple[Player, ...]:
    return tuple(players[seat % len(players)] for seat in range(seats))


def with_seat(
    players: tuple[Player, ...], seats: int, seat: int, player: Player
) -> tuple[Player, ...]:
    """Seats that all play alike have one player, and so suit a table of any size."""
    seated = list(in_each_seat(players, seats))
    if seated[seat] == player:
        return players
    seated[seat] = player
    return (player,) if all(each == player for each in seated) else tuple(seated)


def read_players(
    game: Game, given: Any, side: str, present: Sequence[Player], opener: Opener = run_file
) -> tuple[Player, ...]:
    """One player, or one for each seat. Text may also name one of the `present` players."""
    if isinstance(given, Label) and given.players:
        return given.players
    if isinstance(given, list | tuple) and given:
        return tuple(
            each for part in given for each in read_players(game, part, side, present, opener)
        )
    if isinstance(given, os.PathLike):
        return (_named(game, os.fspath(given), {}, side, present, opener),)
    if isinstance(given, str):
        return tuple(_named(game, *each, side, present, opener) for each in split_strategies(given))
    if isinstance(given, Player):
        return (choose(game, given.strategy, given.values, given.path),)
    if callable(given) and not isinstance(given, type):
        given = _of_function(game, given, side)
    if not isinstance(given, Strategy):
        raise InputError(
            f"a strategy is a name, a .py file, a Strategy or a function, not {given!r}"
        )
    if given.side != side:
        raise InputError(f"strategy '{given.name}' plays the {given.side}, not the {side}")
    return (choose(game, given, {}),)


def split_strategies(text: str) -> list[tuple[str, dict[str, str]]]:
    """The name or path, and the parameters, of each strategy in `a,b:x=1,y=2,mine.py`."""
    found, rest = [], unquoted(text.strip())
    while True:
        ends = [end.end() for end in _FILE_END.finditer(rest) if is_file(rest[: end.end()])]
        end = ends[0] if ends else _NAME.match(rest).end()  # type: ignore[union-attr]
        name, values = rest[:end].strip(), {}
        while parameter := _PARAMETER.match(rest, end):
            values[parameter[1]], end = parameter[2].strip(), parameter.end()
        rest = rest[end:].strip()
        if not name or ("=" in name and not ends) or rest[:1] not in ("", ","):
            raise InputError(
                f"'{text}' is not a strategy. Write a name or a file, and any parameters "
                "after a colon, as in greedy:mistakes=0.05."
            )
        found.append((name, values))
        if not rest:
            return found
        rest = rest[1:].strip()


def _named(
    game: Game,
    name: str,
    values: Mapping[str, Any],
    side: str,
    present: Sequence[Player],
    opener: Opener,
) -> Player:
    known = {each.strategy.name: each.strategy for each in present if not each.path}
    known |= game.strategies_of(side)
    if name.lower().endswith((".py", SUFFIX)) or re.search(r"[/\\]", name):
        player = Player(opener(name, game, side), path=name)
    elif found := same_name(name, known):
        player = Player(known[found])
    elif side == PLAYERS and same_name(name, [LEARNED]):
        player, values = _learned(game, dict(values), present, opener)
    elif file := next(filter(is_file, (name + SUFFIX, f"{name}.py")), None):
        raise InputError(f"{game.name} has no strategy '{name}'. Did you mean '{file}'?")
    else:
        for other, key in {PLAYERS: STRATEGY, **game.sides}.items():
            if name in game.strategies_of(other):
                raise InputError(f"'{name}' plays the {other}, not the {side}: use {key}={name}")
        player = Player(game.strategy(name, side))
    return with_values(game, player, values)


def _learned(
    game: Game, values: dict[str, Any], present: Sequence[Player], opener: Opener
) -> tuple[Player, dict[str, Any]]:
    """With any strategy that it corrects, and the parameters that are still to be set."""
    key = same_name(_CORRECTS, values)
    if not key:
        return Player(adaptive(game)), values
    base = _named(game, str(values.pop(key)), {}, PLAYERS, present, opener)
    if isinstance(base.strategy, Guided):
        raise InputError(f"{LEARNED} corrects a written strategy, and {base.label} is not one")
    return correcting(game, base), values


def with_values(game: Game, player: Player, values: Mapping[str, Any]) -> Player:
    if isinstance(player.strategy, _Unopened):  # its parameters cannot be known
        return replace(player, values={**player.values, **values})
    params = lineage(game, player.strategy).params
    given = {same_name(name, params) or name: plain(value) for name, value in values.items()}
    merged = {**player.values, **given}
    if isinstance(player.strategy, Adaptive) and _CORRECTS in given:
        raise InputError(f"give the whole strategy: {LEARNED}:{_CORRECTS}={given[_CORRECTS]}")
    ordered = {name: merged[name] for name in params if name in merged} | merged
    return choose(game, player.strategy, ordered, player.path)


def with_parameter(
    game: Game, players: tuple[Player, ...], name: str, value: Any
) -> tuple[Player, ...]:
    """Sets a parameter for each of the players that has it."""
    has = [bool(same_name(name, lineage(game, each.strategy).params)) for each in players]
    return tuple(
        with_values(game, player, {name: value}) if has_it or not any(has) else player
        for player, has_it in zip(players, has, strict=True)
    )


@functools.lru_cache(maxsize=64)
def _of_function(game: Game, function: Callable[[Any], int], side: str) -> Strategy:
    name = getattr(function, "__name__", "")
    decisions = [each.name for each in game.decisions if each.side == side]
    if name not in decisions:
        raise InputError(
            f"a function given as a strategy is named after the decision that it makes, and "
            f"{game.name} has no decision '{name}'. {suggestion(name, decisions)}"
        )
    return Strategy(name, (function.__doc__ or "").strip(), side=side, decisions={name: function})
