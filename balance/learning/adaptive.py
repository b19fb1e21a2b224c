"""`learned`: the strategy that is trained afresh for each scenario, and remembered."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from balance.core.game import Game
from balance.core.goal import Goal
from balance.core.strategy import AT_RANDOM, Param, Player, Strategy
from balance.engine.bases import handicaps_of
from balance.engine.guides import Binders, Guide, Guided
from balance.engine.restrictions import restrictions_in, restrictions_of
from balance.engine.scenario import Scenario
from balance.errors import InputError, suggestion
from balance.learning.minds import Minds, Networked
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
    "learns": _Text("", "Decisions, joined by /. Its strategy makes the rest."),
    "corrects": _Text("", "A strategy or a .py file, to correct in place of the default one."),
    "adapts": Param(True, "Whether it is trained under any never_chooses, and the like."),
    "mixes": Param(False, "Whether it mixes its choices, for a game of bluff."),
}


class Adaptive(Guided):
    _trainings = TRAININGS

    def __init__(self, game: Game, corrected: Strategy | None, path: str) -> None:
        """`path` is that of the file which `corrected` came from."""
        self.corrected = Player(corrected, path=path) if corrected else None
        params: dict[str, Any] = dict(_PARAMS) if corrected else {"mistakes": 0.0, **_PARAMS}
        description = "Trained for each scenario on first use, and remembered."
        super().__init__(LEARNED, description, base=corrected or game.default(), params=params)

    def guide(self, scenario: Scenario, player: Player, binders: Binders) -> Guide:
        trained = players_for(_wanted_for(scenario, player))
        networks = [each.network for each in trained]
        return Minds(scenario, binders, networks, trained[0].about.mixes)

    def warnings(self, scenario: Scenario, player: Player) -> list[str]:
        trained = players_for(_wanted_for(scenario, player))
        return list(dict.fromkeys(text for each in trained for text in each.about.warnings))


@functools.lru_cache(maxsize=64)
def adaptive(game: Game, corrected: Strategy | None = None, path: str = "") -> Adaptive:
    return Adaptive(game, corrected, path)


def correcting(game: Game, player: Player) -> Player:
    """`learned`, as a correction to this player, whose parameters it keeps."""
    values = {"corrects": player.path or player.strategy.name, **player.values}
    return Player(adaptive(game, player.strategy, player.path), values)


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
        assert isinstance(player.strategy, Adaptive)
        corrected = player.strategy.corrected
        others = {name: value for name, value in player.values.items() if name not in ours}
        base = replace(corrected or Player(game.default()), values=others)
        own = replace(scenario.alone, players=(base,), counts_cards=False)
        restrictions_of(game, scenario.settings, player)  # so that a refusal has its typed name
        limits = [each for each in restrictions_in(game, player).items() if each[0] != AT_RANDOM]
        learns = tuple(filter(None, values["learns"].split("/")))
        wish = Wish(values["training_games"], aim_in(scenario, player), learns, values["mixes"])
        wish = wish._replace(
            corrects=bool(corrected), limits=tuple(limits if values["adapts"] else ())
        )
        known[player.label] = Wanted.of(own, wish)
    return known[player.label]


def one_of(scenario: Scenario, player: Player) -> Player:
    """The first of a `learned` player's trainings, as a player by itself."""
    wanted = _wanted_for(scenario, player)
    trained = players_for(wanted)[0]
    base = wanted.scenario.players[0]
    return Player(Networked(LEARNED, base, trained.network, trained.about.mixes))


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
