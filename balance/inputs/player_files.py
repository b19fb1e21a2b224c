"""A `.player` file as a strategy, and how the game differs from the one that it learned."""

from __future__ import annotations

import ast
import functools
import inspect
import logging
import os
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

from balance import files
from balance.core import authored
from balance.core.game import Game
from balance.core.standing import names_in
from balance.core.strategy import PLAYERS, Player, Strategy
from balance.engine.bases import choose, lineage
from balance.engine.digests import digest
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.inputs.code import load_file
from balance.inputs.declared import strategy_from
from balance.inputs.differing import changes_in_words
from balance.inputs.names import listed
from balance.inputs.text_files import is_file, read_bytes
from balance.inputs.values import plain
from balance.learning import player_file
from balance.learning.minds import Networked, learnable
from balance.learning.network import Network
from balance.learning.player_file import About, Base, PlayerFile, Rules
from balance.learning.practice import NAME
from balance.learning.sources import sources_of
from balance.learning.traits import traits_of
from balance.native.cards import MOST_SEATS

SUFFIX = ".player"
_MOST_BYTES = 100 * 2**20
_NO_RULE = ("seconds_per_turn",)


def is_player_file(path: files.StrPath) -> bool:
    return os.fspath(path).lower().endswith(SUFFIX)


class StoredPlayer(Networked):
    """One that has been trained, and is or can be a file."""

    def __init__(self, file: PlayerFile, base: Player) -> None:
        super().__init__(NAME, base, file.network, file.about.mixes)
        self.about, self.content, self.digest = file.about, file.content, file.digest

    def warnings(self, scenario: Scenario, player: Player) -> list[str]:
        name, found = player.path or "The learned player", list(self.about.warnings)
        if changes := list(self._changes(scenario)):
            found.append(
                f"{name} learned under other rules "
                f"({listed(changes)}). It cannot read rules, so it may play these badly: train "
                "another, or use --strategy learned."
            )
        if lost := self._lost(scenario):
            found.append(
                f"{name} went by {listed(lost, 4)}, which the game no longer has. It may now play "
                "far worse: train another."
            )
        base = self.base_player
        now = _base_of(scenario.game, base, "")
        if (now.versions, now.code) != (self.about.base.versions, self.about.base.code):
            found.append(
                f"{name} relies on the strategy {base.label}, which "
                "has changed since it was trained. Train it again."
            )
        return found

    def _changes(self, scenario: Scenario) -> Iterator[str]:
        then, now = self.about.rules, _rules_of(scenario)
        yield from changes_in_words(then.settings, now.settings)
        if then.version != now.version:
            yield f"version {then.version} → {now.version}"
        elif then.code and now.code and then.code != now.code:
            yield "the game's code has changed"

    def _lost(self, scenario: Scenario) -> list[str]:
        """What it went by, and the game no longer has. A smaller table is a change of rules."""
        encoding, known = self.network.encoding, sources_of(scenario, 0)
        lost = [each.source for each in encoding.read if each.source not in known]
        decisions = {each.name: each for each in learnable(scenario)}
        for name, traits in encoding.traits.items():
            if name not in decisions:
                lost.append(f"the decision {name}")
            else:
                known = traits_of(scenario, decisions[name])
                lost += [each.source for each in traits if each.source not in known]
        seats = scenario.settings.seat_count()
        gone = [f"@{step}" for step in range(seats, MOST_SEATS)]
        return [each for each in dict.fromkeys(lost) if set(gone).isdisjoint(each.split("."))]

    def content_for(self, path: files.StrPath, game: Game) -> bytes:
        """As a file at this path, from which the way to its base's file is then given."""
        base = self.base_player
        check_can_name(base, game)
        place = files.named(base.path).absolute()
        try:
            way = Path(os.path.relpath(place, files.named(path).absolute().parent)).as_posix()
        except ValueError:  # on another drive
            way = place.as_posix()
        own = self.about.base.model_copy(update={"path": way if base.path else ""})
        return player_file.encode(self.about.model_copy(update={"base": own}), self.network).content


