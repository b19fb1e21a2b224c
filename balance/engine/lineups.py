"""Companions that deal out characters which the settings would otherwise fix to their seats."""

from __future__ import annotations

import enum
import itertools
import math
import random
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from balance.core.game import Game
from balance.core.settings import DeckSettings, Settings
from balance.core.standing import names_in
from balance.core.strategy import Player
from balance.engine import characters, winners
from balance.engine.added import Added
from balance.engine.scenario import Companions, Scenario
from balance.engine.schema import WINNER_ROW
from balance.errors import InputError, plural, suggestion

_MOST_LINE_UPS = 120


@dataclass(frozen=True)
class LineUps(Companions):
    """Each deal is played once more, by the next line-up of different characters in turn."""

    keys: tuple[str, ...]
    """A setting for each seat, or one that lists all the seats' characters."""
    take_turns = True

    def scenarios(self, main: Scenario) -> list[Scenario]:
        values = list(self._cast(main))
        return [
            replace(
                main.alone, settings=self._seated(main.settings, [values[at] for at in line_up])
            )
            for line_up in self._line_ups(main)
        ]

    def seated(self, scenario: Scenario) -> tuple[tuple[str, ...], list[int]]:
        """The characters' ids, and which of them the settings put in each seat."""
        cast, values = self._cast(scenario), [getattr(scenario.settings, k) for k in self.keys]
        if isinstance(values[0], list | tuple):
            values = list(values[0])
        places = [list(cast).index(each) for each in values]
        places += [-1] * (scenario.settings.seat_count() - len(places))
        return tuple(id for id, _ in cast.values()), places

    def _cast(self, main: Scenario) -> dict[Any, tuple[str, str]]:
        return cast_of(main.game, main.settings, self.keys)

    def _line_ups(self, main: Scenario) -> list[tuple[int, ...]]:
        return line_ups(len(self._cast(main)), main.settings.seat_count())

    def _seated(self, settings: Settings, chosen: Sequence[Any]) -> Settings:
        present = getattr(settings, self.keys[0])
        if isinstance(present, list | tuple):
            changes = {self.keys[0]: type(present)([*chosen, *present[len(chosen) :]])}
        else:
            changes = dict(zip(self.keys, chosen, strict=False))
        return settings.model_copy(update=changes)

    def lay_out(self, added: Added, main: Scenario) -> None:
        added.family(characters.WINS, dict(self._cast(main).values()))
        added.figure(characters.MATTERED)

    def rows_in_turn(
        self, main: Scenario, own: np.ndarray, rows: np.ndarray, turn: np.ndarray
    ) -> list[np.ndarray]:
        who = np.array(self._line_ups(main))[turn].T
        has_won = winners.won(rows[WINNER_ROW], len(who))
        return [characters.results(who, has_won, len(self._cast(main))), (rows != own).any(axis=0)]

    def stored(self) -> dict[str, Any]:
        return {"keys": list(self.keys)}

    @classmethod
    def restored(cls, data: Mapping[str, Any], players: Sequence[Player]) -> Self:
        return cls(tuple(data["keys"]))


def declared_by(game: Game) -> LineUps | None:
    if not game.characters or game._dealt_characters:
        return None
    return LineUps(names_in(game.characters))


def line_ups(cast: int, seats: int) -> list[tuple[int, ...]]:
    """Every one, if they are few. Otherwise a fixed sample, with everyone in each seat as often."""
    if math.perm(cast, seats) <= max(_MOST_LINE_UPS, cast * cast):
        return list(itertools.permutations(range(cast), seats))
    draw = random.Random(0).random  # the one method whose results Python keeps the same
    found: list[tuple[int, ...]] = []
    for _ in range(max(2 * _MOST_LINE_UPS // cast, cast)):
        ring = sorted(range(cast), key=lambda _: draw())
        found += [tuple((ring * 2)[start : start + seats]) for start in range(cast)]
    return found


def options_of(game: Game, key: str) -> tuple[Any, ...]:
    """The values that a setting, or each item of it, may have; none unless they are listed."""
    kind: Any = game.settings.model_fields[key].annotation
    if typing.get_origin(kind) in (list, tuple, Sequence) and typing.get_args(kind):
        kind = typing.get_args(kind)[0]
    if typing.get_origin(kind) is typing.Literal:
        return typing.get_args(kind)
    return tuple(kind) if isinstance(kind, enum.EnumMeta) else ()


def cast_of(game: Game, settings: Settings, keys: Sequence[str]) -> dict[Any, tuple[str, str]]:
    """Each character's value in the settings, with its id and its label."""
    fields, seats = game.settings.model_fields, settings.seat_count()
    for key in keys:
        if key not in fields:
            hint = suggestion(key, [*fields, *(each.name for each in game.measures)])
            raise InputError(f"characters: {game.name} has no setting or measure '{key}'. {hint}")
    options = options_of(game, keys[0])
    if not options or any(set(options_of(game, key)) != set(options) for key in keys):
        raise InputError(
            f"characters: {' and '.join(keys)} must list the same characters to choose from, as "
            'Literal["knight", "rogue"] or an Enum does'
        )
    is_list = isinstance(getattr(settings, keys[0]), list | tuple)
    if (is_list and len(keys) > 1) or (not is_list and len(keys) < seats):
        raise InputError(
            f"characters: name a setting for each of the {plural(seats, 'seat')}, or a single one "
            "that lists them all"
        )
    if len(options) < seats:
        raise InputError(
            f"characters: {plural(len(options), 'character')} cannot fill {seats} seats with "
            "different ones"
        )
    names = settings.card_names() if isinstance(settings, DeckSettings) else {}
    ids = [each.name.lower() if isinstance(each, enum.Enum) else str(each) for each in options]
    labels = [names.get(id) or id[:1].upper() + id[1:].replace("_", " ") for id in ids]
    return dict(zip(options, zip(ids, labels, strict=True), strict=True))
