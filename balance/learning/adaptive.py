"""`learned`: the strategy that is trained afresh for each scenario, and remembered."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from balance.core.game import Game
from balance.core.goal import Goal
from balance.core.strategy import Param, Player
from balance.engine.bases import handicaps_of
from balance.engine.guides import Binders, Guide, Guided
from balance.engine.scenario import Scenario
from balance.errors import InputError, suggestion
from balance.learning.minds import Minds
from balance.learning.payoffs import aim_of, is_to_win
from balance.learning.player_file import PlayerFile
from balance.learning.remembered import TRAININGS, Wanted, Wish, players_for, train_all

LEARNED = "learned"


@dataclass(frozen=True)
class _Text(Param):
    """Read only in Python."""

    @property
    def stored(self) -> Any:
        return bool

    def check(self, value: Any) -> str:
        return str(value).strip()

    def pack(self, value: Any) -> bool:
        return bool(value)


_PARAMS = {
    "training_games": Param(0, "Games for each training; 0 to suit the game.", 0, 10**10),
    "plays_for": _Text("", "A measure, as --goal takes it. By default, the game's own goal."),
    "learns": _Text("", "Decisions, joined by /. The default strategy makes the rest."),
    "mixes": Param(False, "Whether it mixes its choices, for a game of bluff."),
}


class Adaptive(Guided):
    _trainings = TRAININGS

    def __init__(self, game: Game) -> None:
        params: dict[str, Any] = {"mistakes": 0.0, **_PARAMS}
        description = "Trained for each scenario on first use, and remembered."
        super().__init__(LEARNED, description, base=game.default(), params=params)

    def guide(self, scenario: Scenario, player: Player, binders: Binders) -> Guide:
        trained = players_for(_wanted_for(scenario, player))
        networks = [each.network for each in trained]
        return Minds(scenario, binders, networks, trained[0].about.mixes)

    def warnings(self, scenario: Scenario, player: Player) -> list[str]:
        trained = players_for(_wanted_for(scenario, player))
        return list(dict.fromkeys(text for each in trained for text in each.about.warnings))


@functools.lru_cache(maxsize=64)
def adaptive(game: Game) -> Adaptive:
    return Adaptive(game)


def aim_in(scenario: Scenario, player: Player) -> str:
    """What a `learned` player plays for."""
    typed = player.values.get("plays_for")
    goal = Goal.read(typed or scenario.game.goal or "win_rate")
    aim = aim_of(scenario, goal)
    if typed and not aim and not is_to_win(goal):
        known = [each.name for each in scenario.game.measures if each.axis == "seat"]
        raise InputError(
            f"{LEARNED}: rivals cannot play for {goal}, as it is not a measure of which each seat "
            f"has its own. {suggestion(goal.measure, ['win_rate', *known])}"
        )
    return aim


def playing_for(scenario: Scenario, goal: Goal) -> Scenario:
    """With this as the goal of each `learned` player that has not been given one."""

    def told(player: Player) -> Player:
        if not isinstance(player.strategy, Adaptive) or "plays_for" in player.values:
            return player
        if aim_in(scenario, player) == aim_of(scenario, goal):
            return player
        own = aim_of(scenario, goal) or "win_rate"
        return replace(player, values={**player.values, "plays_for": own})

    players = tuple(map(told, scenario.players))
    return scenario if players == scenario.players else replace(scenario, players=players)


_wanted: weakref.WeakKeyDictionary[Scenario, dict[str, Wanted]] = weakref.WeakKeyDictionary()


def _wanted_for(scenario: Scenario, player: Player) -> Wanted:
    """Who else sits at the table makes no difference to it."""
    known = _wanted.setdefault(scenario, {})
    if player.label not in known:
        game = scenario.game
        values = {name: player.values.get(name, each.default) for name, each in _PARAMS.items()}
        ours = {"mistakes", *_PARAMS, *handicaps_of(game, player)}
        base = Player(game.default(), {k: v for k, v in player.values.items() if k not in ours})
        own = replace(scenario, players=(base,), companions=None, counts_cards=False)
        learns = tuple(filter(None, values["learns"].split("/")))
        wish = Wish(values["training_games"], aim_in(scenario, player), learns, values["mixes"])
        known[player.label] = Wanted.of(own, wish)
    return known[player.label]


def _wanted_in(scenarios: Iterable[Scenario]) -> dict[str, Wanted]:
    found = (
        _wanted_for(each, player)
        for scenario in scenarios
        if scenario.schema.trainings > 1
        for each in (scenario.alone, *scenario.company)
        for player in each.players
        if isinstance(player.strategy, Adaptive)
    )
    return {each.key: each for each in found}


def keys_in(scenario: Scenario) -> set[str]:
    return set(_wanted_in([scenario]))


def trained_in(scenario: Scenario) -> dict[str, list[PlayerFile]]:
    """Its `learned` players, by their keys."""
    return {key: players_for(each) for key, each in _wanted_in([scenario]).items()}


def train_for(scenarios: Iterable[Scenario], threads: int) -> None:
    """Train all that these scenarios lack."""
    train_all(list(_wanted_in(scenarios).values()), threads)