def check_can_name(base: Player, game: Game) -> None:
    if not base.path and game.strategies_of().get(base.strategy.name) is not base.strategy:
        raise InputError(
            f"the strategy '{base.label}' is a Python object, which a player's file cannot name. "
            "Put it in a .py file, and give that file's path."
        )


def new_player(scenario: Scenario, base: Player, network: Network, **more: Any) -> StoredPlayer:
    """`more` are the rest of `About`."""
    own = _base_of(scenario.game, base, base.path)
    about = About(game=scenario.game.name, rules=_rules_of(scenario), base=own, **more)
    return StoredPlayer(player_file.encode(about, network), base)


def open_player(path: str, game: Game) -> StoredPlayer:
    content = read_bytes(path, _MOST_BYTES)
    base = _decoded(content, path, game).about.base
    if not base.path:
        if base.name not in game.strategies_of():
            raise InputError(
                f"{path} relies on the strategy '{base.name}', which {game.name} no longer has. "
                "Put it back, or train the player again."
            )
        return stored_player(game, content, path, game.strategy(base.name), "")
    place = os.path.normpath(Path(path).parent / base.path)
    files.seek(place)
    if not (place.lower().endswith(".py") and is_file(place)):
        raise InputError(f"{path} relies on the strategy in {place}, which is not there")
    logging.getLogger("balance").warning("%s names the Python file %s: running it.", path, place)
    return stored_player(game, content, path, strategy_from(load_file(place), game, PLAYERS), place)


@functools.lru_cache(maxsize=64)
def stored_player(
    game: Game, content: bytes, path: str, base: Strategy, base_path: str
) -> StoredPlayer:
    """The same object each time, so that two readings of one file do not differ."""
    file = _decoded(content, path, game)
    try:
        return StoredPlayer(file, choose(game, base, file.about.base.values, base_path))
    except InputError as error:
        raise InputError(f"{path} relies on a strategy that has changed: {error}") from None


@functools.lru_cache(maxsize=16)
def _decoded(content: bytes, path: str, game: Game) -> PlayerFile:
    file = player_file.decode(content, path)
    if file.about.game != game.name:
        raise InputError(f"{path} learned to play '{file.about.game}', not '{game.name}'")
    learned = file.network.encoding.traits
    if learned.keys().isdisjoint(each.name for each in game.decisions):
        raise InputError(
            f"{path} learned another game called '{game.name}': this one has none of its "
            f"decisions ({listed(list(learned))})"
        )
    return file


def _rules_of(scenario: Scenario) -> Rules:
    game = scenario.game
    left_out = (*_NO_RULE, *names_in(game.characters))
    settings = {key: each for key, each in plain(scenario.settings).items() if key not in left_out}
    return Rules(version=game.version, code=_code_of(game), settings=settings)


@functools.lru_cache(maxsize=16)
def _code_of(game: Game) -> str:
    return _source_digest([*game._functions(()), *authored.functions_from([game.prepare])])


def _base_of(game: Game, base: Player, path: str) -> Base:
    line = lineage(game, base.strategy)
    declared = [function for each in line.strategies for function in each.decisions.values()]
    defaults = {name: each.default for name, each in line.params.items()}
    return Base(
        name=base.strategy.name,
        path=path,
        values=dict(base.values),
        versions={each.name: each.version for each in line.strategies},
        code=digest([_source_digest(authored.functions_from(declared)), defaults]),
    )


def _source_digest(functions: Iterable[FunctionType]) -> str:
    """Comments and spacing do not count, nor does the version of Python. Empty with no source."""
    parts = []
    for function in functions:
        try:
            source = textwrap.dedent(inspect.getsource(function))
        except (OSError, SyntaxError):
            return ""
        try:
            source = ast.unparse(ast.parse(source))
        except SyntaxError:  # a lambda, within a longer statement
            source = source.strip()
        read = sorted(authored.values_read(function).items())
        parts.append(repr([source, [(name, each) for name, each in read if _is_plain(each)]]))
    return digest(sorted(parts))


def _is_plain(value: Any) -> bool:
    if type(value) in (tuple, list):
        return all(map(_is_plain, value))
    if type(value) is dict:
        return _is_plain(list(value.items()))
    return type(value) in (bool, int, float, str)
