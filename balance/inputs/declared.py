"""The game or the strategy that a user's loaded file declares."""

import functools
import inspect
import os
import weakref
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from balance import games
from balance.core.game import Game
from balance.core.strategy import PLAYERS, Strategy
from balance.engine.bases import lineage
from balance.errors import InputError, suggestion
from balance.files import StrPath
from balance.inputs.code import load_file, names_read, typed_path
from balance.inputs.names import listed, near_name, same_name
from balance.inputs.text_files import is_file, refuse_address
from balance.native.records import Record

_EXTRAS = ("PARAMS", "Memory", "BASE")
_data: weakref.WeakKeyDictionary[Game | Strategy, list[str]] = weakref.WeakKeyDictionary()
_sheets: weakref.WeakKeyDictionary[Game | Strategy, dict[str, bytes]] = weakref.WeakKeyDictionary()


def load_game(game: StrPath | Game) -> tuple[Game, str]:
    """A built-in game by its name, or the one in a user's file; and that file's path, if any."""
    if isinstance(game, Game):
        return game, ""
    if not isinstance(game, str | os.PathLike):
        raise InputError(f"a game is a name, a .py file or a Game, not {game!r}")
    text = os.fspath(game)
    refuse_address(text)
    if text.lower().endswith(".py"):
        return game_from(load_file(text)), text
    if name := same_name(text, games.names()):
        return games.built_in(name), ""
    if is_file(f"{text}.py"):
        raise InputError(f"there is no game '{text}'. Did you mean '{text}.py'?")
    raise InputError(
        f"there is no game '{text}'. {suggestion(text, games.names())} "
        "For a game of your own, give its .py file."
    )


def game_from(module: ModuleType) -> Game:
    found = {name: value for name, value in vars(module).items() if isinstance(value, Game)}
    if not found:
        raise InputError(
            f"{typed_path(module)} holds no game. It needs a line such as game = balance.Game(...)."
        )
    game = _only(found, "game", module)
    _data[game], _sheets[game] = module.__data_digests__, module.__sheets__
    return game


def data_of(loaded: Game | Strategy) -> list[str]:
    """A digest of each data file that was read as its file was run."""
    return _data.get(loaded, [])


def sheets_of(loaded: Game | Strategy) -> dict[str, bytes]:
    """The sheets that `with_deck` read as its file was run."""
    return _sheets.get(loaded, {})


def _only(found: Mapping[str, Any], what: str, module: ModuleType) -> Any:
    if what not in found and len(set(found.values())) > 1:
        raise InputError(
            f"{typed_path(module)} holds more than one {what}: {listed(found)}. "
            f"Call the one to be played `{what}`."
        )
    return found.get(what) or next(iter(found.values()))


@functools.lru_cache(maxsize=64)
def strategy_from(module: ModuleType, game: Game, side: str = PLAYERS) -> Strategy:
    """The file's one `Strategy`, or else one made of its functions named after decisions."""
    objects = _own_strategies(module, game)
    on_side = {name: each for name, each in objects.items() if each.side == side}
    if objects and not on_side:
        other = next(iter(objects.values())).side
        raise InputError(
            f"{typed_path(module)}: its strategy plays the {other}, not the {side}. "
            f'Give it side="{side}" if that is what it is for.'
        )
    declared = _only(on_side, "strategy", module) if on_side else None
    _refuse_unused(module, game, declared, side)
    strategy = declared or _of_functions(module, game, side)
    try:
        lineage(game, strategy)
    except InputError as error:
        raise InputError(f"{typed_path(module)}: {error}") from None
    if strategy not in game.strategies:
        _data[strategy], _sheets[strategy] = module.__data_digests__, module.__sheets__
    return strategy


def _own_strategies(module: ModuleType, game: Game) -> dict[str, Strategy]:
    """Those that are neither the game's nor there only to be built on."""
    found = {name: value for name, value in vars(module).items() if isinstance(value, Strategy)}
    others = [*game.strategies, found.get("BASE"), *(each.base for each in found.values())]
    own = {name: each for name, each in found.items() if name == "strategy" or each not in others}
    if any(_is_own(each.name, vars(module)) for each in game.decisions):
        # With decisions of its own, the file does not mean a strategy that it merely imports.
        return {name: each for name, each in own.items() if _made_here(each, module)}
    return own


def _is_own(name: str, names: Mapping[str, Any]) -> bool:
    """Whether a file has this name, other than by `from balance import draw`."""
    if name not in names:
        return False
    home = getattr(names[name], "__module__", None) or ""
    is_ours = home.startswith("balance.") and not home.startswith("balance.games.")
    return not (is_ours and getattr(names[name], "__name__", "") == name)


def _made_here(strategy: Strategy, module: ModuleType) -> bool:
    homes = [getattr(each, "__module__", "") for each in strategy.decisions.values()]
    return not homes or module.__name__ in homes or strategy is vars(module).get("strategy")


def _of_functions(module: ModuleType, game: Game, side: str) -> Strategy:
    path, names = typed_path(module), vars(module)
    decisions = [each.name for each in game.decisions if each.side == side]
    made = {name: names[name] for name in decisions if _is_own(name, names)}
    has_functions = any(
        inspect.isfunction(each) and each.__module__ == module.__name__ for each in names.values()
    )
    if not made and (has_functions or not ("BASE" in names or "PARAMS" in names)):
        raise InputError(
            f"{path} makes none of the decisions of {game.name}'s {side}. "
            f"Give it a function named after one of them: {listed(decisions)}."
        )
    params, memory, base = (names.get(name) for name in _EXTRAS)
    if not isinstance(params, Mapping | None):
        raise InputError(f'{path}: PARAMS must be a dict, such as {{"caution": 2}}')
    if memory is not None and not (isinstance(memory, type) and issubclass(memory, Record)):
        raise InputError(f"{path}: Memory must be declared as `class Memory(balance.Record):`")
    if not isinstance(base, str | Strategy | None):
        raise InputError(f"{path}: BASE must be a strategy or the name of one")
    description = " ".join((module.__doc__ or "").strip().split("\n\n")[0].split())
    return Strategy(
        Path(path).stem,
        description,
        base=base,
        params=params,
        memory=memory,
        side=side,
        decisions=made,
    )


def _refuse_unused(module: ModuleType, game: Game, strategy: Strategy | None, side: str) -> None:
    """Refuses what would be passed over in silence: misspelt, or not given to the `strategy`."""
    names, decisions = vars(module), [each.name for each in game.decisions if each.side == side]
    for name in sorted(names.keys() - names_read(module)):
        function = getattr(names[name], "py_func", names[name])
        if inspect.isfunction(function) and function.__module__ == module.__name__:
            place = f"{typed_path(module)}, line {function.__code__.co_firstlineno}"
            if strategy and name in decisions:
                raise InputError(
                    f"{place}: '{name}' is never used. Give the Strategy {name}={name}."
                )
            is_decision = any(each.name == name for each in game.decisions)
            meant = None if is_decision else near_name(name, decisions)
            if not (meant or is_decision or strategy) and _takes_a_view(function):
                raise InputError(
                    f"{place}: '{name}' is never used. The decisions of {game.name}'s {side} are "
                    f"{listed(decisions)}."
                )
        else:
            place = typed_path(module)
            meant = None if inspect.ismodule(function) else same_name(name, _EXTRAS)
            meant = None if meant in names else meant
        if meant and not strategy:
            raise InputError(f"{place}: '{name}' is never used. Did you mean '{meant}'?")


def _takes_a_view(function: Any) -> bool:
    return list(inspect.signature(function).parameters) == ["view"]
