"""Who is tried: each strategy at a few rates of mistakes, and then at more near the best."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from balance.core.game import RANDOM, Game
from balance.core.strategy import Player
from balance.engine.bases import lineage
from balance.inputs.strategies import with_values

Team = tuple[Player, ...]
"""One for all the seats, or one for each."""

MISTAKES = "mistakes"
COARSE = (0.0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
_FINE = tuple(
    thousandths / 1000
    for thousandths in (
        *range(0, 50, 5),
        *range(50, 100, 10),
        *range(100, 200, 20),
        *range(200, 500, 50),
        *range(500, 1000, 100),
    )
)
_LONG_LOG = 80
"""The games from which a log can tell neighbours among the fine rates apart."""


def mistakes_of(game: Game, team: Team) -> float | None:
    """None if the seats differ."""
    default = (lineage(game, each.strategy).params[MISTAKES].default for each in team)
    rates = {each.values.get(MISTAKES, rate) for each, rate in zip(team, default, strict=True)}
    return float(rates.pop()) if len(rates) == 1 else None


def with_mistakes(game: Game, team: Team, rate: float) -> Team:
    return tuple(with_values(game, each, {MISTAKES: rate}) for each in team)


def family_of(team: Team) -> Team:
    """As it is written, whatever mistakes it was given."""
    return tuple(
        replace(each, values={key: x for key, x in each.values.items() if key != MISTAKES})
        for each in team
    )


def worth_varying(game: Game, teams: Sequence[Team]) -> list[Team]:
    """Not `random`, nor a strategy that is only another with mistakes."""
    kept: list[Team] = []
    for team in sorted(teams, key=lambda each: mistakes_of(game, each) or 0):
        is_random = all(each.strategy is game.strategies_of()[RANDOM] for each in team)
        if not is_random and _essence(game, team) not in [_essence(game, each) for each in kept]:
            kept.append(team)
    return [team for team in teams if team in kept]


def _essence(game: Game, team: Team) -> list[Any]:
    """All that bears on its choices, but for its mistakes."""
    found = []
    for player in team:
        line = lineage(game, player.strategy)
        values = {name: player.values.get(name, each.default) for name, each in line.params.items()}
        names = [each.name for each in game.decisions]
        functions = [line.maker(name).strategy.decisions.get(name) for name in names]
        found.append((functions, line.tables_owner, values | {MISTAKES: 0}))
    return found


def rates_near(best: float, logged_games: int) -> list[float]:
    """Those between the coarse rates on either side of `best`."""
    below = max((rate for rate in COARSE if rate < best), default=0.0)
    above = min((rate for rate in COARSE if rate > best), default=1.0)
    gaps = [[r for r in _FINE if low < r < high] for low, high in ((below, best), (best, above))]
    if logged_games < _LONG_LOG:
        return [gap[len(gap) // 2] for gap in gaps if gap]
    return [rate for gap in gaps for rate in gap]
